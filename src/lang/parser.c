// Statements and blocks.
#include "lang/descent.h"

void parser_check_target(Parser *parser, const Syntax *target, bool may_unpack) {
    if (context_failed(parser->context) || target->kind == SYNTAX_NAME ||
        (target->kind == SYNTAX_CHAIN && syntax_last(target->first)->kind == SYNTAX_SUBSCRIPT))
        return;
    if (!may_unpack || target->kind != SYNTAX_COLLECTION || target->collection == VALUE_DICT) {
        REFUSE(parser, target->position, "only names and subscripts can be assigned to");
        return;
    }
    int stars = 0;
    for (const Syntax *item = target->first; item; item = item->next) {
        if (item->kind == SYNTAX_STARRED && ++stars > 1)
            REFUSE(parser, item->position, "only one target may be starred");
        parser_check_target(parser, item->kind == SYNTAX_STARRED ? item->first : item, true);
    }
}

// Takes an operator such as +=, if one is next.
static bool accept_augmentation(Parser *parser, Operator *op) {
    const Span text = parser->token.text;
    if (parser->token.kind != TOKEN_SYMBOL || text.data[text.length - 1] != '=')
        return false;
    for (*op = OPERATOR_ADD; *op <= OPERATOR_XOR; ++*op)
        if (span_is((Span){text.data, text.length - 1}, operator_symbol(*op))) {
            parser_advance(parser);
            return true;
        }
    return false;
}

static Syntax *parse_assignment(Parser *parser) {
    Syntax *first = parse_tuple(parser, parse_item, false), *last = first;
    const Position position = parser->token.position;
    Operator op;
    if (accept_augmentation(parser, &op)) {
        parser_check_target(parser, first, false);
        first->next = parse_tuple(parser, parse_item, false);
        Syntax *node = parser_create(parser, SYNTAX_AUGMENTED, position, first);
        node->op = op;
        return node;
    }
    if (first->kind == SYNTAX_NAME && parser_accept(parser, ":")) {
        parse_expression(parser); // an annotation
        if (!parser_is_at(parser, "="))
            return parser_create(parser, SYNTAX_PASS, position, NULL);
    }
    while (parser_accept(parser, "=")) {
        parser_check_target(parser, last, true);
        last = last->next = parse_tuple(parser, parse_item, false);
    }
    return last == first ? first : parser_create(parser, SYNTAX_ASSIGNMENT, first->position, first);
}

static Syntax *parse_delete(Parser *parser, Position position) {
    Syntax *first = parse_name(parser, SYNTAX_NAME);
    for (Syntax *last = first; parser_accept(parser, ",");)
        last = last->next = parse_name(parser, SYNTAX_NAME);
    if (parser_is_at(parser, "[") || parser_is_at(parser, "."))
        REFUSE(parser, position, "'del' takes only names; for an item, use pop or delete");
    return parser_create(parser, SYNTAX_DELETE, position, first);
}

static Syntax *parse_simple(Parser *parser) {
    static const struct {
        const char *keyword;
        Syntax *(*parse)(Parser *parser, Position position);
    } forms[] = {{"import", parse_import},
                 {"from", parse_from},
                 {"assert", parse_assert},
                 {"raise", parse_raise},
                 {"del", parse_delete}};
    const Token token = parser->token;
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (parser_accept(parser, forms[i].keyword))
            return forms[i].parse(parser, token.position);
    if (parser_accept(parser, "pass"))
        return parser_create(parser, SYNTAX_PASS, token.position, NULL);
    if (parser_accept(parser, "break") || parser_accept(parser, "continue")) {
        if (!parser->in_loop)
            REFUSE(parser, token.position, "'%.*s' is outside a loop", SPAN_PRINT(token.text));
        return parser_create(parser, span_is(token.text, "break") ? SYNTAX_BREAK : SYNTAX_CONTINUE,
                             token.position, NULL);
    }
    if (!parser_accept(parser, "return"))
        return parse_assignment(parser);
    if (!parser->in_function)
        REFUSE(parser, token.position,
               "'return' is outside a function; a program's result is its last expression");
    return parser_create(parser, SYNTAX_RETURN, token.position,
                         parser_ends_list(parser)
                             ? parser_create_literal(parser, (Value){VALUE_NONE})
                             : parse_tuple(parser, parse_item, false));
}

static bool ends_line(const Parser *parser) {
    return parser->token.kind == TOKEN_NEWLINE || parser->token.kind == TOKEN_END;
}

static void skip_blank_lines(Parser *parser) {
    while (parser->token.kind == TOKEN_NEWLINE)
        parser_advance(parser);
}

// Adds at `end` the statements up to the next line that has any. Returns the new end.
static Syntax **parse_line(Parser *parser, Syntax **end) {
    do {
        *end = parse_simple(parser);
        end = &(*end)->next;
        if (!parser_accept(parser, ";") && !ends_line(parser))
            parser_unexpected(parser, "an operator or the end of the statement");
    } while (!ends_line(parser));
    skip_blank_lines(parser);
    return end;
}

static bool stands_at(const Parser *parser, int column) {
    return parser->token.kind != TOKEN_END && parser->token.position.column == column;
}

static Syntax *parse_lines(Parser *parser);

