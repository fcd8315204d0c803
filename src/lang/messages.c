// Text for people: print's arguments, and the messages of assert and raise. A program has no string
// operations, so formatted text stands for the values in it. It is a tuple of them, whose `name` is
// the text as written.
#include "lang/descent.h"

static bool is_at_string(const Parser *parser) {
    return parser->token.kind == TOKEN_FORMAT ||
           (parser->token.kind == TOKEN_LITERAL && parser->token.value.kind == VALUE_STRING);
}

// Of the expression that opens an f-string's field.
static size_t field_length(Span rest) {
    size_t length = 0;
    for (int depth = 0; length < rest.length; length++) {
        const char c = rest.data[length];
        const bool converts = c == '!' && !span_starts_with(span_after(rest, length), "!=");
        if (depth == 0 && (c == '}' || c == ':' || converts))
            break;
        depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
    }
    return length;
}

// Adds an f-string's expressions at `end`, and returns the new end.
static Syntax **parse_fields(Parser *parser, Token token, Syntax **end) {
    for (Span rest = token.value.string; rest.length > 0 && !context_failed(parser->context);) {
        const bool is_escaped = span_starts_with(rest, "{{"), opens = rest.data[0] == '{';
        rest = span_after(rest, 1 + (size_t)is_escaped);
        if (!opens || is_escaped)
            continue;
        Parser inner = *parser;
        inner.lexer = (Lexer){parser->context, {rest.data, field_length(rest)}, token.position, 1};
        rest = span_after(rest, inner.lexer.rest.length);
        parser_advance(&inner);
        *end = parse_tuple(&inner, parse_item, false);
        end = &(*end)->next;
        parser_accept(&inner, "=");
        if (inner.token.kind != TOKEN_END || rest.length == 0)
            REFUSE(parser, token.position, "the f-string has a malformed field");
    }
    return end;
}

Syntax *parse_string(Parser *parser) {
    const Token first = parser->token;
    Syntax *literal = parser_create_literal(parser, first.value), *values = NULL, **end = &values;
    bool is_plain = true;
    for (int count = 0; is_at_string(parser); count++, parser_advance(parser)) {
        is_plain &= count == 0 && parser->token.kind == TOKEN_LITERAL;
        if (!is_plain && !parser->in_message)
            REFUSE(parser, first.position,
                   "strings can be formatted or joined only for print, assert and raise");
        if (parser->token.kind == TOKEN_FORMAT)
            end = parse_fields(parser, parser->token, end);
    }
    if (is_plain)
        return literal;
    Syntax *text = parser_create_collection(parser, VALUE_TUPLE, first.position, values);
    text->name = first.value.string;
    return text;
}

// The first string in an expression that makes text; `data` is NULL for any other expression.
static Span find_text(const Syntax *node) {
    if (node->kind == SYNTAX_LITERAL && node->value->kind == VALUE_STRING)
        return node->value->string;
    if (node->kind != SYNTAX_CHAIN)
        return node->kind == SYNTAX_COLLECTION ? node->name : (Span){0};
    const Syntax *head = node->first;
    if (head->kind == SYNTAX_NAME && head->next->kind == SYNTAX_CALL &&
        span_among(head->name, "str repr format"))
        return span_of("");
    Span text = find_text(head);
    for (const Syntax *link = head->next; link && !text.data; link = link->next)
        if (link->kind == SYNTAX_OPERATION)
            text = find_text(link->first);
    return text;
}

// Moves the values that `node` shows to `end`, and returns the new end.
static Syntax **gather(Syntax *node, Syntax **end) {
    const bool is_link = node->kind >= SYNTAX_OPERATION && node->kind <= SYNTAX_KEYWORD;
    const bool is_tuple = node->kind == SYNTAX_COLLECTION && node->collection == VALUE_TUPLE;
    if (!is_link && !is_tuple && !find_text(node).data) {
        node->next = NULL;
        *end = node;
        return &node->next;
    }
    Syntax *child = node->first;
    if (node->kind == SYNTAX_CHAIN && child->kind == SYNTAX_NAME &&
        child->next->kind == SYNTAX_CALL)
        child = child->next; // past `str`
    for (Syntax *next; child; child = next) {
        next = child->next;
        end = gather(child, end);
    }
    return end;
}

void parser_unformat(Parser *parser, Syntax *call) {
    for (Syntax *argument = call->first; !context_failed(parser->context) && argument;
         argument = argument->next) {
        if (argument->kind == SYNTAX_LITERAL || !find_text(argument).data)
            continue;
        Syntax *shown = parser_create_collection(parser, VALUE_TUPLE, argument->position, NULL);
        gather(argument, &shown->first);
        argument->kind = SYNTAX_STARRED;
        argument->first = shown;
    }
}

// It is not evaluated, so its fields stay as they were written.
static Span parse_message(Parser *parser) {
    parser->in_message = true;
    const Syntax *message = parse_expression(parser);
    parser->in_message = false;
    return context_failed(parser->context) ? (Span){0} : find_text(message);
}

Syntax *parse_assert(Parser *parser, Position position) {
    Syntax *node = parser_create(parser, SYNTAX_RAISE, position, parse_expression(parser));
    const Span message = parser_accept(parser, ",") ? parse_message(parser) : (Span){0};
    node->exception = ERROR_ASSERTION;
    node->name = message.length > 0 ? message : span_of("the assertion does not hold");
    return node;
}

Syntax *parse_raise(Parser *parser, Position position) {
    static const ErrorKind kinds[] = {ERROR_VALUE,  ERROR_TYPE,     ERROR_INDEX,
                                      ERROR_KEY,    ERROR_OVERFLOW, ERROR_ZERO_DIVISION,
                                      ERROR_LINALG, ERROR_ASSERTION};
    Syntax *node = parse_name(parser, SYNTAX_RAISE);
    while (parser_accept(parser, "."))
        node = parse_name(parser, SYNTAX_RAISE);
    node->position = position;
    node->exception = ERROR_RAISED;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_is(node->name, error_info(kinds[i])->type))
            node->exception = kinds[i];
    if (parser_accept(parser, "(")) {
        const Span message = parser_is_at(parser, ")") ? (Span){0} : parse_message(parser);
        node->name = message.length > 0 ? message : node->name;
        parser_accept(parser, ",");
        parser_expect(parser, ")", "')'");
    }
    return node;
}
