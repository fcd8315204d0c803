// Functions and classes that are written in the language.
#include "graph/run/recording.h"
#include "lang/definition.h"
#include "lang/machine.h"

Value function_define(Machine *machine, const Syntax *node) {
    const NameScope *scope = node->scope;
    const size_t base = machine->height, defaults = (size_t)scope->default_count;
    for (const Syntax *parameter = node->first->next; parameter; parameter = parameter->next)
        if (parameter->first && !machine_push(machine, evaluate(machine, parameter->first)))
            return NO_VALUE;
    const Value function = definition_create(machine->env->context, node);
    if (function.kind == VALUE_ABSENT)
        return function;
    Value *slots = function.record->slots;
    if (machine->frame->globals)
        slots[DEFINITION_GLOBALS] = (Value){VALUE_NAMESPACE, .record = machine->frame->globals};
    for (size_t i = 0; i < defaults; i++)
        slots[DEFINITION_SLOTS + i] = machine->stack[base + i];
    machine_capture(machine, scope, slots + DEFINITION_SLOTS + defaults);
    return function;
}

// A call's arguments, and the slots that they go to.
typedef struct {
    Env *env;
    const Syntax *function;
    const Value *given, *end;
    size_t positional;
    Value *slots;
} Binding;

#define REFUSE_CALL(binding, format, ...)                                                          \
    FAIL((binding)->env->error, ERROR_TYPE, "%.*s() " format,                                      \
         SPAN_PRINT((binding)->function->name), __VA_ARGS__)

static bool bind_keyword(const Binding *binding, Value name, Value value) {
    Env *env = binding->env;
    Value *slot = binding->slots;
    for (const Syntax *parameter = binding->function->first->next; parameter;
         parameter = parameter->next, slot++) {
        const bool gathers = parameter->role == PARAMETER_GATHERS_KEYWORDS;
        if (!gathers &&
            ((parameter->role != PARAMETER_EITHER && parameter->role != PARAMETER_KEYWORD) ||
             !span_equal(parameter->name, name.string)))
            continue;
        if (gathers ? mapping_find(env, *slot, name) != NULL : slot->kind != VALUE_ABSENT)
            return REFUSE_CALL(binding, "is given the argument '%.*s' twice",
                               SPAN_PRINT(name.string));
        if (gathers)
            return mapping_set(env, *slot, name, value);
        *slot = value;
        return true;
    }
    Suggestion nearest = {.wanted = name.string};
    for (const Syntax *parameter = binding->function->first->next; parameter;
         parameter = parameter->next)
        if (!span_equal(parameter->name, name.string))
            suggestion_offer(&nearest, parameter->name);
    return REFUSE_CALL(binding, "has no keyword parameter, so '%.*s' is not supported%s",
                       SPAN_PRINT(name.string), nearest.text);
}

static bool bind_given(const Binding *binding) {
    Env *env = binding->env;
    const size_t most = (size_t)binding->function->scope->positional_count,
                 direct = MIN(binding->positional, most);
    bool takes_all = direct == binding->positional;
    Value *slot = binding->slots;
    for (const Syntax *parameter = binding->function->first->next; parameter;
         parameter = parameter->next, slot++) {
        takes_all |= parameter->role == PARAMETER_GATHERS;
        if (slot < binding->slots + direct)
            *slot = binding->given[slot - binding->slots];
        else if (parameter->role == PARAMETER_GATHERS)
            *slot = iterator_collect(env, VALUE_TUPLE,
                                     (Value){VALUE_TUPLE, .items = binding->given + direct,
                                             .count = binding->positional - direct});
        else if (parameter->role == PARAMETER_GATHERS_KEYWORDS)
            *slot = mapping_create(env, VALUE_DICT);
    }
    if (!takes_all)
        return REFUSE_CALL(binding, "takes up to %zu positional arguments, not %zu", most,
                           binding->positional);
    for (const Value *pair = binding->given + binding->positional; pair < binding->end; pair += 2)
        if (!context_check(env->context) || !bind_keyword(binding, pair[0], pair[1]))
            return false;
    return true;
}

static bool bind_defaults(const Binding *binding, const Value *defaults) {
    Value *slot = binding->slots;
    for (const Syntax *parameter = binding->function->first->next; parameter;
         parameter = parameter->next, slot++) {
        if (slot->kind == VALUE_ABSENT && !parameter->first)
            return REFUSE_CALL(binding, "is missing the argument '%.*s'",
                               SPAN_PRINT(parameter->name));
        if (slot->kind == VALUE_ABSENT)
            *slot = *defaults;
        defaults += parameter->first != NULL;
    }
    return true;
}

