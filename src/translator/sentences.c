// Parses declarations, statements and functions.
#include "translator/grammar.h"

static Term *make_empty(Grammar *grammar) {
    return grammar_make(grammar, TERM_EMPTY, grammar->at, NULL, NULL);
}

// What follows a variable's name.
static Term *read_variable(Grammar *grammar, Term *type, const Lexeme *name) {
    Term *length = make_empty(grammar);
    if (grammar_accept(grammar, "[")) {
        length = lexeme_is(grammar->at, "]") ? grammar_make(grammar, TERM_LIST, name, NULL, NULL)
                                             : grammar_read_assignment(grammar);
        grammar_expect(grammar, "]");
    }
    if (grammar_accept(grammar, "("))
        length->next =
            grammar_make(grammar, TERM_LIST, name, grammar_read_arguments(grammar, ")"), NULL);
    else if (lexeme_is(grammar->at, "{") || grammar_accept(grammar, "="))
        length->next = grammar_read_assignment(grammar);
    else
        length->next = make_empty(grammar);
    return grammar_make(grammar, TERM_VARIABLE, name, type, length);
}

// Without the semicolon.
static Term *read_variables(Grammar *grammar, const Term *specifiers) {
    Term *all = grammar_make(grammar, TERM_SEQUENCE, grammar->at, NULL, NULL), **end = &all->first;
    do {
        Term *type = grammar_read_indirection(grammar, specifiers);
        *end = read_variable(grammar, type, grammar_take_name(grammar));
        end = &(*end)->next;
    } while (grammar_accept(grammar, ","));
    return all;
}

// NULL unless a typedef or a `using` comes next. Without the semicolon.
static Term *try_alias(Grammar *grammar) {
    const Lexeme *name;
    Term *type;
    if (grammar_accept(grammar, "typedef")) {
        type = grammar_read_type(grammar);
        name = grammar_take_name(grammar);
    } else if (!grammar_accept(grammar, "using")) {
        return NULL;
    } else if (grammar_accept(grammar, "namespace")) {
        if (!grammar_accept(grammar, "thrust"))
            grammar_expect(grammar, "std");
        return make_empty(grammar);
    } else {
        name = grammar_take_name(grammar);
        grammar_expect(grammar, "=");
        type = grammar_read_type(grammar);
    }
    grammar_add_name(grammar, name->text, true);
    return grammar_make(grammar, TERM_TYPEDEF, name, type, NULL);
}

// The last statement of a text needs none.
static Term *take_semicolon(Grammar *grammar, Term *statement) {
    if (grammar->at->kind != LEXEME_END)
        grammar_expect(grammar, ";");
    return statement;
}

static Term *read_optional(Grammar *grammar, const char *closing) {
    return lexeme_is(grammar->at, closing) || grammar->at->kind == LEXEME_END
               ? make_empty(grammar)
               : grammar_read_expression(grammar);
}

// A declaration or an expression.
static Term *read_simple(Grammar *grammar) {
    Term *term = try_alias(grammar);
    if (!term)
        term = grammar_sees_type(grammar)
                   ? read_variables(grammar, grammar_read_specifiers(grammar))
                   : read_optional(grammar, ";");
    return take_semicolon(grammar, term);
}

static Term *read_condition(Grammar *grammar) {
    grammar_expect(grammar, "(");
    Term *condition = grammar_read_expression(grammar);
    grammar_expect(grammar, ")");
    return condition;
}

static Term *read_statement(Grammar *grammar);

static Term *read_block(Grammar *grammar) {
    const KnownName *names = grammar->names;
    Term *block = grammar_make(grammar, TERM_BLOCK, grammar->at, NULL, NULL);
    grammar_expect(grammar, "{");
    for (Term **end = &block->first; grammar_continues(grammar, "}"); end = &(*end)->next)
        *end = read_statement(grammar);
    grammar->names = names;
    return block;
}

