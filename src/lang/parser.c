// Recursive descent. After an error every token is the end, so the functions unwind by themselves.
#include "lang/parser.h"

typedef struct {
    Context *context;
    Lexer lexer;
    Token token;
    int nesting;
    Syntax *spare; // stands in for a node that could not be allocated
} Parser;

// Python's levels of binding, the loosest first.
typedef enum {
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARISON,
    LEVEL_BIT_OR,
    LEVEL_BIT_XOR,
    LEVEL_BIT_AND,
    LEVEL_SHIFT,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_UNARY,
} Level;

static void advance(Parser *parser) {
    parser->token = lexer_next(&parser->lexer);
}

static bool is_at(const Parser *parser, const char *text) {
    const Token *token = &parser->token;
    return (token->kind == TOKEN_SYMBOL || token->kind == TOKEN_NAME) &&
           token->text.data[0] == text[0] && span_is(token->text, text);
}

static bool accept(Parser *parser, const char *text) {
    const bool found = is_at(parser, text);
    if (found)
        advance(parser);
    return found;
}

static void stop_at(Parser *parser, Position position) {
    error_locate(&parser->context->error, position.line, position.column);
    parser->token.kind = TOKEN_END;
}

#define REFUSE(parser, position, ...)                                                              \
    (error_set(&(parser)->context->error, ERROR_SYNTAX, __VA_ARGS__), stop_at(parser, position))

static void unexpected(Parser *parser, const char *wanted) {
    const Token token = parser->token;
    if (token.kind == TOKEN_END || token.kind == TOKEN_NEWLINE)
        REFUSE(parser, token.position, "expected %s before the end of the %s", wanted,
               token.kind == TOKEN_END ? "program" : "line");
    else if (span_is(token.text, "import") || span_is(token.text, "from"))
        REFUSE(parser, token.position,
               "a program has no imports; NumPy is in scope, also as np and cp");
    else if (span_among(token.text, "for while def lambda class try with del assert return break"))
        REFUSE(parser, token.position, "'%.*s' is not supported", SPAN_PRINT(token.text));
    else if (span_among(token.text, "+= -= *= /= //= %= **= @= &= |= ^= <<= >>="))
        REFUSE(parser, token.position, "'%.*s' is not supported; write x = x %.*s y",
               SPAN_PRINT(token.text), (int)token.text.length - 1, token.text.data);
    else
        REFUSE(parser, token.position, "expected %s, not '%.*s'", wanted, SPAN_PRINT(token.text));
}

static void expect(Parser *parser, const char *text, const char *wanted) {
    if (!accept(parser, text))
        unexpected(parser, wanted);
}

static Syntax *create(Parser *parser, SyntaxKind kind, Position position, Syntax *first) {
    Syntax *node = context_allocate(parser->context, 1, sizeof *node);
    if (!node) {
        stop_at(parser, position);
        node = parser->spare;
    }
    *node = (Syntax){kind, position, .first = first};
    return node;
}

static Syntax *create_literal(Parser *parser, Value value) {
    Syntax *node = create(parser, SYNTAX_LITERAL, parser->token.position, NULL);
    Value *kept = context_allocate(parser->context, 1, sizeof *kept);
    if (kept)
        *kept = value;
    node->value = kept;
    return node;
}

static Syntax *create_collection(Parser *parser, ValueKind kind, Position position, Syntax *first) {
    Syntax *node = create(parser, SYNTAX_COLLECTION, position, first);
    node->collection = kind;
    return node;
}

static Syntax *parse_expression(Parser *parser);
static Syntax *parse_level(Parser *parser, Level level);

// Every cycle of the descent passes through here.
static Syntax *parse_nested(Parser *parser, Level level) {
    if (++parser->nesting > PROGRAM_MAX_NESTING) {
        error_set(&parser->context->error, ERROR_SYNTAX,
                  "the program is nested more than %d deep; name the inner parts",
                  PROGRAM_MAX_NESTING);
        stop_at(parser, parser->token.position);
    }
    Syntax *node = parse_level(parser, level);
    if (level == LEVEL_OR && is_at(parser, "if")) {
        Syntax *conditional = create(parser, SYNTAX_CONDITIONAL, parser->token.position, node);
        advance(parser);
        node = node->next = parse_level(parser, LEVEL_OR);
        expect(parser, "else", "'else'");
        node->next = parse_expression(parser);
        node = conditional;
    }
    parser->nesting--;
    return node;
}

