#include "lang/descent.h"

void parser_advance(Parser *parser) {
    parser->token = lexer_next(&parser->lexer);
}

void parser_stop_at(Parser *parser, Position position) {
    error_locate(&parser->context->error, position.line, position.column);
    parser->token.kind = TOKEN_END;
}

void parser_unexpected(Parser *parser, const char *wanted) {
    const Token token = parser->token;
    if (token.kind == TOKEN_END || token.kind == TOKEN_NEWLINE)
        REFUSE(parser, token.position, "expected %s before the end of the %s", wanted,
               token.kind == TOKEN_END ? "program" : "line");
    else if (span_among(token.text, "class try global nonlocal yield async await"))
        REFUSE(parser, token.position, "'%.*s' is not supported", SPAN_PRINT(token.text));
    else if (span_is(token.text, "for") && parser->lexer.depth > 0)
        REFUSE(parser, token.position,
               "a generator must be a call's only argument; elsewhere write [... for ...]");
    else if (span_is(token.text, "**"))
        REFUSE(parser, token.position, "unpacking a dict with '**' is not supported");
    else if (span_among(token.text, "for while def with"))
        REFUSE(parser, token.position, "'%.*s' must begin a line", SPAN_PRINT(token.text));
    else
        REFUSE(parser, token.position, "expected %s, not '%.*s'", wanted, SPAN_PRINT(token.text));
}

void parser_expect(Parser *parser, const char *text, const char *wanted) {
    if (!parser_accept(parser, text))
        parser_unexpected(parser, wanted);
}

Syntax *parser_create(Parser *parser, SyntaxKind kind, Position position, Syntax *first) {
    Syntax *node = context_allocate(parser->context, 1, sizeof *node);
    if (!node) {
        parser_stop_at(parser, position);
        node = parser->spare;
    }
    *node = (Syntax){kind, position, .first = first};
    return node;
}

Syntax *parser_create_literal(Parser *parser, Value value) {
    Syntax *node = parser_create(parser, SYNTAX_LITERAL, parser->token.position, NULL);
    Value *kept = context_allocate(parser->context, 1, sizeof *kept);
    if (kept)
        *kept = value;
    node->value = kept;
    return node;
}

Syntax *parser_create_collection(Parser *parser, ValueKind kind, Position position, Syntax *first) {
    Syntax *node = parser_create(parser, SYNTAX_COLLECTION, position, first);
    node->collection = kind;
    return node;
}

void parser_enter(Parser *parser) {
    if (++parser->nesting > PROGRAM_MAX_NESTING)
        REFUSE(parser, parser->token.position,
               "the program is nested more than %d deep; name the inner parts",
               PROGRAM_MAX_NESTING);
}

Syntax *parse_name(Parser *parser, SyntaxKind kind) {
    const Token token = parser->token;
    Syntax *node = parser_create(parser, kind, token.position, NULL);
    node->name = token.text;
    if (token.kind == TOKEN_NAME && !name_is_keyword(token.text))
        parser_advance(parser);
    else
        parser_unexpected(parser, "a name");
    return node;
}
