// What the parser's files share. It is a recursive descent. After an error every token is the end,
// so its functions unwind by themselves, and none gives NULL for a node.
#ifndef ARRAYD_LANG_DESCENT_H
#define ARRAYD_LANG_DESCENT_H

#include "lang/parser.h"

typedef struct {
    Context *context;
    Lexer lexer;
    Token token;
    int nesting;
    bool in_loop, in_function;
    bool in_message; // among the arguments of print, or in the message of an assert or raise
    bool in_index;   // the text is an index alone, and has no statement around it
    Syntax *spare;   // stands in for a node that could not be allocated
} Parser;

void parser_advance(Parser *parser);

// Each token is tried against many texts, so these two are inlined.
static inline bool parser_is_at(const Parser *parser, const char *text) {
    const Token *token = &parser->token;
    return (token->kind == TOKEN_SYMBOL || token->kind == TOKEN_NAME) &&
           token->text.data[0] == text[0] && span_is(token->text, text);
}

static inline bool parser_accept(Parser *parser, const char *text) {
    const bool found = parser_is_at(parser, text);
    if (found)
        parser_advance(parser);
    return found;
}

void parser_expect(Parser *parser, const char *text, const char *wanted);
void parser_unexpected(Parser *parser, const char *wanted);
void parser_stop_at(Parser *parser, Position position);

#define REFUSE(parser, position, ...)                                                              \
    (error_set(&(parser)->context->error, ERROR_SYNTAX, __VA_ARGS__),                              \
     parser_stop_at(parser, position))

// Counts one more level of nesting, which the caller takes back.
void parser_enter(Parser *parser);

Syntax *parser_create(Parser *parser, SyntaxKind kind, Position position, Syntax *first);
Syntax *parser_create_literal(Parser *parser, Value value);
Syntax *parser_create_collection(Parser *parser, ValueKind kind, Position position, Syntax *first);

// Whether the token ends a list of items.
bool parser_ends_list(const Parser *parser);

// A name, as a node of that kind.
Syntax *parse_name(Parser *parser, SyntaxKind kind);

// Refuses what cannot be assigned to.
void parser_check_target(Parser *parser, const Syntax *target, bool may_unpack);

// An expression, and one that stops at `if`.
Syntax *parse_expression(Parser *parser);
Syntax *parse_disjunction(Parser *parser);

// Items that may be starred: an expression, one that may be a slice, and one that stops at `in`.
Syntax *parse_item(Parser *parser);
Syntax *parse_slice(Parser *parser);
Syntax *parse_target(Parser *parser);

// One item, or the tuple of several.
Syntax *parse_tuple(Parser *parser, Syntax *(*parse)(Parser *), bool may_be_empty);

// Each of these begins after its keyword.
Syntax *parse_import(Parser *parser, Position position);
Syntax *parse_from(Parser *parser, Position position);
Syntax *parse_assert(Parser *parser, Position position);
Syntax *parse_raise(Parser *parser, Position position);
Syntax *parse_definition(Parser *parser, Position position);
Syntax *parse_lambda(Parser *parser, Position position);

// What follows the colon of a clause that began at `column`.
Syntax *parse_block(Parser *parser, int column);

// The clauses that follow `item`. A dict's item is a pair, and a generator is a tuple.
Syntax *parse_comprehension(Parser *parser, ValueKind kind, Syntax *item);

// A string or f-string, with those that follow it.
Syntax *parse_string(Parser *parser);

// Puts, for each argument of print that formats text, the values that it would show.
void parser_unformat(Parser *parser, Syntax *call);

#endif
