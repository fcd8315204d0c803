#include "lang/linking.h"

#include "lang/definition.h"
#include "runtime/operator.h"

static const Value *keep(Env *env, Value value) {
    // Each request makes its own classes, since their members can change.
    if (value.kind == VALUE_ABSENT || (value.kind == VALUE_FUNCTION && value.op->flags & OP_CLASS))
        return NULL;
    Value *kept = context_reserve(env->context, 1, sizeof *kept);
    if (kept)
        *kept = value;
    return kept;
}

static Value constant_of(const Syntax *node) {
    return node->constant ? *node->constant : NO_VALUE;
}

static Value find_member(Env *env, Value module, const Syntax *attribute) {
    return module.kind == VALUE_MODULE ? op_find_value(env->table, module.string, attribute->name)
                                       : NO_VALUE;
}

// An operation that fails is left to do so when it runs.
static Value unless_failed(Env *env, Value value) {
    if (error_is_catchable(env->error->kind))
        env_clear_error(env);
    return value;
}

static Value link_chain(Env *env, const Syntax *node) {
    Value value = constant_of(node->first);
    for (Syntax *link = node->first->next; link; link = link->next) {
        const Value operand = link->kind == SYNTAX_OPERATION ? constant_of(link->first) : NO_VALUE;
        link->constant =
            keep(env, link->kind == SYNTAX_ATTRIBUTE ? find_member(env, value, link)
                      : value_is_number(value) && value_is_number(operand)
                          ? unless_failed(env, operator_binary(env, link->op, value, operand))
                          : NO_VALUE);
        value = constant_of(link);
    }
    return value;
}

static Value link_collection(Env *env, const Syntax *node) {
    size_t count = 0;
    for (const Syntax *item = node->first; item; item = item->next, count++)
        if (!item->constant)
            return NO_VALUE;
    if (node->collection != VALUE_TUPLE && node->collection != VALUE_SLICE)
        return NO_VALUE;
    Value *items = context_reserve(env->context, count, sizeof *items), *next = items;
    for (const Syntax *item = node->first; items && item; item = item->next)
        *next++ = *item->constant;
    return value_collection(node->collection, items, count);
}

static Value link_import(Env *env, const Syntax *node) {
    Value value = source_find_built_in_module(SOURCE_LIBRARY, env->table, node->name);
    for (const Syntax *part = node->first; part; part = part->next)
        value = find_member(env, value, part);
    return value;
}

static const Value *link_name(Env *env, const Variable *variable) {
    // A program takes the name of a module, in a call, for the function of that name.
    return !variable || variable->scope->kind != SCOPE_MODULE ? NULL
           : variable->is_assigned                            ? variable->constant
           : variable->built_in.kind != VALUE_MODULE          ? keep(env, variable->built_in)
                                                              : NULL;
}

// A `def` of a file or of a class, if it needs nothing of a request.
static Value link_definition(Env *env, const Syntax *node) {
    for (const Syntax *parameter = node->first->next; parameter; parameter = parameter->next)
        if (parameter->first && !parameter->first->constant)
            return NO_VALUE;
    const Value function =
        node->scope->capture_count == 0 ? definition_create(env->context, node) : NO_VALUE;
    if (function.kind == VALUE_ABSENT)
        return function;
    Value *slots = function.record->slots, *next = slots + DEFINITION_SLOTS;
    function.record->form = DEFINITION_SHARED;
    for (const Syntax *parameter = node->first->next; parameter; parameter = parameter->next)
        if (parameter->first)
            *next++ = *parameter->first->constant;
    if (slots[DEFINITION_HELP].kind == VALUE_STRING)
        node->first->first = node->first->first->next;
    return function;
}

static void link_assignment(Env *env, const Syntax *node) {
    Syntax *source = (Syntax *)syntax_last(node->first);
    if (source->kind == SYNTAX_FUNCTION && source->scope->parent->kind != SCOPE_FUNCTION)
        source->constant = keep(env, link_definition(env, source));
    for (const Syntax *target = node->first; target->next; target = target->next)
        if (target->kind == SYNTAX_NAME && target->variable->definition == node)
            target->variable->constant = source->constant;
}

static Value link_unary(Env *env, const Syntax *node) {
    const Value operand = constant_of(node->first);
    return value_is_number(operand) ? unless_failed(env, operator_unary(env, node->op, operand))
                                    : NO_VALUE;
}

// Without the body of a function, which may use names that the file assigns later.
static void link_tree(Env *env, Syntax *node) {
    for (Syntax *child = node->kind == SYNTAX_FUNCTION ? node->first->next : node->first; child;
         child = child->next)
        link_tree(env, child);
    if (node->kind == SYNTAX_LITERAL)
        node->constant = node->value;
    else if (node->kind == SYNTAX_NAME)
        node->constant = link_name(env, node->variable);
    else if (node->kind == SYNTAX_COLLECTION)
        node->constant = keep(env, link_collection(env, node));
    else if (node->kind == SYNTAX_IMPORT)
        node->constant = keep(env, link_import(env, node));
    else if (node->first && node->kind == SYNTAX_UNARY)
        node->constant = keep(env, link_unary(env, node));
    else if (node->first && node->kind == SYNTAX_CHAIN)
        node->constant = keep(env, link_chain(env, node));
    else if (node->first && node->kind == SYNTAX_ASSIGNMENT)
        link_assignment(env, node);
}

bool linking_find_constants(Context *context, const OpTable *table, const Unit *unit) {
    Env env = {NULL, context, &context->error, table};
    if (unit->has_global)
        return true;
    link_tree(&env, unit->tree);
    for (const NameScope *scope = unit->top.next; scope; scope = scope->next)
        if (scope->kind == SCOPE_FUNCTION)
            link_tree(&env, scope->node->first);
    return !context_failed(context);
}
