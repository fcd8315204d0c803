// The operations that may be given traced numbers; see tracer.h. They are called only if one is.
#include "lang/loops/tracer.h"
#include "lang/machine.h"

static Value without_trace(Value value) {
    value.trace = value_is_number(value) ? 0 : value.trace;
    return value;
}

static int count_steps(const Machine *machine) {
    return machine->env->graph->recording ? machine->tracer->step_count : 0;
}

Value traced_pin(Machine *machine, Value value) {
    return tracer_pin(machine->env, machine->tracer, value);
}

Value traced_truth(Machine *machine, Value value) {
    return tracer_use_truth(machine->env, machine->tracer, value);
}

Value traced_unary(Machine *machine, Operator op, Value a) {
    return tracer_add_operation(machine->env, machine->tracer, STEP_UNARY, op, &a, 1,
                                operator_unary(machine->env, op, without_trace(a)));
}

Value traced_binary(Machine *machine, BinaryOperator apply, Operator op, Value a, Value b) {
    Env *env = machine->env;
    const Value operands[] = {a, b};
    if (value_is_number(a) && value_is_number(b))
        return tracer_add_operation(env, machine->tracer, STEP_BINARY, op, operands, 2,
                                    apply(env, op, without_trace(a), without_trace(b)));
    if (a.kind != VALUE_ARRAY && b.kind != VALUE_ARRAY)
        return apply(env, op, traced_pin(machine, a), traced_pin(machine, b));
    const int first = count_steps(machine);
    const Value result = apply(env, op, a, b);
    tracer_pin_unused(env, machine->tracer, first, operands, 2);
    return without_trace(result);
}

bool traced_store(Machine *machine, Value container, Value index, Value item) {
    if (container.kind != VALUE_ARRAY)
        return operator_store(machine->env, container, index, traced_pin(machine, item));
    const int first = count_steps(machine);
    const bool ok = operator_store(machine->env, container, index, item);
    tracer_pin_unused(machine->env, machine->tracer, first, &item, 1);
    return ok;
}

// An offset into memory follows an index in steps. One into a lazy node need not, since views
// beneath it may turn it into several.
static bool is_in_memory(Value array) {
    const Node *node =
        array.kind == VALUE_ARRAY && array.cell ? node_unreshaped(array.cell->node) : NULL;
    return node && (node->kind == NODE_DATA || node->kind == NODE_CONSTANT ||
                    node->kind == NODE_UPDATE || node->kind == NODE_CALL);
}

static bool is_plain_list(const Syntax *node) {
    bool is_plain = node->kind == SYNTAX_COLLECTION &&
                    (node->collection == VALUE_TUPLE || node->collection == VALUE_SLICE);
    for (const Syntax *item = node->first; is_plain && item; item = item->next)
        is_plain = syntax_is_plain_item(item);
    return is_plain;
}

Value traced_index(Machine *machine, Value container, const Syntax *node) {
    if (!is_plain_list(node)) {
        const Value value = evaluate_traced(machine, node);
        return is_in_memory(container) ? tracer_use_index(machine->env, machine->tracer, value)
                                       : traced_pin(machine, value);
    }
    const size_t base = machine->height;
    bool ok = env_check_stack(machine->env);
    for (const Syntax *item = node->first; ok && item; item = item->next)
        ok = machine_push(machine, traced_index(machine, container, item));
    const Value index = ok ? machine_collect(machine, node->collection, base) : NO_VALUE;
    machine->height = base;
    return index;
}

// Whether it is a function of numbers alone, with no other effect if it gives a number.
static bool is_pure(Value callee) {
    const Span name = op_name(callee.op);
    return span_starts_with(name, "math.") || span_starts_with(name, "builtins.") ||
           (op_is_elementwise(callee.op) && callee.naming >= NAMING_EITHER);
}

// `given` are the callee and its arguments, which the stack has from `base` on.
static Value call_row(Machine *machine, const Value *given, size_t count, size_t base) {
    Env *env = machine->env;
    bool are_numbers = true;
    for (size_t i = 1; i < count; i++)
        are_numbers &= value_is_number(given[i]);
    const bool is_step = are_numbers && is_pure(given[0]);
    const Op *op = given[0].op;
    const bool builds = op->build && !(op->flags & OP_PYTHON);
    for (size_t i = 1; i < count && (is_step || !builds); i++)
        machine->stack[base + i - 1] =
            is_step ? without_trace(given[i]) : traced_pin(machine, given[i]);
    const int first = count_steps(machine);
    const Value result = without_trace(machine_call(machine, given[0], base, count - 1));
    if (is_step)
        return tracer_add_operation(env, machine->tracer, STEP_CALL, 0, given, count, result);
    if (builds)
        tracer_pin_unused(env, machine->tracer, first, given, count);
    return result;
}

Value traced_call(Machine *machine, Value callee, size_t base, size_t positional) {
    const NameScope *scope = callee.kind == VALUE_DEFINITION ? callee.record->code : NULL;
    if (callee.kind == VALUE_FUNCTION && !callee.self && positional < TRACER_MAX_OPERANDS &&
        machine->height == base + positional) {
        Value given[TRACER_MAX_OPERANDS] = {callee};
        memcpy(given + 1, machine->stack + base, positional * sizeof *given);
        return call_row(machine, given, positional + 1, base);
    }
    if (callee.kind == VALUE_FUNCTION && callee.op->flags & OP_TAKES_INDICES && callee.self &&
        is_in_memory(*callee.self) && !callee.self->view && !callee.self->cell->own &&
        machine->height == base + positional)
        for (size_t i = base; i < base + positional; i++)
            machine->stack[i] = tracer_use_index(machine->env, machine->tracer, machine->stack[i]);
    // A function of the program's takes them into its variables, unless it gathers them.
    if (!scope || positional + (callee.self != NULL) > (size_t)scope->positional_count)
        for (size_t i = base; i < base + positional; i++)
            machine->stack[i] = traced_pin(machine, machine->stack[i]);
    return machine_call(machine, callee, base, positional);
}

// A builder that has passed the number on to another may have looked at it too.
int traced_add_parameter(Env *env, Value number, DType dtype) {
    return env->builders > 1 ? NO_PARAMETER
                             : tracer_add_parameter(env, env->machine->tracer, number, dtype);
}

int traced_add_draw(Env *env, uint64_t seed, uint64_t calls_before, uint64_t draws_before) {
    return tracer_add_draw(env, env->machine->tracer, seed, calls_before, draws_before);
}
