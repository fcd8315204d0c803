// What a name means: a variable, an input, a stored array, or else Python's or NumPy's own.
#include "lang/machine.h"

#include <stdio.h>

static Value refuse_name(Machine *machine, const Variable *variable, bool is_called) {
    Env *env = machine->env;
    const Span name = variable->name;
    if (variable->origin->is_assigned && *machine_astray(machine))
        return FAIL_VALUE(env->error, ERROR_VALUE, "'%.*s' may have no value here",
                          SPAN_PRINT(name));
    if (!variable_is_top(variable))
        return FAIL_VALUE(env->error, variable_is_captured(variable) ? ERROR_NAME : ERROR_UNBOUND,
                          "the function reads '%.*s' before it assigns it", SPAN_PRINT(name));
    Suggestion nearest = {.wanted = name};
    for (const NameScope *scope = machine->frame->scope; scope; scope = scope->parent)
        for (const Variable *other = scope->first; other; other = other->next)
            if (!span_equal(other->name, name) &&
                (other->is_assigned || other->given || scope->parent))
                suggestion_offer(&nearest, other->name);
    if (!is_called)
        program_suggest(machine->program, &nearest);
    op_suggest(env->table, span_of(""), &nearest);
    op_suggest(env->table, span_of("builtins."), &nearest);
    const bool is_module = op_find_value(env->table, span_of("import."), name).kind != VALUE_ABSENT;
    return FAIL_VALUE(env->error, ERROR_NAME, "name '%.*s' is not defined%s", SPAN_PRINT(name),
                      is_module ? "; import it first" : nearest.text);
}

static Value find_built_in(const Machine *machine, const Variable *variable) {
    const Variable *origin = variable->origin;
    return variable_is_top(origin) && !origin->is_assigned
               ? origin->built_in
               : unit_find_built_in(origin->scope->unit, machine->env->table, origin->name);
}

// Whether `link` makes the name of an input or stored array part of a name such as math.pi or
// add.at.
static bool is_qualified(const Machine *machine, const Variable *variable, const Syntax *link) {
    const Variable *origin = variable->origin;
    if (origin->built_in.kind != VALUE_MODULE && origin->built_in.kind != VALUE_FUNCTION)
        return false;
    const Value built_in = origin->built_in;
    char prefix[64];
    snprintf(prefix, sizeof prefix, "%.*s.", SPAN_PRINT(origin->name));
    return op_find_value(machine->env->table,
                         built_in.kind == VALUE_MODULE ? built_in.string : span_of(prefix),
                         link->name)
               .kind != VALUE_ABSENT;
}

// For a variable that has no value, or one that cannot be called.
static Value look_further(Machine *machine, const Variable *variable, const Value *value,
                          bool is_called) {
    Env *env = machine->env;
    const bool is_set = value->kind != VALUE_ABSENT;
    const Value built_in =
        is_called || variable_is_top(variable) ? find_built_in(machine, variable) : NO_VALUE;
    const Op *namesake = is_called && built_in.kind == VALUE_MODULE
                             ? op_find(env->table, span_of(""), variable->name)
                             : NULL;
    if (namesake)
        return (Value){VALUE_FUNCTION, .op = namesake};
    if (built_in.kind == VALUE_FUNCTION || built_in.kind == VALUE_DTYPE ||
        (built_in.kind != VALUE_ABSENT && !is_set))
        return op_realise(env, built_in);
    return is_set ? *value : refuse_name(machine, variable, is_called);
}

static Value look_up(Machine *machine, const Variable *variable, const Syntax *link) {
    const bool is_called = link && link->kind == SYNTAX_CALL;
    if (machine_is_librarys(machine, variable)) {
        const Value value = module_read_variable(machine, variable);
        return value.kind != VALUE_ABSENT || error_failed(machine->env->error)
                   ? value
                   : look_further(machine, variable, &value, is_called);
    }
    Value *slot = machine_variable(machine, variable);
    if (slot->kind == VALUE_ABSENT)
        return variable->outer && !variable_is_captured(variable)
                   ? look_up(machine, variable->outer, link)
                   : look_further(machine, variable, slot, is_called);
    if (slot->is_unread)
        slot->is_unread = false;
    if (link && link->kind == SYNTAX_ATTRIBUTE && is_qualified(machine, variable, link))
        return variable->origin->built_in;
    // In a call a function comes first, so that mean(mean) works on an array called mean.
    if (is_called &&
        (slot->kind == VALUE_ARRAY || value_is_number(*slot) || value_is_collection(*slot)))
        return look_further(machine, variable, slot, true);
    return *slot;
}

Value lookup_name(Machine *machine, const Syntax *node, const Syntax *link) {
    return look_up(machine, node->variable, link);
}