Syntax *parse_block(Parser *parser, int column) {
    parser_expect(parser, ":", "':'");
    if (!ends_line(parser)) {
        Syntax *block = parser_create(parser, SYNTAX_BLOCK, parser->token.position, NULL);
        parse_line(parser, &block->first);
        return block;
    }
    skip_blank_lines(parser);
    if (parser->token.kind == TOKEN_END || parser->token.position.column <= column)
        REFUSE(parser, parser->token.position, "expected an indented block");
    parser_enter(parser);
    Syntax *block = parse_lines(parser);
    parser->nesting--;
    return block;
}

static Syntax *parse_else(Parser *parser, int column) {
    return stands_at(parser, column) && parser_accept(parser, "else") ? parse_block(parser, column)
                                                                      : NULL;
}

static Syntax *parse_if(Parser *parser, Position position) {
    Syntax *first = NULL, **end = &first;
    do {
        Syntax *condition = *end = parse_expression(parser);
        condition->next = parse_block(parser, position.column);
        end = &condition->next->next;
    } while (stands_at(parser, position.column) && parser_accept(parser, "elif"));
    *end = parse_else(parser, position.column);
    return parser_create(parser, SYNTAX_IF, position, first);
}

static Syntax *parse_loop(Parser *parser, SyntaxKind kind, Position position) {
    Syntax *first = kind == SYNTAX_FOR ? parse_tuple(parser, parse_target, false)
                                       : parse_expression(parser),
           *head = first;
    if (kind == SYNTAX_FOR) {
        parser_check_target(parser, first, true);
        parser_expect(parser, "in", "'in'");
        head = first->next = parse_tuple(parser, parse_item, false);
    }
    const bool in_loop = parser->in_loop;
    parser->in_loop = true;
    Syntax *body = head->next = parse_block(parser, position.column);
    parser->in_loop = in_loop;
    body->next = parse_else(parser, position.column);
    return parser_create(parser, kind, position, first);
}

// errstate is the only context. It has nothing to undo, and is true, so this is an `if`.
static Syntax *parse_with(Parser *parser, Position position) {
    Syntax *context = parse_expression(parser);
    const Syntax *named =
        !context_failed(parser->context) && context->kind == SYNTAX_CHAIN ? context->first : NULL;
    while (named && named->next->next)
        named = named->next;
    if (!named || (named->kind != SYNTAX_NAME && named->kind != SYNTAX_ATTRIBUTE) ||
        !span_is(named->name, "errstate"))
        REFUSE(parser, position,
               "'with' is supported only for errstate; the request chooses device and stream");
    context->next = parse_block(parser, position.column);
    return parser_create(parser, SYNTAX_IF, position, context);
}

// NULL if the line opens with none.
static Syntax *parse_compound(Parser *parser) {
    const Position position = parser->token.position;
    return parser_accept(parser, "if")      ? parse_if(parser, position)
           : parser_accept(parser, "while") ? parse_loop(parser, SYNTAX_WHILE, position)
           : parser_accept(parser, "for")   ? parse_loop(parser, SYNTAX_FOR, position)
           : parser_accept(parser, "with")  ? parse_with(parser, position)
           : parser_accept(parser, "def")   ? parse_definition(parser, position)
                                            : NULL;
}

// The lines that are indented as far as the next token.
static Syntax *parse_lines(Parser *parser) {
    const Position position = parser->token.position;
    Syntax *first = NULL;
    for (Syntax **end = &first; stands_at(parser, position.column);)
        end = (*end = parse_compound(parser)) ? &(*end)->next : parse_line(parser, end);
    if (parser->token.kind != TOKEN_END &&
        (parser->token.position.column > position.column || parser->nesting == 0))
        REFUSE(parser, parser->token.position, "unexpected indentation");
    return parser_create(parser, SYNTAX_BLOCK, position, first);
}

static bool start(Parser *parser, Context *context, Span text) {
    *parser = (Parser){context, lexer_start(context, text)};
    if (text.length > PROGRAM_MAX_BYTES)
        return FAIL(&context->error, ERROR_TOO_LARGE,
                    "the program has %zu bytes and the limit is %d; send data as inputs or uploads",
                    text.length, PROGRAM_MAX_BYTES);
    parser->spare = context_allocate(context, 1, sizeof(Syntax));
    parser_advance(parser);
    return parser->spare != NULL;
}

// The whole program may be indented, as in another language's string.
Syntax *parse_program(Context *context, Span text) {
    Parser parser;
    if (!start(&parser, context, text))
        return NULL;
    skip_blank_lines(&parser);
    Syntax *block = parse_lines(&parser);
    if (context_failed(context))
        return NULL;
    if (!block->first)
        error_set(&context->error, ERROR_SYNTAX, "the program is empty; try sum([1, 2, 3])");
    else if (syntax_last(block->first)->kind >= SYNTAX_ASSIGNMENT)
        REFUSE(&parser, syntax_last(block->first)->position,
               "a program must end with an expression, which is its result");
    return context_failed(context) ? NULL : block;
}

Syntax *parse_indexing(Context *context, Span name, Span index) {
    Parser parser;
    if (!start(&parser, context, index))
        return NULL;
    const Position position = {1, 1};
    parser.in_index = true;
    Syntax *array = parser_create(&parser, SYNTAX_NAME, position, NULL);
    array->name = name;
    array->next = parser_create(&parser, SYNTAX_SUBSCRIPT, position,
                                parse_tuple(&parser, parse_slice, false));
    if (parser.token.kind != TOKEN_END)
        parser_unexpected(&parser, "',' or the end of the index");
    Syntax *chain = parser_create(&parser, SYNTAX_CHAIN, position, array);
    return context_failed(context) ? NULL : chain;
}
