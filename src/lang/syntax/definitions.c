// The syntax that has names of its own: functions, classes and comprehensions.
#include "lang/syntax/descent.h"

static void check_order(Parser *parser, const Syntax *last, const Syntax *parameter) {
    if (last && (last->role > parameter->role ||
                 (last->role == parameter->role &&
                  (last->role == PARAMETER_GATHERS || last->role == PARAMETER_GATHERS_KEYWORDS))))
        REFUSE(parser, parameter->position, "this parameter must come earlier");
    if (last && last->first && !parameter->first && parameter->role <= PARAMETER_EITHER)
        REFUSE(parser, parameter->position,
               "a parameter without a default follows one with a default");
}

// Annotations, which a lambda has none of, are read and dropped.
static Syntax *parse_parameters(Parser *parser, bool annotated) {
    Syntax *first = NULL, *last = NULL;
    ParameterRole plain = PARAMETER_EITHER;
    for (bool goes_on = true; goes_on && !parser_ends_list(parser) && !parser_is_at(parser, ":");
         goes_on = parser_accept(parser, ",")) {
        if (first && first->role == PARAMETER_EITHER && plain == PARAMETER_EITHER &&
            parser_accept(parser, "/")) {
            for (Syntax *earlier = first; earlier && !context_failed(parser->context);
                 earlier = earlier->next)
                earlier->role = PARAMETER_POSITIONAL;
            continue;
        }
        const ParameterRole role = parser_accept(parser, "**") ? PARAMETER_GATHERS_KEYWORDS
                                   : plain == PARAMETER_EITHER && parser_accept(parser, "*")
                                       ? PARAMETER_GATHERS
                                       : plain;
        plain = role == PARAMETER_EITHER ? role : PARAMETER_KEYWORD;
        if (role == PARAMETER_GATHERS && parser_is_at(parser, ","))
            continue;
        Syntax *parameter = parse_name(parser, SYNTAX_PARAMETER);
        parameter->role = role;
        if (annotated && parser_accept(parser, ":"))
            parse_expression(parser);
        if (role == plain && parser_accept(parser, "="))
            parameter->first = parse_expression(parser);
        check_order(parser, last, parameter);
        *(last ? &last->next : &first) = parameter;
        last = parameter;
    }
    return first;
}

// Gives the surroundings to return to.
static struct Surroundings enter_function(Parser *parser, const Syntax *parameters) {
    const struct Surroundings outer = parser->around;
    parser->around = (struct Surroundings){.in_function = true, .class_name = outer.class_name};
    if (parameters && parameters->role <= PARAMETER_EITHER)
        parser->around.self = parameters->name;
    return outer;
}

static Syntax *parse_function(Parser *parser, Position position) {
    Syntax *function = parse_name(parser, SYNTAX_FUNCTION);
    function->position = position;
    parser_expect(parser, "(", "'('");
    Syntax *parameters = parse_parameters(parser, true);
    parser_expect(parser, ")", "',' or ')'");
    if (parser_accept(parser, "->"))
        parse_expression(parser);
    const struct Surroundings outer = enter_function(parser, parameters);
    Syntax *body = function->first = parse_block(parser, position.column);
    body->next = parameters;
    parser->around = outer;
    return function;
}

Syntax *parse_lambda(Parser *parser, Position position) {
    if (parser->in_index)
        REFUSE(parser, position, "an index cannot define a function");
    Syntax *parameters = parse_parameters(parser, false);
    parser_expect(parser, ":", "':'");
    const struct Surroundings outer = enter_function(parser, parameters);
    Syntax *body =
        parser_create(parser, SYNTAX_BLOCK, position,
                      parser_create(parser, SYNTAX_RETURN, position, parse_expression(parser)));
    parser->around = outer;
    body->next = parameters;
    Syntax *function = parser_create(parser, SYNTAX_FUNCTION, position, body);
    function->name = span_of("<lambda>");
    return function;
}

