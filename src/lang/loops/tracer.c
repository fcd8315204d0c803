#include "lang/loops/tracer.h"

#include "runtime/convert.h"
#include "runtime/draw_key.h"

static Value strip(Value value) {
    if (value_is_number(value))
        value.trace = 0;
    return value;
}

// Returns its place. A step that was an index in the iteration before tells how much that changes.
static int add_step(Env *env, Tracer *tracer, TraceStep step) {
    Graph *graph = env->graph;
    if (tracer->step_count == TRACER_MAX_STEPS)
        recording_abandon(graph);
    if (!graph->recording)
        return 0;
    TraceStep *place = &tracer->steps[tracer->step_count];
    step.value = strip(step.value);
    if (step.kind == STEP_INDEX || step.kind == STEP_DRAW)
        step.change =
            (Integer)((UnsignedInteger)step.value.integer - (UnsignedInteger)place->value.integer);
    *place = step;
    recording_note_fixed(graph, step.kind | step.op << 8 | (int)step.value.kind << 16);
    for (int i = 0; i < step.count; i++)
        recording_note_fixed(graph, step.operands[i]);
    if (step.kind == STEP_CONSTANT || step.kind == STEP_EQUAL || step.kind == STEP_TRUTH)
        words_push_bytes(graph->recording->memory, &graph->recording->outlines[0].structure,
                         &step.value.integer, sizeof(Integer));
    return tracer->step_count++;
}

static Value add_value(Env *env, Tracer *tracer, TraceStep step) {
    step.value.trace = tracer->first_trace + (uint64_t)add_step(env, tracer, step);
    return step.value;
}

static int16_t step_of(Env *env, Tracer *tracer, Value value) {
    return (int16_t)(tracer_follows(env, tracer, value)
                         ? (int)(value.trace - tracer->first_trace)
                         : add_step(env, tracer, (TraceStep){STEP_CONSTANT, .value = value}));
}

void tracer_begin(Tracer *tracer) {
    tracer->first_trace += TRACER_MAX_STEPS;
    tracer->step_count = tracer->parameter_count = tracer->carried_count = 0;
}

Value tracer_add_input(Env *env, Tracer *tracer, StepKind kind, Value number) {
    const int op = kind == STEP_CARRIED ? tracer->carried_count++ : 0;
    return add_value(
        env, tracer,
        (TraceStep){(uint8_t)kind, (uint8_t)op, 0, kind == STEP_COUNTER, .value = number});
}

void tracer_end(Env *env, Tracer *tracer, const Value *carried) {
    for (int i = 0; i < tracer->carried_count; i++)
        recording_note_fixed(env->graph, tracer->results[i] = step_of(env, tracer, carried[i]));
}

static Value add_check(Env *env, Tracer *tracer, StepKind kind, Value value, Value expected) {
    if (tracer_follows(env, tracer, value))
        add_step(env, tracer,
                 (TraceStep){(uint8_t)kind, 0, 1, false, {step_of(env, tracer, value)}, expected});
    return strip(value);
}

Value tracer_pin(Env *env, Tracer *tracer, Value value) {
    if (tracer_follows(env, tracer, value) &&
        tracer->steps[step_of(env, tracer, value)].is_straight)
        recording_abandon(env->graph);
    return add_check(env, tracer, STEP_EQUAL, value, value);
}

static bool is_true(Value number) {
    return value_is_whole(number) ? number.integer != 0
                                  : number.number.re != 0 || number.number.im != 0;
}

Value tracer_use_truth(Env *env, Tracer *tracer, Value value) {
    return add_check(env, tracer, STEP_TRUTH, value, value_bool(is_true(value)));
}

Value tracer_use_index(Env *env, Tracer *tracer, Value value) {
    return value.kind == VALUE_INTEGER ? add_check(env, tracer, STEP_INDEX, value, value)
                                       : tracer_pin(env, tracer, value);
}

static bool stays_straight(const Tracer *tracer, const TraceStep *step) {
    int constants = 0;
    for (int i = 0; i < step->count; i++) {
        const TraceStep *operand = &tracer->steps[step->operands[i]];
        constants += operand->kind == STEP_CONSTANT;
        if (!operand->is_straight && operand->kind != STEP_CONSTANT)
            return false;
    }
    return step->kind != STEP_CALL && step->value.kind == VALUE_INTEGER &&
           (step->op == OPERATOR_ADD || step->op == OPERATOR_SUBTRACT ||
            step->op == OPERATOR_NEGATIVE || (step->op == OPERATOR_MULTIPLY && constants == 1));
}

