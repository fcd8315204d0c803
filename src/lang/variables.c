#include "lang/variables.h"

// Each level between a variable and its use takes one, so nesting could multiply them.
enum { MAX_CAPTURES = 1 << 18 };

static Variable *add(Resolver *resolver, NameScope *scope, Span name) {
    Variable *variable = context_allocate(resolver->context, 1, sizeof *variable);
    if (!variable)
        return NULL;
    *variable = (Variable){name, scope, .origin = variable, .slot = scope->slot_count++};
    *(scope->last ? &scope->last->next : &scope->first) = variable;
    return scope->last = variable;
}

static Variable *remember(Resolver *resolver, Table *table, Span key, Variable *variable) {
    return !variable || table_add(table, key, variable) ||
                   FAIL_HOST_MEMORY(&resolver->context->error)
               ? variable
               : NULL;
}

static Variable *declare(Resolver *resolver, NameScope *scope, Span name) {
    Variable *variable = table_get(&scope->names, name);
    return variable ? variable
                    : remember(resolver, &scope->names, name, add(resolver, scope, name));
}

Variable *variables_add(Resolver *resolver, Span name) {
    return add(resolver, resolver->scope, name);
}

Variable *variables_declare(Resolver *resolver, Span name) {
    return declare(resolver, resolver->scope, name);
}

// The variable of the nearest scope around `inner` that has one. The names of a class are not seen
// from the scopes within it.
static Variable *find_outside(Resolver *resolver, const NameScope *inner, Span name) {
    for (const NameScope *scope = inner->parent; scope && scope->parent; scope = scope->parent) {
        Variable *variable = table_get(&scope->names, name);
        if (variable && (scope->kind != SCOPE_CLASS || span_is(name, "__class__")))
            return variable;
    }
    return declare(resolver, &resolver->unit->top, name);
}

// The variable through which `scope` reaches one of its own or of an outer scope.
static Variable *reach(Resolver *resolver, NameScope *scope, Variable *origin) {
    if (!origin || origin->scope == scope || origin->scope->kind == SCOPE_MODULE)
        return origin;
    const uintptr_t address = (uintptr_t)origin;
    const Span key = {(const char *)&address, sizeof address};
    Variable *variable = table_get(&scope->captures, key);
    if (variable)
        return variable;
    if (++resolver->captures > MAX_CAPTURES) {
        error_set(&resolver->context->error, ERROR_TOO_LARGE,
                  "the program's functions share more than %d variables in all", MAX_CAPTURES);
        return NULL;
    }
    Variable *outer = reach(resolver, scope->parent, origin);
    if (!outer || !(variable = add(resolver, scope, origin->name)))
        return NULL;
    variable->origin = origin;
    variable->outer = outer;
    origin->is_boxed = origin->scope->has_boxes = scope->has_boxes = true;
    scope->capture_count++;
    return remember(resolver, &scope->captures, key, variable);
}

Variable *variables_find(Resolver *resolver, Span name, bool skips_own) {
    NameScope *scope = resolver->scope;
    Variable *origin = skips_own ? NULL : table_get(&scope->names, name);
    return reach(resolver, scope, origin ? origin : find_outside(resolver, scope, name));
}

bool variables_declare_target(Resolver *resolver, const Syntax *target) {
    if (target->kind == SYNTAX_NAME)
        return variables_declare(resolver, target->name) != NULL;
    for (const Syntax *item = target->first; item && target->kind != SYNTAX_CHAIN;
         item = item->next)
        if (!variables_declare_target(resolver, item))
            return false;
    return true;
}

static bool declare_shared(Resolver *resolver, const Syntax *statement) {
    NameScope *scope = resolver->scope;
    const bool is_global = statement->kind == SYNTAX_GLOBAL;
    for (const Syntax *name = statement->first; name; name = name->next) {
        Variable *origin = is_global ? declare(resolver, &resolver->unit->top, name->name)
                                     : find_outside(resolver, scope, name->name);
        if (!origin)
            return false;
        const Variable *earlier = table_get(&scope->names, name->name);
        if (!is_global && variable_is_top(origin))
            return REFUSE_AT(resolver, name, "no enclosing function has a variable '%.*s'",
                             SPAN_PRINT(name->name));
        if (earlier && earlier != origin)
            return REFUSE_AT(resolver, name,
                             "'%.*s' is a parameter, or is assigned before this declaration",
                             SPAN_PRINT(name->name));
        if (!earlier && !remember(resolver, &scope->names, name->name, origin))
            return false;
    }
    return true;
}

static bool is_target(const Syntax *node, const Syntax *child, int place) {
    switch (node->kind) {
    case SYNTAX_ASSIGNMENT:
        return child->next != NULL;
    case SYNTAX_AUGMENTED:
    case SYNTAX_NAMED:
    case SYNTAX_FOR:
        return place == 0;
    case SYNTAX_WITH:
    case SYNTAX_HANDLER:
        return place == 2;
    default:
        return node->kind == SYNTAX_DELETE;
    }
}

bool variables_declare_all(Resolver *resolver, const Syntax *node) {
    if (node->kind == SYNTAX_GLOBAL || node->kind == SYNTAX_NONLOCAL)
        return declare_shared(resolver, node);
    const bool has_own_block = node->kind == SYNTAX_FUNCTION || node->kind == SYNTAX_CLASS;
    int place = 0;
    for (const Syntax *child = has_own_block ? node->first->next : node->first; child;
         child = child->next, place++)
        if ((is_target(node, child, place) && !variables_declare_target(resolver, child)) ||
            !variables_declare_all(resolver, child))
            return false;
    return true;
}
