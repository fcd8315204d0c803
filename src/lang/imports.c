// Imports. Nothing is loaded: one of a module that is in scope anyway becomes an assignment.
#include "lang/descent.h"

// A dotted name, as a chain of attributes from NumPy. `top` is its first part.
static Syntax *parse_module(Parser *parser, Span *top) {
    Syntax *root = parser_create_literal(parser, (Value){VALUE_MODULE, .string = span_of("")}),
           *last = root;
    do
        last = last->next = parse_name(parser, SYNTAX_ATTRIBUTE);
    while (parser_accept(parser, "."));
    *top = root->next->name;
    if (!span_among(*top, "numpy cupy scipy cupyx math"))
        REFUSE(parser, root->position,
               "a program has no imports other than numpy, cupy, scipy, cupyx and math, which are "
               "in scope anyway; remove that of '%.*s'",
               SPAN_PRINT(*top));
    return parser_create(parser, SYNTAX_CHAIN, root->position, root);
}

static Syntax *create_name(Parser *parser, Span name, Position position) {
    Syntax *node = parser_create(parser, SYNTAX_NAME, position, NULL);
    node->name = name;
    return node;
}

static Syntax *assign_each(Parser *parser, Position position, Syntax *names, Syntax *values) {
    Syntax *targets = parser_create_collection(parser, VALUE_TUPLE, position, names);
    targets->next = parser_create_collection(parser, VALUE_TUPLE, position, values);
    return parser_create(parser, SYNTAX_ASSIGNMENT, position, targets);
}

Syntax *parse_import(Parser *parser, Position position) {
    Syntax *names = NULL, *values = NULL, **name = &names, **value = &values;
    do {
        Span top;
        Syntax *module = *value = parse_module(parser, &top);
        const bool is_renamed = parser_accept(parser, "as");
        *name = is_renamed ? parse_name(parser, SYNTAX_NAME) : create_name(parser, top, position);
        if (!is_renamed && !context_failed(parser->context))
            module->first->next->next = NULL; // `import a.b` binds a
        name = &(*name)->next;
        value = &module->next;
    } while (parser_accept(parser, ","));
    return assign_each(parser, position, names, values);
}

Syntax *parse_from(Parser *parser, Position position) {
    Span top;
    Syntax *module = parse_module(parser, &top), *names = NULL, *values = NULL;
    parser_expect(parser, "import", "'import'");
    if (context_failed(parser->context) ||
        (span_among(top, "numpy cupy") && !module->first->next->next && parser_accept(parser, "*")))
        return parser_create(parser, SYNTAX_PASS, position, NULL);
    const bool is_bracketed = parser_accept(parser, "(");
    Syntax **name = &names, **value = &values;
    do {
        // The chains share the module's links, which hold no names.
        Syntax *head = parser_create(parser, SYNTAX_CHAIN, position, module->first);
        const Syntax *member = head->next = parse_name(parser, SYNTAX_ATTRIBUTE);
        *value = parser_create(parser, SYNTAX_CHAIN, position, head);
        *name = parser_accept(parser, "as") ? parse_name(parser, SYNTAX_NAME)
                                            : create_name(parser, member->name, position);
        name = &(*name)->next;
        value = &(*value)->next;
    } while (parser_accept(parser, ",") && !parser_is_at(parser, ")"));
    if (is_bracketed)
        parser_expect(parser, ")", "',' or ')'");
    return assign_each(parser, position, names, values);
}