Value tracer_add_operation(Env *env, Tracer *tracer, StepKind kind, unsigned op,
                           const Value *operands, size_t count, Value result) {
    TraceStep step = {(uint8_t)kind, (uint8_t)op, (uint8_t)count, .value = result};
    bool varies = false;
    for (size_t i = 0; i < count; i++) {
        varies |= tracer_follows(env, tracer, operands[i]);
        if (!value_is_number(result))
            tracer_pin(env, tracer, operands[i]);
    }
    if (!varies || !value_is_number(result))
        return result;
    for (size_t i = 0; i < count; i++)
        step.operands[i] = step_of(env, tracer, operands[i]);
    step.is_straight = stays_straight(tracer, &step);
    return add_value(env, tracer, step);
}

int tracer_add_parameter(Env *env, Tracer *tracer, Value number, DType dtype) {
    if (!tracer_follows(env, tracer, number))
        return NO_PARAMETER;
    add_step(env, tracer,
             (TraceStep){STEP_PARAMETER, (uint8_t)dtype, 1, false, {step_of(env, tracer, number)}});
    return tracer->parameter_count++;
}

int tracer_add_draw(Env *env, Tracer *tracer, uint64_t seed, uint64_t calls_before,
                    uint64_t draws_before) {
    const int16_t first = step_of(env, tracer, value_integer(seed)),
                  second = step_of(env, tracer, value_integer(draws_before));
    add_step(env, tracer,
             (TraceStep){STEP_DRAW, 0, 2, false, {first, second}, value_integer(calls_before)});
    return tracer->parameter_count++;
}

void tracer_pin_unused(Env *env, Tracer *tracer, int first, const Value *operands, size_t count) {
    int traced = 0;
    for (size_t i = 0; i < count; i++)
        traced += tracer_follows(env, tracer, operands[i]);
    for (int i = first; traced > 0 && i < tracer->step_count; i++)
        traced -= tracer->steps[i].kind == STEP_PARAMETER;
    for (size_t i = 0; traced > 0 && i < count; i++)
        tracer_pin(env, tracer, operands[i]);
}

bool tracer_is_idle(const Tracer *tracer) {
    for (const TraceStep *step = tracer->steps; step < tracer->steps + tracer->step_count; step++)
        if (step->kind != STEP_CONSTANT &&
            !(step->kind == STEP_INDEX ? &tracer->steps[step->operands[0]] : step)->is_straight)
            return false;
    return true;
}

static Value compute(Env *env, const Tracer *tracer, const TraceStep *step) {
    Value operands[TRACER_MAX_OPERANDS] = {{VALUE_ABSENT}};
    for (int i = 0; i < step->count; i++)
        operands[i] = tracer->steps[step->operands[i]].value;
    const size_t given = step->count - 1U;
    return step->kind == STEP_UNARY ? operator_unary(env, step->op, operands[0])
           : step->kind == STEP_BINARY
               ? operator_binary(env, step->op, operands[0], operands[1])
               : env->interpreter->call(env, operands[0],
                                        &(Arguments){operands + 1, NULL, given, given});
}

static bool holds(const TraceStep *step, const Value *operand, int64_t distance) {
    Integer moved;
    if (step->kind == STEP_INDEX)
        return !__builtin_mul_overflow(step->change, distance, &moved) &&
               !__builtin_add_overflow(moved, step->value.integer, &moved) &&
               operand->integer == moved;
    return step->kind == STEP_TRUTH ? is_true(*operand) == step->value.integer
                                    : operand->integer == step->value.integer;
}

// An error is left for the interpreter to meet in its own time.
bool tracer_run(Env *env, Tracer *tracer, Integer counter, int64_t distance, Value *carried,
                Scalar *parameters) {
    bool ok = true;
    for (TraceStep *step = tracer->steps; ok && step < tracer->steps + tracer->step_count; step++) {
        const Value *operand = &tracer->steps[step->operands[0]].value;
        if (step->kind == STEP_COUNTER) {
            step->value.integer = counter;
        } else if (step->kind == STEP_CARRIED) {
            step->value = carried[step->op];
        } else if (step->kind == STEP_PARAMETER) {
            *parameters = (Scalar){0};
            ok = value_write_element(env, *operand, step->op, parameters++);
        } else if (step->kind == STEP_DRAW) {
            const uint64_t calls = (uint64_t)(step->value.integer + step->change * distance);
            *parameters++ = (Scalar){.as_u64 = draw_key_within(
                                         draw_key_of_call((uint64_t)operand->integer, calls),
                                         (uint64_t)tracer->steps[step->operands[1]].value.integer)};
        } else if (step->kind >= STEP_TRUTH) {
            ok = holds(step, operand, distance);
        } else if (step->kind != STEP_CONSTANT) {
            const Value value = compute(env, tracer, step);
            if ((ok = value.kind == step->value.kind))
                step->value = value;
        }
    }
    for (int i = 0; ok && i < tracer->carried_count; i++)
        carried[i] = tracer->steps[tracer->results[i]].value;
    if (error_is_catchable(env->error->kind))
        env_clear_error(env);
    return ok;
}