// The slots take the arguments' place, so that one which is no longer read can be freed.
static bool bind(Machine *machine, const Record *function, size_t base, size_t positional) {
    const NameScope *scope = function->code;
    const size_t end = machine->height, count = (size_t)scope->slot_count;
    const bool are_in_place = !scope->gathers && end == base + positional &&
                              positional <= (size_t)scope->positional_count;
    if (!machine_reserve(machine, are_in_place ? count - positional : count))
        return false;
    Value *given = machine->stack + base;
    const Binding binding = {machine->env, scope->node,
                             given,        machine->stack + end,
                             positional,   are_in_place ? given : machine->stack + end};
    if ((!are_in_place && !bind_given(&binding)) ||
        !bind_defaults(&binding, function->slots + DEFINITION_SLOTS))
        return false;
    if (!are_in_place)
        memmove(given, binding.slots, count * sizeof(Value));
    machine->height = base + count;
    return true;
}

static Value run_body(Machine *machine, const Syntax *body) {
    Value result = NO_VALUE;
    const Flow flow = collector_tidy(machine) ? execute_block(machine, body, &result) : FLOW_FAILED;
    result = flow == FLOW_RETURN ? result : flow == FLOW_FAILED ? NO_VALUE : value_none();
    const bool is_timed = machine->is_timed && !machine->frame->is_library;
    return !is_timed || (machine_push(machine, result) &&
                         collector_compute_unread(machine, NO_VALUE, true))
               ? result
               : NO_VALUE;
}

Value function_call(Machine *machine, Value function, size_t base, size_t positional) {
    Env *env = machine->env;
    const Value *kept = function.record->slots;
    const NameScope *scope = function.record->code;
    if (!bind(machine, function.record, base, positional) ||
        (scope->has_boxes &&
         !machine_box(machine, scope, base, kept + DEFINITION_SLOTS + scope->default_count)))
        return NO_VALUE;

    Frame frame = {scope, kept[DEFINITION_GLOBALS].record, base};
    const bool guessed = env->guessed;
    const Site site = env->graph->site;
    machine_enter(machine, &frame);
    machine->calls += !frame.is_library;
    const Value result =
        machine->calls <= PROGRAM_MAX_CALLS
            ? run_body(machine, scope->node->first)
            : FAIL_VALUE(env->error, ERROR_RECURSION,
                         "the program's calls are nested more than %d deep", PROGRAM_MAX_CALLS);
    machine->calls -= !frame.is_library;
    machine_leave(machine);
    env->guessed |= guessed;
    env->graph->site = site;
    return result;
}

static Value gather_members(Machine *machine, const NameScope *scope) {
    Env *env = machine->env;
    const Value members = mapping_create(env, VALUE_DICT);
    bool ok = members.cell && mapping_set(env, members, value_string(span_of("__doc__")),
                                          definition_find_help(scope->node->first));
    for (const Variable *variable = scope->first; ok && variable; variable = variable->next) {
        const Value member = *machine_variable(machine, variable);
        ok = variable_is_captured(variable) || member.kind == VALUE_ABSENT ||
             mapping_set(env, members, value_string(variable->name), member);
    }
    return ok ? members : NO_VALUE;
}

Value class_define(Machine *machine, const Syntax *node) {
    Env *env = machine->env;
    const NameScope *scope = node->scope;
    const size_t first = machine->height;
    const Syntax *rest;
    recording_abandon(env->graph); // its members could keep traced numbers
    const Value bases = evaluate_items(machine, node->first->next, &rest)
                            ? machine_collect(machine, VALUE_TUPLE, first)
                            : NO_VALUE;
    if (!machine_push(machine, bases))
        return NO_VALUE;
    Frame frame = {scope, machine->frame->globals, machine->height};
    if (!machine_reserve(machine, (size_t)scope->slot_count) ||
        !machine_box(machine, scope, frame.base, NULL))
        return NO_VALUE;
    machine_enter(machine, &frame);
    const Value members = execute_block(machine, node->first, &(Value){0}) == FLOW_NEXT
                              ? gather_members(machine, scope)
                              : NO_VALUE;
    const Value class =
        members.cell ? class_create(env, node->name, bases, members, frame.is_library) : NO_VALUE;
    *machine_variable(machine, scope->first) = class; // __class__, for super()
    machine_leave(machine);
    return class;
}
