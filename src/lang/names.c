// A program's variables, and which names it takes from outside.
#include "lang/interpreter.h"
#include "lang/liveness.h"
#include "ops/cell.h"

static Variable *find_or_add(Context *context, Table *table, Span name, bool is_local) {
    Variable *variable = table_get(table, name);
    if (variable || !(variable = context_allocate(context, 1, sizeof *variable)))
        return variable;
    *variable = (Variable){(int)table_count(table), is_local};
    return table_add(table, name, variable) || FAIL_HOST_MEMORY(&context->error) ? variable : NULL;
}

bool variables_set(Variables *variables, Span name, Value value) {
    Env *env = variables->env;
    Variable *variable = find_or_add(env->context, &variables->values, name, false);
    if (!variable)
        return false;
    variable->is_settled = true;
    variable->value = cell_create(env, value, OP_CREATES | OP_ROW_MAJOR);
    return !error_failed(env->error);
}

void variables_close(Variables *variables) {
    table_clear(&variables->values, NULL);
}

// The targets of a comprehension, which hide other variables of their names.
typedef struct Shadow {
    Table targets;
    const struct Shadow *outer;
} Shadow;

typedef struct {
    Variables *variables;
    Context *context;
    Table *locals; // inside a function; otherwise NULL
    int blocks;    // how many enclose the node; only the program's own is sure to run
    Span *names;
    size_t count;
    const Shadow *scope; // of the innermost comprehension, or NULL
} Search;

static bool bind_name(Search *search, Syntax *node) {
    for (const Shadow *scope = search->scope; scope; scope = scope->outer)
        if ((node->variable = table_get(&scope->targets, node->name)))
            return true;
    node->variable = search->locals ? table_get(search->locals, node->name) : NULL;
    if (!node->variable && (node->variable = find_or_add(
                                search->context, &search->variables->values, node->name, false)))
        node->variable->is_shared |= search->locals != NULL;
    return node->variable != NULL;
}

static bool read_name(Search *search, Syntax *node) {
    if (!bind_name(search, node))
        return false;
    if (node->variable->is_local || node->variable->is_settled)
        return true;
    if (!(search->names =
              context_grow(search->context, search->names, search->count, sizeof(Span))))
        return false;
    search->names[search->count++] = node->name;
    return node->variable->is_settled = true;
}

static bool search_in(Search *search, Syntax *node);

static bool search_target(Search *search, Syntax *target, bool surely) {
    if (target->kind == SYNTAX_CHAIN) {
        search->variables->collects = true;
        return search_in(search, target);
    }
    if (target->kind == SYNTAX_NAME) {
        if (!bind_name(search, target))
            return false;
        target->variable->is_assigned = true;
        target->variable->is_settled |= surely && search->blocks == 1;
    }
    for (Syntax *item = target->first; item; item = item->next)
        if (!search_target(search, item, surely))
            return false;
    return true;
}

// As in Python, a name that a function assigns anywhere is its own throughout.
static bool declare_locals(Search *search, const Syntax *node, bool is_target) {
    if (node->kind == SYNTAX_NAME)
        return !is_target || find_or_add(search->context, search->locals, node->name, true);
    for (const Syntax *child = node->first; child && node->kind != SYNTAX_CHAIN;
         child = child->next) {
        const bool leads =
            node->kind == SYNTAX_DELETE ||
            (child == node->first && (node->kind == SYNTAX_FOR || node->kind == SYNTAX_AUGMENTED));
        if (!declare_locals(search, child,
                            is_target || leads || (node->kind == SYNTAX_ASSIGNMENT && child->next)))
            return false;
    }
    return true;
}

static bool search_definition(Search *search, Syntax *node) {
    Syntax *body = node->first->next;
    Table locals = {0};
    if (search->scope) {
        error_set(&search->context->error, ERROR_SYNTAX, "a comprehension cannot hold a lambda");
        error_locate(&search->context->error, node->position.line, node->position.column);
        return false;
    }
    bool ok = true;
    for (const Syntax *parameter = body->next; ok && parameter; parameter = parameter->next) {
        if (table_find(&locals, parameter->name)) {
            error_set(&search->context->error, ERROR_SYNTAX, "the parameter '%.*s' is repeated",
                      SPAN_PRINT(parameter->name));
            error_locate(&search->context->error, parameter->position.line,
                         parameter->position.column);
        }
        ok = !context_failed(search->context) &&
             find_or_add(search->context, &locals, parameter->name, true) &&
             (!parameter->first || search_in(search, parameter->first));
    }
    ok = ok && (node->kind == SYNTAX_LAMBDA || search_target(search, node->first, true));
    search->locals = &locals;
    ok = ok && declare_locals(search, body, false) && search_in(search, body);
    search->locals = NULL;
    node->local_count = (int)table_count(&locals);
    table_clear(&locals, NULL);
    return ok;
}

