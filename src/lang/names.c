// unit_resolve of scope.h: one walk through the tree, in the order in which it runs.
#include "lang/variables.h"

static bool resolve(Resolver *resolver, Syntax *node);

static bool resolve_list(Resolver *resolver, Syntax *first) {
    for (; first; first = first->next)
        if (!resolve(resolver, first))
            return false;
    return true;
}

static bool resolve_read(Resolver *resolver, Syntax *node, bool is_called) {
    Variable *variable = node->variable = variables_find(resolver, node->name, false);
    if (variable && variable->scope->kind == SCOPE_CLASS && !variable->outer)
        variable->outer = variables_find(resolver, node->name, true);
    if (!variable || context_failed(resolver->context))
        return false;
    Variable *origin = (variable->outer ? variable->outer : variable)->origin;
    origin->is_read = true;
    // In a call a function comes first, so that mean(mean) works on an array called mean.
    if (variable_is_top(origin) && !origin->is_settled && !origin->may_be_stored)
        origin->may_be_stored =
            !is_called ||
            op_find_bare(resolver->table, node->name, NAMING_EITHER).kind != VALUE_FUNCTION;
    return true;
}

static bool resolve_target(Resolver *resolver, Syntax *target, bool surely) {
    if (target->kind == SYNTAX_CHAIN) {
        resolver->unit->collects = true;
        return resolve(resolver, target);
    }
    if (target->kind == SYNTAX_NAME) {
        if (!(target->variable = variables_find(resolver, target->name, false)))
            return false;
        target->variable->origin->is_assigned = true;
        target->variable->origin->is_settled |= surely && resolver->blocks == 1;
    }
    for (Syntax *item = target->first; item; item = item->next)
        if (!resolve_target(resolver, item, surely))
            return false;
    return true;
}

static bool resolve_function(Resolver *resolver, Syntax *node) {
    NameScope *scope = resolver->scope;
    for (const Syntax *parameter = node->first->next; parameter; parameter = parameter->next) {
        if (table_find(&scope->names, parameter->name))
            return REFUSE_AT(resolver, parameter, "the parameter '%.*s' is repeated",
                             SPAN_PRINT(parameter->name));
        if (!variables_declare(resolver, parameter->name))
            return false;
        scope->default_count += parameter->first != NULL;
        scope->positional_count += parameter->role <= PARAMETER_EITHER;
        scope->gathers |=
            parameter->role == PARAMETER_GATHERS || parameter->role == PARAMETER_GATHERS_KEYWORDS;
    }
    return variables_declare_all(resolver, node->first) && resolve(resolver, node->first);
}

static bool resolve_comprehension(Resolver *resolver, Syntax *node) {
    bool ok = true;
    resolver->unit->collects = true;
    for (const Syntax *part = node->first->next; ok && part; part = part->next)
        ok = part->kind != SYNTAX_CLAUSE || variables_add(resolver, span_of(""));
    for (const Syntax *part = node->first->next; ok && part; part = part->next)
        ok = part->kind != SYNTAX_CLAUSE || variables_declare_target(resolver, part->first);
    for (Syntax *part = node->first->next; ok && part; part = part->next)
        ok = part->kind != SYNTAX_CLAUSE
                 ? resolve(resolver, part)
                 : (part == node->first->next || resolve(resolver, part->first->next)) &&
                       resolve_target(resolver, part->first, false);
    return ok && resolve(resolver, node->first);
}

