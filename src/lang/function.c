// A program's own functions.
#include "lang/machine.h"

static bool bind_keyword(Env *env, const Syntax *parameters, Value *locals, Span name,
                         Value value) {
    for (const Syntax *parameter = parameters; parameter; parameter = parameter->next, locals++) {
        if (!span_equal(parameter->name, name))
            continue;
        if (locals->kind != VALUE_ABSENT)
            return FAIL(env->error, ERROR_TYPE, "the argument '%.*s' is given twice",
                        SPAN_PRINT(name));
        *locals = value;
        return true;
    }
    return FAIL(env->error, ERROR_TYPE, "the function has no parameter '%.*s'", SPAN_PRINT(name));
}

static bool bind(Env *env, Value function, const Syntax *call, Value given, Value *locals) {
    const Syntax *parameters = function.definition->first->next->next;
    size_t positional = given.count, count = 0;
    for (const Syntax *argument = call->first; argument; argument = argument->next)
        positional -= argument->kind == SYNTAX_KEYWORD;
    for (const Syntax *parameter = parameters; parameter; parameter = parameter->next)
        count++;
    if (positional > count)
        return FAIL(env->error, ERROR_TYPE, "the function takes up to %zu arguments, not %zu",
                    count, positional);
    for (size_t i = 0; i < positional; i++)
        locals[i] = given.items[i];
    const Value *next = given.items + positional;
    for (const Syntax *argument = call->first; argument; argument = argument->next)
        if (argument->kind == SYNTAX_KEYWORD &&
            !bind_keyword(env, parameters, locals, argument->name, *next++))
            return false;

    const Value *fallback = function.self->items;
    for (const Syntax *parameter = parameters; parameter; parameter = parameter->next, locals++) {
        if (locals->kind == VALUE_ABSENT && !parameter->first)
            return FAIL(env->error, ERROR_TYPE, "the argument '%.*s' is missing",
                        SPAN_PRINT(parameter->name));
        if (locals->kind == VALUE_ABSENT)
            *locals = *fallback;
        fallback += parameter->first != NULL;
    }
    return true;
}

Value function_define(Machine *machine, const Syntax *node) {
    const size_t base = machine->height;
    for (const Syntax *parameter = node->first->next->next; parameter; parameter = parameter->next)
        if (parameter->first && !machine_push(machine, evaluate(machine, parameter->first)))
            return NO_VALUE;
    Value *defaults = context_allocate(machine->env->context, 1, sizeof *defaults);
    if (!defaults)
        return NO_VALUE;
    *defaults = machine_collect(machine, VALUE_TUPLE, base);
    return (Value){VALUE_DEFINITION, .definition = node, .self = defaults};
}

Value function_call(Machine *machine, Value function, const Syntax *call, size_t base) {
    Env *env = machine->env;
    const Syntax *definition = function.definition;
    for (const Frame *frame = machine->frame; frame; frame = frame->caller)
        if (frame->definition == definition)
            return FAIL_VALUE(env->error, ERROR_VALUE,
                              "'%.*s' calls itself, and recursion is not supported; use a loop",
                              SPAN_PRINT(definition->first->name));
    const Value given = machine_collect(machine, VALUE_TUPLE, base);
    machine->height = base;
    for (int i = 0; i < definition->local_count && machine_push(machine, (Value){VALUE_NONE}); i++)
        machine->stack[machine->height - 1] = NO_VALUE;
    if (error_failed(env->error) || !bind(env, function, call, given, machine->stack + base))
        return NO_VALUE;

    Frame frame = {machine->frame, definition, base, NULL};
    Value result;
    machine->frame = &frame;
    const Flow flow = execute_block(machine, definition->first->next, &result);
    machine->frame = frame.caller;
    return flow == FLOW_RETURN ? result : flow == FLOW_FAILED ? NO_VALUE : (Value){VALUE_NONE};
}