static bool search_list(Search *search, Syntax *first) {
    for (; first; first = first->next)
        if (!search_in(search, first))
            return false;
    return true;
}

// Each is a variable of the function or program, under a key that no name can have.
static bool declare_targets(Search *search, Shadow *scope, const Syntax *target) {
    if (target->kind == SYNTAX_NAME && !table_find(&scope->targets, target->name)) {
        Table *table = search->locals ? search->locals : &search->variables->values;
        const size_t key[] = {0, table_count(table)};
        Variable *variable = find_or_add(
            search->context, table, (Span){(const char *)key, sizeof key}, search->locals != NULL);
        if (!variable || !table_add(&scope->targets, target->name, variable))
            return FAIL_HOST_MEMORY(&search->context->error);
        variable->is_settled = true;
    }
    for (const Syntax *item = target->first; item && target->kind != SYNTAX_CHAIN;
         item = item->next)
        if (!declare_targets(search, scope, item))
            return false;
    return true;
}

static bool search_comprehension(Search *search, Syntax *node) {
    Shadow scope = {.outer = search->scope};
    bool ok = true;
    search->scope = &scope;
    for (Syntax *part = node->first->next; ok && part; part = part->next)
        ok = part->kind != SYNTAX_CLAUSE ? search_in(search, part)
                                         : search_in(search, part->first->next) &&
                                               declare_targets(search, &scope, part->first) &&
                                               search_target(search, part->first, false);
    ok = ok && search_in(search, node->first);
    search->scope = scope.outer;
    table_clear(&scope.targets, NULL);
    return ok;
}

static bool search_assignment(Search *search, const Syntax *node) {
    Syntax *source = (Syntax *)syntax_last(node->first);
    bool ok = search_in(search, source);
    for (Syntax *target = node->first; ok && target != source; target = target->next)
        ok = search_target(search, target, true);
    return ok;
}

static bool search_in(Search *search, Syntax *node) {
    Syntax *first = node->first;
    search->variables->collects |= node->kind == SYNTAX_COMPREHENSION ||
                                   node->kind == SYNTAX_AUGMENTED || node->kind == SYNTAX_WHILE ||
                                   node->kind == SYNTAX_FOR;
    switch (node->kind) {
    case SYNTAX_NAME:
        return read_name(search, node);
    case SYNTAX_CHAIN:
        if (first->kind == SYNTAX_NAME && first->next->kind == SYNTAX_CALL &&
            op_find(search->variables->env->table, span_of(""), first->name))
            return bind_name(search, first) && search_list(search, first->next);
        return search_list(search, first);
    case SYNTAX_ASSIGNMENT:
        return search_assignment(search, node);
    case SYNTAX_AUGMENTED:
        return search_list(search, first) &&
               (first->kind != SYNTAX_NAME || search_target(search, first, true));
    case SYNTAX_FOR:
        return search_target(search, first, false) && search_list(search, first->next);
    case SYNTAX_COMPREHENSION:
        return search_comprehension(search, node);
    case SYNTAX_LAMBDA:
    case SYNTAX_DEFINITION:
        return search_definition(search, node);
    case SYNTAX_BLOCK: {
        search->blocks++;
        const bool ok = search_list(search, first);
        search->blocks--;
        return ok;
    }
    default:
        return search_list(search, first);
    }
}

bool interpreter_resolve(Variables *variables, Syntax *tree, Span **names, size_t *count) {
    Search search = {variables, variables->env->context};
    const bool ok = search_in(&search, tree) &&
                    (!variables->collects || liveness_analyse(search.context, tree));
    *names = search.names;
    *count = search.count;
    return ok;
}