static Syntax *parse_expression(Parser *parser) {
    return parse_nested(parser, LEVEL_OR);
}

static Syntax *parse_item(Parser *parser) {
    const Position position = parser->token.position;
    if (accept(parser, "*"))
        return create(parser, SYNTAX_STARRED, position, parse_expression(parser));
    return parse_expression(parser);
}

static bool ends_list(const Parser *parser) {
    const Token *token = &parser->token;
    return token->kind == TOKEN_END || token->kind == TOKEN_NEWLINE ||
           (token->kind == TOKEN_SYMBOL && strchr(")]};=", token->text.data[0]));
}

// Items with commas between them, and perhaps after them.
static Syntax *parse_list(Parser *parser, Syntax *(*parse)(Parser *), bool *had_comma) {
    Syntax *first = NULL, **end = &first;
    while (!ends_list(parser)) {
        *end = parse(parser);
        end = (*end)->next ? &(*end)->next->next : &(*end)->next;
        if (!accept(parser, ","))
            break;
        *had_comma = true;
    }
    return first;
}

// One item, or the tuple of several.
static Syntax *parse_tuple(Parser *parser, Syntax *(*parse)(Parser *), bool may_be_empty) {
    const Position position = parser->token.position;
    bool had_comma = false;
    Syntax *first = parse_list(parser, parse, &had_comma);
    if (!first && !may_be_empty)
        unexpected(parser, "an expression");
    if (first && !had_comma && first->kind != SYNTAX_STARRED)
        return first;
    return create_collection(parser, VALUE_TUPLE, position, first);
}

// The key, with the value as its sibling.
static Syntax *parse_entry(Parser *parser) {
    Syntax *key = parse_expression(parser);
    expect(parser, ":", "':'");
    key->next = parse_expression(parser);
    return key;
}

static Syntax *parse_argument(Parser *parser) {
    Syntax *argument = parse_item(parser);
    if (argument->kind == SYNTAX_NAME && accept(parser, "=")) {
        argument->kind = SYNTAX_KEYWORD;
        argument->first = parse_expression(parser);
    }
    return argument;
}

static Syntax *parse_bound(Parser *parser) {
    const bool omitted = is_at(parser, ":") || is_at(parser, ",") || ends_list(parser);
    return omitted ? create_literal(parser, (Value){VALUE_NONE}) : parse_expression(parser);
}

static Syntax *parse_slice(Parser *parser) {
    const Position position = parser->token.position;
    Syntax *start = is_at(parser, ":") ? parse_bound(parser) : parse_item(parser);
    if (start->kind == SYNTAX_STARRED || !accept(parser, ":"))
        return start;
    Syntax *stop = start->next = parse_bound(parser);
    stop->next =
        accept(parser, ":") ? parse_bound(parser) : create_literal(parser, (Value){VALUE_NONE});
    return create_collection(parser, VALUE_SLICE, position, start);
}

static Syntax *parse_atom(Parser *parser) {
    const Token token = parser->token;
    bool had_comma;
    Syntax *node;
    if (accept(parser, "(")) {
        node = parse_tuple(parser, parse_item, true);
        expect(parser, ")", "',' or ')'");
    } else if (accept(parser, "[")) {
        node = create_collection(parser, VALUE_LIST, token.position,
                                 parse_list(parser, parse_item, &had_comma));
        expect(parser, "]", "',' or ']'");
    } else if (accept(parser, "{")) {
        node = create_collection(parser, VALUE_DICT, token.position,
                                 parse_list(parser, parse_entry, &had_comma));
        expect(parser, "}", "',' or '}'");
    } else if (token.kind == TOKEN_NAME && !name_is_keyword(token.text)) {
        node = create(parser, SYNTAX_NAME, token.position, NULL);
        node->name = token.text;
        advance(parser);
    } else {
        const Value value = token.kind == TOKEN_LITERAL ? token.value
                            : is_at(parser, "None")     ? (Value){VALUE_NONE}
                            : is_at(parser, "True")     ? value_bool(true)
                            : is_at(parser, "False")    ? value_bool(false)
                            : is_at(parser, "...")      ? (Value){VALUE_ELLIPSIS}
                                                        : NO_VALUE;
        node = create_literal(parser, value);
        if (value.kind == VALUE_ABSENT)
            unexpected(parser, "an expression");
        else
            advance(parser);
    }
    return node;
}

