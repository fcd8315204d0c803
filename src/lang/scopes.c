// The syntax that has names of its own: definitions, lambdas and comprehensions.
#include "lang/descent.h"

// Annotations, which a lambda has none of, are read and dropped.
static Syntax *parse_parameters(Parser *parser, bool annotated) {
    Syntax *first = NULL, *last = NULL;
    while (!parser_ends_list(parser) && !parser_is_at(parser, ":")) {
        if (parser_is_at(parser, "*") || parser_is_at(parser, "**") || parser_is_at(parser, "/"))
            REFUSE(parser, parser->token.position, "'%.*s' is not supported among parameters",
                   SPAN_PRINT(parser->token.text));
        Syntax *parameter = parse_name(parser, SYNTAX_PARAMETER);
        if (annotated && parser_accept(parser, ":"))
            parse_expression(parser);
        if (parser_accept(parser, "="))
            parameter->first = parse_expression(parser);
        else if (last && last->first)
            REFUSE(parser, parameter->position,
                   "a parameter without a default follows one with a default");
        *(last ? &last->next : &first) = parameter;
        last = parameter;
        if (!parser_accept(parser, ","))
            break;
    }
    return first;
}

static void check_place(Parser *parser, Position position) {
    if (parser->in_function)
        REFUSE(parser, position, "a function cannot be defined inside another");
    if (parser->in_index)
        REFUSE(parser, position, "an index cannot define a function");
}

Syntax *parse_definition(Parser *parser, Position position) {
    check_place(parser, position);
    Syntax *name = parse_name(parser, SYNTAX_NAME);
    parser_expect(parser, "(", "'('");
    Syntax *parameters = parse_parameters(parser, true);
    parser_expect(parser, ")", "',' or ')'");
    if (parser_accept(parser, "->"))
        parse_expression(parser);
    const bool in_loop = parser->in_loop;
    parser->in_loop = false;
    parser->in_function = true;
    name->next = parse_block(parser, position.column);
    name->next->next = parameters;
    parser->in_loop = in_loop;
    parser->in_function = false;
    return parser_create(parser, SYNTAX_DEFINITION, position, name);
}

Syntax *parse_lambda(Parser *parser, Position position) {
    check_place(parser, position);
    Syntax *name = parser_create(parser, SYNTAX_NAME, position, NULL);
    name->name = span_of("lambda");
    Syntax *parameters = parse_parameters(parser, false);
    parser_expect(parser, ":", "':'");
    parser->in_function = true;
    Syntax *body = parser_create(parser, SYNTAX_RETURN, position, parse_expression(parser));
    parser->in_function = false;
    name->next = parser_create(parser, SYNTAX_BLOCK, position, body);
    name->next->next = parameters;
    return parser_create(parser, SYNTAX_LAMBDA, position, name);
}

Syntax *parse_comprehension(Parser *parser, ValueKind kind, Syntax *item) {
    if (parser->in_index)
        REFUSE(parser, parser->token.position, "an index cannot hold a comprehension");
    if (item->kind == SYNTAX_STARRED || item->kind == SYNTAX_KEYWORD)
        REFUSE(parser, item->position, "a comprehension's item must be a plain expression");
    for (Syntax *last = item;; last = last->next) {
        const Position position = parser->token.position;
        if (parser_accept(parser, "if")) {
            last->next = parse_disjunction(parser);
        } else if (parser_accept(parser, "for")) {
            Syntax *target = parse_tuple(parser, parse_target, false);
            parser_check_target(parser, target, true);
            parser_expect(parser, "in", "'in'");
            target->next = parse_disjunction(parser);
            last->next = parser_create(parser, SYNTAX_CLAUSE, position, target);
        } else {
            break;
        }
    }
    Syntax *node = parser_create(parser, SYNTAX_COMPREHENSION, item->position, item);
    node->collection = kind;
    return node;
}