// The body of a branch or a loop is a scope, even without braces.
static Term *read_scoped(Grammar *grammar) {
    Term *body = read_statement(grammar);
    return body->kind == TERM_BLOCK ? body
                                    : grammar_make(grammar, TERM_BLOCK, body->at, body, NULL);
}

static Term *read_if(Grammar *grammar, const Lexeme *at) {
    grammar_accept(grammar, "constexpr");
    Term *condition = read_condition(grammar), *yes = read_scoped(grammar);
    yes->next = grammar_accept(grammar, "else") ? read_scoped(grammar) : make_empty(grammar);
    return grammar_make(grammar, TERM_IF, at, condition, yes);
}

static Term *read_loop(Grammar *grammar, const Lexeme *at) {
    Term *start = make_empty(grammar), *step = make_empty(grammar), *condition;
    if (lexeme_is(at, "for")) {
        grammar_expect(grammar, "(");
        start = read_simple(grammar);
        condition = take_semicolon(grammar, read_optional(grammar, ";"));
        step = read_optional(grammar, ")");
        grammar_expect(grammar, ")");
        step->next = read_scoped(grammar);
    } else if (lexeme_is(at, "while")) {
        condition = read_condition(grammar);
        step->next = read_scoped(grammar);
    } else {
        step->next = read_scoped(grammar);
        grammar_expect(grammar, "while");
        condition = take_semicolon(grammar, read_condition(grammar));
    }
    condition->next = step;
    return grammar_make(grammar, lexeme_is(at, "do") ? TERM_DO : TERM_FOR, at, start, condition);
}

static Term *read_by_keyword(Grammar *grammar) {
    const Lexeme *at = grammar->at;
    if (lexeme_is(at, "{"))
        return read_block(grammar);
    if (grammar_accept(grammar, "if"))
        return read_if(grammar, at);
    if (grammar_accept(grammar, "for") || grammar_accept(grammar, "while") ||
        grammar_accept(grammar, "do"))
        return read_loop(grammar, at);
    if (grammar_accept(grammar, "switch")) {
        Term *value = read_condition(grammar);
        return grammar_make(grammar, TERM_SWITCH, at, value, read_block(grammar));
    }
    if (grammar_accept(grammar, "case") || grammar_accept(grammar, "default")) {
        Term *label = grammar_make(grammar, TERM_CASE, at, read_optional(grammar, ":"), NULL);
        grammar_expect(grammar, ":");
        return label;
    }
    const TermKind jump = grammar_accept(grammar, "break")      ? TERM_BREAK
                          : grammar_accept(grammar, "continue") ? TERM_CONTINUE
                          : grammar_accept(grammar, "return")   ? TERM_RETURN
                                                                : TERM_EMPTY;
    if (jump == TERM_EMPTY)
        return read_simple(grammar);
    Term *value = jump == TERM_RETURN ? read_optional(grammar, ";") : NULL;
    return take_semicolon(grammar, grammar_make(grammar, jump, at, value, NULL));
}

static Term *read_statement(Grammar *grammar) {
    grammar_descend(grammar);
    return grammar_ascend(grammar, read_by_keyword(grammar));
}

static Term *read_all(Grammar *grammar, Term *(*read)(Grammar *)) {
    Term *all = grammar_make(grammar, TERM_SEQUENCE, grammar->at, NULL, NULL);
    for (Term **end = &all->first; grammar->at->kind != LEXEME_END; end = &(*end)->next)
        *end = read(grammar);
    return all;
}

Term *grammar_read_statements(Grammar *grammar) {
    return read_all(grammar, read_statement);
}

