#include "lang/machine.h"

#include "ops/cell.h"

// Above what the parser's limit on nesting allows without calls.
enum { MAX_DEPTH = 2500 };

bool machine_push(Machine *machine, Value value) {
    if (value.kind == VALUE_ABSENT)
        return false;
    if (machine->height == machine->highest) {
        Value *stack =
            context_grow(machine->env->context, machine->stack, machine->highest, sizeof *stack);
        if (!stack)
            return false;
        machine->stack = stack;
        machine->highest++;
    }
    machine->stack[machine->height++] = value;
    return true;
}

Value machine_collect(Machine *machine, ValueKind kind, size_t base) {
    const size_t count = machine->height - base;
    Value *items = context_allocate(machine->env->context, count, sizeof *items);
    if (items && count > 0)
        memcpy(items, machine->stack + base, count * sizeof *items);
    return cell_adopt(machine->env, value_collection(kind, items, count));
}

bool machine_enter(Machine *machine) {
    if (++machine->depth > MAX_DEPTH)
        error_set(machine->env->error, ERROR_TOO_LARGE,
                  "the program's calls are nested too deeply");
    return !error_failed(machine->env->error);
}

Value *machine_variable(Machine *machine, Variable *variable) {
    return variable->is_local ? &machine->stack[machine->frame->base + (size_t)variable->slot]
                              : &variable->value;
}

Value machine_conclude(Machine *machine, const Syntax *node, Value result) {
    Env *env = machine->env;
    result = cell_adopt(env, result);
    if (error_failed(env->error)) {
        error_locate(env->error, node->position.line, node->position.column);
        return NO_VALUE;
    }
    // Writing one byte of the value stalls the copy that follows, so it is mostly left alone.
    if (env->guessed || machine->is_astray)
        result.guessed = true;
    env->guessed = false;
    return result;
}

Value interpreter_run(Variables *variables, const Syntax *tree) {
    Env *env = variables->env;
    Frame frame = {0};
    Machine machine = {env, variables, &frame};
    if (variables->collects)
        context_allow_sweeps(env->context);
    Value result = NO_VALUE;
    if (tree->kind == SYNTAX_BLOCK)
        execute_block(&machine, tree, &result);
    else
        result = evaluate(&machine, tree);
    env->guessed |= machine.is_astray;
    return error_failed(env->error) ? NO_VALUE : cell_read_within(env, result, CELL_ANY_DEPTH);
}