// NULL if none follows. A call stands where the name before it does.
static Syntax *parse_trailer(Parser *parser, Position before) {
    const Position position = parser->token.position;
    bool had_comma;
    Syntax *link = NULL;
    if (accept(parser, "(")) {
        link = create(parser, SYNTAX_CALL, before, parse_list(parser, parse_argument, &had_comma));
        expect(parser, ")", "',' or ')'");
    } else if (accept(parser, "[")) {
        link = create(parser, SYNTAX_SUBSCRIPT, position, parse_tuple(parser, parse_slice, false));
        expect(parser, "]", "',' or ']'");
    } else if (accept(parser, ".")) {
        link = create(parser, SYNTAX_ATTRIBUTE, parser->token.position, NULL);
        link->name = parser->token.text;
        if (parser->token.kind == TOKEN_NAME)
            advance(parser);
        else
            unexpected(parser, "a name");
    } else if (accept(parser, "**")) {
        link = create(parser, SYNTAX_OPERATION, position, parse_nested(parser, LEVEL_UNARY));
        link->op = OPERATOR_POWER;
    }
    return link;
}

static Syntax *parse_primary(Parser *parser) {
    Syntax *head = parse_atom(parser), *last = head;
    for (Syntax *link; (link = parse_trailer(parser, last->position));)
        last = last->next = link;
    return last == head ? head : create(parser, SYNTAX_CHAIN, head->position, head);
}

// Takes the level's operator, if one is next.
static bool accept_operator(Parser *parser, Level level, Operator *op) {
    static const Operator first[] = {
        [LEVEL_NOT] = OPERATOR_NOT,       [LEVEL_COMPARISON] = OPERATOR_EQUAL,
        [LEVEL_BIT_OR] = OPERATOR_OR,     [LEVEL_BIT_XOR] = OPERATOR_XOR,
        [LEVEL_BIT_AND] = OPERATOR_AND,   [LEVEL_SHIFT] = OPERATOR_LEFT_SHIFT,
        [LEVEL_SUM] = OPERATOR_ADD,       [LEVEL_PRODUCT] = OPERATOR_MULTIPLY,
        [LEVEL_UNARY] = OPERATOR_NEGATIVE};
    static const Operator last[] = {
        [LEVEL_NOT] = OPERATOR_NOT,      [LEVEL_COMPARISON] = OPERATOR_IN,
        [LEVEL_BIT_OR] = OPERATOR_OR,    [LEVEL_BIT_XOR] = OPERATOR_XOR,
        [LEVEL_BIT_AND] = OPERATOR_AND,  [LEVEL_SHIFT] = OPERATOR_RIGHT_SHIFT,
        [LEVEL_SUM] = OPERATOR_SUBTRACT, [LEVEL_PRODUCT] = OPERATOR_MATMUL,
        [LEVEL_UNARY] = OPERATOR_INVERT};
    if (level == LEVEL_COMPARISON && accept(parser, "not")) {
        expect(parser, "in", "'in'");
        *op = OPERATOR_NOT_IN;
        return true;
    }
    for (*op = first[level]; *op <= last[level]; ++*op)
        if (accept(parser, operator_symbol(*op))) {
            *op = *op == OPERATOR_IS && accept(parser, "not") ? OPERATOR_IS_NOT : *op;
            return true;
        }
    return false;
}

