// A program's variables, and which names it takes from outside.
#include "lang/interpreter.h"

bool variables_set(Variables *variables, Span name, Value value) {
    Value *cell = table_get(&variables->values, name);
    if (!cell && !((cell = context_allocate(variables->env->context, 1, sizeof *cell)) &&
                   table_add(&variables->values, name, cell)))
        return FAIL_HOST_MEMORY(variables->env->error);
    *cell = value;
    return true;
}

void variables_close(Variables *variables) {
    table_clear(&variables->values, NULL);
}

typedef struct {
    const Variables *variables;
    Table seen;
    Span *names;
    size_t count;
} Search;

static bool note(Search *search, Span name, bool assigned) {
    Context *context = search->variables->env->context;
    if (table_find(&search->variables->values, name) || table_find(&search->seen, name))
        return true;
    if (!table_add(&search->seen, name, NULL))
        return FAIL_HOST_MEMORY(&context->error);
    if (assigned)
        return true;
    if (!(search->names = context_grow(context, search->names, search->count, sizeof(Span))))
        return false;
    search->names[search->count++] = name;
    return true;
}

static bool search_in(Search *search, const Syntax *node, bool assigned) {
    if (node->kind == SYNTAX_NAME)
        return note(search, node->name, assigned);
    const Syntax *child = node->first, *value = NULL;
    if (node->kind == SYNTAX_CHAIN && child->kind == SYNTAX_NAME &&
        child->next->kind == SYNTAX_CALL &&
        op_find(search->variables->env->table, span_of(""), child->name))
        child = child->next;
    if (node->kind == SYNTAX_ASSIGNMENT) {
        for (value = child; value->next;)
            value = value->next;
        if (!search_in(search, value, false))
            return false;
    }
    for (; child != value; child = child->next)
        if (!search_in(search, child, assigned || value))
            return false;
    return true;
}

bool interpreter_free_names(const Variables *variables, const Syntax *tree, Span **names,
                            size_t *count) {
    Search search = {.variables = variables};
    const bool ok = search_in(&search, tree, false);
    table_clear(&search.seen, NULL);
    *names = search.names;
    *count = search.count;
    return ok;
}