static Syntax *parse_class(Parser *parser, Position position) {
    Syntax *class = parse_name(parser, SYNTAX_CLASS), *annotations = NULL;
    class->position = position;
    Syntax *bases = parser_accept(parser, "(") ? parse_call(parser, class)->first : NULL;
    if (bases && !context_failed(parser->context) &&
        (syntax_last(bases)->kind == SYNTAX_KEYWORD ||
         syntax_last(bases)->kind == SYNTAX_DOUBLE_STARRED))
        REFUSE(parser, position, "a class takes only bases; a metaclass is not supported");
    const struct Surroundings outer = parser->around;
    parser->around = (struct Surroundings){.class_name = class->name, .annotations = &annotations};
    Syntax *body = class->first = parse_block(parser, position.column);
    parser->around = outer;
    body->next = bases;
    if (annotations) {
        Syntax *statement = parser_create_assignment(
            parser, parser_create_name(parser, span_of("__annotations__"), position),
            parser_create_collection(parser, VALUE_DICT, position, annotations));
        statement->next = body->first;
        body->first = statement;
    }
    return class;
}

// The function or class as its decorators make it. `name` gets the name that it is bound to.
static Syntax *parse_decorated(Parser *parser, Span *name) {
    const Position position = parser->token.position;
    if (!parser_accept(parser, "@")) {
        const bool is_class = parser_accept(parser, "class");
        if (!is_class)
            parser_expect(parser, "def", "'def' or 'class'");
        Syntax *node = (is_class ? parse_class : parse_function)(parser, position);
        *name = node->name;
        return node;
    }
    // The build reads the library's @row(...), which is no decorator at run time.
    const bool is_row = parser->source == SOURCE_LIBRARY && parser_is_at(parser, "row");
    Syntax *decorator = parse_expression(parser);
    if (!parser_ends_line(parser))
        parser_unexpected(parser, "the end of the line");
    parser_skip_blank_lines(parser);
    if (!parser_is_at_column(parser, position.column))
        REFUSE(parser, parser->token.position,
               "a definition must follow its decorator, indented alike");
    parser_enter(parser);
    Syntax *inner = context_failed(parser->context) ? decorator : parse_decorated(parser, name);
    parser->nesting--;
    if (is_row && (context_failed(parser->context) || decorator->kind != SYNTAX_CHAIN ||
                   decorator->first->next->kind == SYNTAX_CALL))
        return inner;
    decorator->next = parser_create(parser, SYNTAX_CALL, position, inner);
    return parser_create(parser, SYNTAX_CHAIN, position, decorator);
}

Syntax *parse_definition(Parser *parser) {
    if (!parser_is_at(parser, "def") && !parser_is_at(parser, "class") &&
        !parser_is_at(parser, "@"))
        return NULL;
    Syntax *target = parser_create_name(parser, span_of(""), parser->token.position);
    return parser_create_assignment(parser, target, parse_decorated(parser, &target->name));
}

Syntax *parse_comprehension(Parser *parser, ValueKind kind, Syntax *item) {
    const int nesting = parser->nesting;
    if (parser->in_index)
        REFUSE(parser, parser->token.position, "an index cannot hold a comprehension");
    if (item->kind >= SYNTAX_KEYWORD)
        REFUSE(parser, item->position, "a comprehension's item must be a plain expression");
    for (Syntax *last = item;; last = last->next) {
        const Position position = parser->token.position;
        if (parser_accept(parser, "if")) {
            last->next = parse_disjunction(parser);
        } else if (parser_accept(parser, "for")) {
            Syntax *target = parse_tuple(parser, parse_target);
            parser_check_target(parser, target, true);
            parser_expect(parser, "in", "'in'");
            target->next = parse_disjunction(parser);
            last->next = parser_create(parser, SYNTAX_CLAUSE, position, target);
        } else {
            break;
        }
        parser_enter(parser);
    }
    parser->nesting = nesting;
    Syntax *node = parser_create(parser, SYNTAX_COMPREHENSION, item->position, item);
    node->collection = kind;
    return node;
}