static Syntax *parse_level(Parser *parser, Level level) {
    Position position = parser->token.position;
    Operator op;
    if (level == LEVEL_NOT || level == LEVEL_UNARY) {
        if (!accept_operator(parser, level, &op))
            return level == LEVEL_NOT ? parse_level(parser, level + 1) : parse_primary(parser);
        Syntax *node = create(parser, SYNTAX_UNARY, position, parse_nested(parser, level));
        node->op = op;
        return node;
    }
    static const SyntaxKind kinds[] = {SYNTAX_OR,
                                       SYNTAX_AND, [LEVEL_COMPARISON] = SYNTAX_COMPARISON};
    Syntax *head = parse_level(parser, level + 1), *last = head;
    for (;;) {
        position = parser->token.position;
        if (level <= LEVEL_AND && accept(parser, level == LEVEL_OR ? "or" : "and")) {
            last = last->next = parse_level(parser, level + 1);
        } else if (level > LEVEL_AND && accept_operator(parser, level, &op)) {
            last = last->next =
                create(parser, SYNTAX_OPERATION, position, parse_level(parser, level + 1));
            last->op = op;
        } else {
            const SyntaxKind kind = level <= LEVEL_COMPARISON ? kinds[level] : SYNTAX_CHAIN;
            return last == head ? head : create(parser, kind, head->position, head);
        }
    }
}

static void check_target(Parser *parser, const Syntax *target) {
    if (target->kind == SYNTAX_COLLECTION && target->collection != VALUE_DICT)
        for (const Syntax *item = target->first; item && !context_failed(parser->context);
             item = item->next)
            check_target(parser, item);
    else if (target->kind != SYNTAX_NAME)
        REFUSE(parser, target->position,
               "only names can be assigned to; to change part of an array, use where()");
}

static Syntax *parse_statement(Parser *parser) {
    Syntax *first = parse_tuple(parser, parse_item, false), *last = first;
    while (accept(parser, "=")) {
        check_target(parser, last);
        last = last->next = parse_tuple(parser, parse_item, false);
    }
    return last == first ? first : create(parser, SYNTAX_ASSIGNMENT, first->position, first);
}

static bool start(Parser *parser, Context *context, Span text) {
    *parser = (Parser){context, lexer_start(context, text)};
    if (text.length > PROGRAM_MAX_BYTES)
        return FAIL(&context->error, ERROR_TOO_LARGE,
                    "the program has %zu bytes and the limit is %d; send data as inputs or uploads",
                    text.length, PROGRAM_MAX_BYTES);
    parser->spare = context_allocate(context, 1, sizeof(Syntax));
    advance(parser);
    return parser->spare != NULL;
}

const Syntax *parse_program(Context *context, Span text) {
    Parser parser;
    if (!start(&parser, context, text))
        return NULL;
    Syntax *first = NULL, *last = NULL;
    for (bool opens_line = true; parser.token.kind != TOKEN_END;) {
        if (parser.token.kind == TOKEN_NEWLINE) {
            advance(&parser);
            opens_line = true;
            continue;
        }
        // The whole program may be indented, as in another language's string.
        const Position position = parser.token.position;
        Syntax *statement = parse_statement(&parser);
        if (!first)
            first = create(&parser, SYNTAX_BLOCK, position, statement);
        else if (opens_line && position.column != first->position.column)
            REFUSE(&parser, position, "unexpected indentation");
        else
            last->next = statement;
        last = statement;
        opens_line = false;
        if (!accept(&parser, ";") && parser.token.kind != TOKEN_NEWLINE &&
            parser.token.kind != TOKEN_END)
            unexpected(&parser, "an operator or the end of the statement");
    }
    if (!last)
        error_set(&context->error, ERROR_SYNTAX, "the program is empty; try sum([1, 2, 3])");
    else if (last->kind == SYNTAX_ASSIGNMENT)
        REFUSE(&parser, last->position,
               "a program must end with an expression, which is its result");
    return context_failed(context) ? NULL : first;
}

const Syntax *parse_indexing(Context *context, Span name, Span index) {
    Parser parser;
    if (!start(&parser, context, index))
        return NULL;
    const Position position = {1, 1};
    Syntax *array = create(&parser, SYNTAX_NAME, position, NULL);
    array->name = name;
    array->next =
        create(&parser, SYNTAX_SUBSCRIPT, position, parse_tuple(&parser, parse_slice, false));
    if (parser.token.kind != TOKEN_END)
        unexpected(&parser, "',' or the end of the index");
    const Syntax *chain = create(&parser, SYNTAX_CHAIN, position, array);
    return context_failed(context) ? NULL : chain;
}
