#include "lang/machine.h"

bool machine_grow(Machine *machine, size_t count) {
    const size_t capacity = machine->height + MAX(count, MAX(machine->height, 48));
    Value *stack = context_reserve(machine->env->context, capacity, sizeof *stack);
    if (!stack)
        return false;
    if (machine->height > 0)
        memcpy(stack, machine->stack, machine->height * sizeof *stack);
    machine->stack = stack;
    machine->capacity = capacity;
    return true;
}

bool machine_reserve(Machine *machine, size_t count) {
    if (count > machine->capacity - machine->height && !machine_grow(machine, count))
        return false;
    for (; count > 0; count--)
        machine->stack[machine->height++] = NO_VALUE;
    return true;
}

Value machine_collect(Machine *machine, ValueKind kind, size_t base) {
    const size_t count = machine->height - base;
    Value *items = context_reserve(machine->env->context, count, sizeof *items);
    if (items && count > 0)
        memcpy(items, machine->stack + base, count * sizeof *items);
    return cell_adopt(machine->env, value_collection(kind, items, count));
}

void machine_locate(const Machine *machine, const Syntax *node) {
    Env *env = machine->env;
    const Frame *frame = machine->frame;
    if (frame->is_program) {
        error_locate(env->error, node->position.line, node->position.column);
    } else if (!frame->is_library && env->error->line == 0 && !env->failure.module.data) {
        env->failure.module = frame->scope->unit->name;
        env->failure.module_line = node->position.line;
    }
}

Value machine_conclude(Machine *machine, const Syntax *node, Value result) {
    Env *env = machine->env;
    if (!result.cell && result.kind >= VALUE_LIST && result.kind <= VALUE_SET)
        result = cell_adopt(env, result);
    if (error_failed(env->error)) {
        machine_locate(machine, node);
        return NO_VALUE;
    }
    // Writing one byte of the value stalls the copy that follows, so it is mostly left alone.
    if (env->guessed || *machine_astray(machine))
        result.guessed = true;
    env->guessed = false;
    return result;
}

void machine_capture(const Machine *machine, const NameScope *scope, Value *boxes) {
    for (const Variable *variable = scope->first; variable; variable = variable->next)
        if (variable_is_captured(variable))
            *boxes++ = *machine_slot(machine, variable->outer);
}

bool machine_box(Machine *machine, const NameScope *scope, size_t base, const Value *shared) {
    Value *slot = machine->stack + base;
    for (const Variable *variable = scope->first; variable; variable = variable->next, slot++) {
        if (variable_is_captured(variable)) {
            *slot = shared ? *shared++ : *machine_slot(machine, variable->outer);
        } else if (variable->is_boxed) {
            const Value box = value_record(machine->env->context, VALUE_BOX, 1);
            if (box.kind == VALUE_ABSENT)
                return false;
            box.record->slots[0] = *slot;
            *slot = box;
        }
    }
    return true;
}

void machine_enter(Machine *machine, Frame *frame) {
    frame->caller = machine->frame;
    frame->is_library = frame->scope->unit->source == SOURCE_LIBRARY;
    frame->is_program = frame->scope->unit->source == SOURCE_PROGRAM;
    frame->was_astray = machine->library_is_astray;
    machine->library_is_astray &= frame->caller->is_library;
    machine->frame = frame;
}

void machine_leave(Machine *machine) {
    Env *env = machine->env;
    const Frame *frame = machine->frame;
    machine->frame = frame->caller;
    if (frame->is_library && frame->caller->is_library)
        return;
    if (frame->is_library && machine->library_is_astray) {
        env->guessed = true;
        // On a placeholder for data, any error may be one that the data would not give.
        if (error_is_catchable(env->error->kind))
            env->error->kind = ERROR_VALUE;
    }
    machine->library_is_astray = frame->was_astray;
}