// Defaults, bases and a comprehension's first iterable belong to the scope around.
static bool resolve_scope(Resolver *resolver, Syntax *node) {
    Unit *unit = resolver->unit;
    const bool is_comprehension = node->kind == SYNTAX_COMPREHENSION;
    NameScope *scope = node->scope = context_allocate(resolver->context, 1, sizeof *scope);
    if (!scope || !(is_comprehension ? resolve(resolver, node->first->next->first->next)
                                     : resolve_list(resolver, node->first->next)))
        return false;
    *scope = (NameScope){is_comprehension             ? SCOPE_COMPREHENSION
                         : node->kind == SYNTAX_CLASS ? SCOPE_CLASS
                                                      : SCOPE_FUNCTION,
                         unit, resolver->scope, unit->top.next, node};
    unit->top.next = resolver->scope = scope;
    const bool ok = is_comprehension ? resolve_comprehension(resolver, node)
                    : node->kind == SYNTAX_FUNCTION
                        ? resolve_function(resolver, node)
                        : variables_declare(resolver, span_of("__class__")) &&
                              variables_declare_all(resolver, node->first) &&
                              resolve(resolver, node->first);
    resolver->scope = scope->parent;
    table_clear(&scope->names, NULL);
    table_clear(&scope->captures, NULL);
    return ok;
}

static void note_definition(const Syntax *target, const Syntax *statement) {
    if (target->kind == SYNTAX_NAME)
        target->variable->definition = statement;
    for (const Syntax *item = target->first; item && target->kind != SYNTAX_CHAIN;
         item = item->next)
        note_definition(item, statement);
}

static bool resolve_assignment(Resolver *resolver, Syntax *node) {
    Syntax *source = (Syntax *)syntax_last(node->first);
    bool ok = resolve(resolver, source);
    for (Syntax *target = node->first; ok && target != source; target = target->next) {
        ok = resolve_target(resolver, target, true);
        if (ok && resolver->unit->source == SOURCE_LIBRARY && resolver->blocks == 1)
            note_definition(target, node);
    }
    return ok;
}

static bool resolve_import(Resolver *resolver, const Syntax *node) {
    Unit *unit = resolver->unit;
    unit->is_timed |= span_is(node->name, "time");
    if (span_among(node->name, "numpy cupy") && unit->naming == NAMING_EITHER)
        unit->naming = NAMING_PYTHON;
    return op_find_value(resolver->table, span_of("import."), node->name).kind != VALUE_ABSENT ||
           context_push(resolver->context, &unit->imports, node);
}

static bool resolve_star(Resolver *resolver, const Syntax *node) {
    Value *module = context_reserve(resolver->context, 1, sizeof *module);
    if (!module)
        return false;
    *module = op_find_value(resolver->table, span_of("import."), node->name);
    for (const Syntax *part = node->first; part && module->kind == VALUE_MODULE; part = part->next)
        *module = op_find_value(resolver->table, module->string, part->name);
    if (module->kind != VALUE_MODULE || resolver->scope->parent)
        return REFUSE_AT(resolver, node,
                         "'import *' takes only a built-in module, and stands outside functions; "
                         "name what you need");
    return resolve_import(resolver, node) &&
           context_push(resolver->context, &resolver->unit->stars, module);
}