// The first of a template's parameters.
static Term *read_templates(Grammar *grammar) {
    Term *first = NULL, **end = &first;
    grammar_expect(grammar, "<");
    do {
        const bool is_type =
            grammar_accept(grammar, "typename") || grammar_accept(grammar, "class");
        Term *type = is_type ? make_empty(grammar) : grammar_read_type(grammar);
        const Lexeme *name = grammar_take_name(grammar);
        Term *length = make_empty(grammar);
        length->next = grammar_accept(grammar, "=") ? grammar_read_template_argument(grammar)
                                                    : make_empty(grammar);
        if (is_type)
            grammar_add_name(grammar, name->text, true);
        *end = grammar_make(grammar, TERM_VARIABLE, name, type, length);
        end = &(*end)->next;
    } while (grammar_accept(grammar, ","));
    grammar_close_template(grammar);
    return first;
}

static Term *read_parameters(Grammar *grammar) {
    Term *first = NULL;
    grammar_expect(grammar, "(");
    if (lexeme_is(grammar->at, "void") && lexeme_is(grammar->at + 1, ")"))
        grammar_take(grammar);
    for (Term **end = &first; grammar_continues(grammar, ")"); end = &(*end)->next) {
        Term *type = grammar_read_type(grammar);
        const Lexeme *name = grammar->at->kind == LEXEME_WORD ? grammar_take(grammar) : grammar->at;
        *end = read_variable(grammar, type, name);
        type->is_pointer |= type->next && type->next->kind != TERM_EMPTY;
        if (!lexeme_is(grammar->at, ")"))
            grammar_expect(grammar, ",");
    }
    return first;
}

static void skip_body(Grammar *grammar) {
    grammar_expect(grammar, "{");
    for (size_t open = 1; open > 0;)
        if (grammar_continues(grammar, "}"))
            open += lexeme_is(grammar_take(grammar), "{");
        else
            open--;
}

// `outside` are the names that were known before its template's.
static void read_function(Grammar *grammar, DeviceFunction function, const KnownName *outside) {
    function.parameters = read_parameters(grammar);
    grammar_accept(grammar, "noexcept");
    if (function.templates)
        grammar_add_name(grammar, function.name->text, false);
    function.names = grammar->names;
    grammar->names = outside;
    if (function.templates)
        grammar_add_name(grammar, function.name->text, false);
    if (grammar_accept(grammar, ";"))
        return;
    function.text = grammar->at;
    function.earlier = grammar->functions;
    skip_body(grammar);
    if ((grammar->functions = context_reserve(grammar->context, 1, sizeof function)))
        *grammar->functions = function;
}

static bool sees_function(Grammar *grammar) {
    const Lexeme *name = grammar->at;
    if (name->kind != LEXEME_WORD || !lexeme_is(name + 1, "("))
        return false;
    // Not `const complex<float> one(1, 0)`.
    return name[2].kind != LEXEME_NUMBER && !lexeme_is(name + 2, "-");
}

static Term *read_definition(Grammar *grammar) {
    Term *alias = lexeme_is(grammar->at, ";") ? make_empty(grammar) : try_alias(grammar);
    if (alias)
        return take_semicolon(grammar, alias);
    if (grammar_accept(grammar, "extern"))
        grammar_expect(grammar, "\"C\"");
    const KnownName *outside = grammar->names;
    Term *templates = grammar_accept(grammar, "template") ? read_templates(grammar) : NULL;
    Term *specifiers = grammar_read_specifiers(grammar);
    const Lexeme *declarator = grammar->at;
    Term *result = grammar_read_indirection(grammar, specifiers);
    if (templates || sees_function(grammar)) {
        read_function(grammar, (DeviceFunction){grammar_take_name(grammar), result, templates},
                      outside);
        return make_empty(grammar);
    }
    if (!context_failed(grammar->context))
        grammar->at = declarator;
    specifiers->is_static = true;
    return take_semicolon(grammar, read_variables(grammar, specifiers));
}

Term *grammar_read_preamble(Grammar *grammar) {
    return read_all(grammar, read_definition);
}

Term *grammar_read_body(Grammar *grammar, DeviceFunction *function) {
    if (function->body)
        return function->body;
    const KnownName *names = grammar->names;
    grammar->names = function->names;
    grammar->at = function->text;
    function->body = read_block(grammar);
    grammar->names = names;
    return function->body;
}