static bool resolve(Resolver *resolver, Syntax *node) {
    Unit *unit = resolver->unit;
    Syntax *first = node->first;
    unit->collects |=
        node->kind == SYNTAX_AUGMENTED || node->kind == SYNTAX_WHILE || node->kind == SYNTAX_FOR;
    if (syntax_has_scope(node))
        return resolve_scope(resolver, node);
    switch (node->kind) {
    case SYNTAX_NAME:
        return resolve_read(resolver, node, false);
    case SYNTAX_ATTRIBUTE:
        unit->is_timed |=
            span_is(node->name, "synchronize") || span_is(node->name, "deviceSynchronize");
        return true;
    case SYNTAX_CHAIN:
        return first->kind == SYNTAX_NAME && first->next->kind == SYNTAX_CALL
                   ? resolve_read(resolver, first, true) && resolve_list(resolver, first->next)
                   : resolve_list(resolver, first);
    case SYNTAX_IMPORT:
        return resolve_import(resolver, node);
    case SYNTAX_IMPORT_ALL:
        return resolve_star(resolver, first);
    case SYNTAX_ASSIGNMENT:
        return resolve_assignment(resolver, node);
    case SYNTAX_AUGMENTED:
        return resolve_list(resolver, first) &&
               (first->kind != SYNTAX_NAME || resolve_target(resolver, first, true));
    case SYNTAX_NAMED:
    case SYNTAX_FOR:
        return resolve_target(resolver, first, false) && resolve_list(resolver, first->next);
    case SYNTAX_WITH:
    case SYNTAX_HANDLER:
        return resolve(resolver, first) &&
               (!first->next ||
                (resolve(resolver, first->next) &&
                 (!first->next->next || resolve_target(resolver, first->next->next, false))));
    case SYNTAX_GLOBAL:
    case SYNTAX_NONLOCAL:
        unit->has_global |= node->kind == SYNTAX_GLOBAL;
        return resolver->scope->parent || node->kind == SYNTAX_GLOBAL ||
               REFUSE_AT(resolver, node, "'nonlocal' is outside a function");
    case SYNTAX_BLOCK: {
        resolver->blocks++;
        const bool ok = resolve_list(resolver, first);
        resolver->blocks--;
        return ok;
    }
    default:
        return resolve_list(resolver, first);
    }
}

// What the unit's latest `from ... import *` that has the name gives for it.
static Value find_starred(const Unit *unit, const OpTable *table, Span name) {
    for (size_t i = unit->stars.count; i-- > 0;) {
        const Span prefix = ((const Value *)unit->stars.items[i])->string;
        const Value found = op_find_value(table, prefix, name);
        if (found.kind == VALUE_ABSENT)
            continue;
        // A name of Python's own keeps its forms that NumPy refuses, such as max(a, b).
        const bool is_shared = prefix.length == 0 && op_find(table, span_of("builtins."), name);
        return is_shared ? op_find_bare(table, name, NAMING_STARRED) : found;
    }
    return NO_VALUE;
}

Value unit_find_built_in(const Unit *unit, const OpTable *table, Span name) {
    if (span_is(name, "__name__"))
        return value_string(unit->name);
    const Value starred = find_starred(unit, table, name);
    return starred.kind != VALUE_ABSENT ? starred : op_find_bare(table, name, unit->naming);
}

Value source_find_built_in_module(SourceKind source, const OpTable *table, Span name) {
    return source == SOURCE_LIBRARY && span_is(name, "library.core")
               ? (Value){VALUE_MODULE, .string = span_of("core.")}
               : op_find_value(table, span_of("import."), name);
}

static void close_unit(void *unit) {
    table_clear(&((Unit *)unit)->top.names, NULL);
}

Unit *unit_resolve(Context *context, const OpTable *table, Syntax *tree, SourceKind source,
                   Span name) {
    Unit *unit = tree ? context_allocate(context, 1, sizeof *unit) : NULL;
    if (!unit || !context_defer(context, close_unit, unit))
        return NULL;
    *unit = (Unit){source,
                   name,
                   tree,
                   {source == SOURCE_PROGRAM ? SCOPE_PROGRAM : SCOPE_MODULE, unit},
                   source == SOURCE_LIBRARY ? NAMING_PYTHON : NAMING_EITHER};
    if (!resolve(&(Resolver){context, table, unit, &unit->top}, tree))
        return NULL;
    enum { MAX_STARS = 64 };
    if (unit->stars.count > MAX_STARS) {
        error_set(&context->error, ERROR_TOO_LARGE, "a program may have up to %d of 'import *'",
                  MAX_STARS);
        return NULL;
    }
    for (Variable *variable = unit->top.first; variable; variable = variable->next) {
        if (variable->is_read && !variable->is_assigned)
            variable->built_in = unit_find_built_in(unit, table, variable->name);
        if (variable->may_be_stored && unit->stars.count > 0)
            variable->may_be_stored =
                find_starred(unit, table, variable->name).kind == VALUE_ABSENT;
    }
    return unit;
}
