// What a recorded iteration does with the Python numbers that vary: the loop's own variable, and
// those that one iteration leaves to the next.
//
// Such a number is *traced*: it carries the place of the step that gave it. `evaluate` never lets
// one out without pinning it, so only code that asks for traced numbers has to know of them. The
// steps make a small program, which a replay runs ahead for each iteration. It yields the kernels'
// parameters, and ends the replay where a branch or an index would go another way.
#ifndef ARRAYD_LANG_LOOPS_TRACER_H
#define ARRAYD_LANG_LOOPS_TRACER_H

#include "graph/run/recording.h"
#include "runtime/operator.h"

enum { TRACER_MAX_STEPS = 512, TRACER_MAX_CARRIED = 16, TRACER_MAX_OPERANDS = 4 };

typedef enum {
    STEP_CONSTANT,
    STEP_COUNTER, // the loop's variable
    STEP_CARRIED, // the variable with the number `op`
    STEP_UNARY,   // Operator `op`
    STEP_BINARY,
    STEP_CALL, // of the first operand
    // The rest give nothing. The first three check that the operand is as recorded.
    STEP_TRUTH,
    STEP_EQUAL,
    STEP_INDEX,     // it goes on by the same `change` in each iteration
    STEP_PARAMETER, // of dtype `op`
    STEP_DRAW,      // a parameter too: a key, whose count of calls goes on by `change`
} StepKind;

typedef struct {
    uint8_t kind, op, count;
    bool is_straight; // it changes by a fixed amount, since it follows from the counter so
    int16_t operands[TRACER_MAX_OPERANDS];
    Value value; // as recorded, and then as last computed
    Integer change;
} TraceStep;

typedef struct Tracer {
    uint64_t first_trace; // those below it are of earlier iterations, and mean nothing
    int step_count, parameter_count, carried_count;
    int16_t results[TRACER_MAX_CARRIED]; // the step that each carried variable ends with
    TraceStep steps[TRACER_MAX_STEPS];
} Tracer;

// These take and give numbers that may be traced, and do the plain thing while no loop is recorded.
// `tracer` is then not looked at.

// Starts the steps of an iteration.
void tracer_begin(Tracer *tracer);

// Traces the counter, or the next carried variable.
Value tracer_add_input(Env *env, Tracer *tracer, StepKind kind, Value number);

// Ends them. `carried` has what those variables hold now.
void tracer_end(Env *env, Tracer *tracer, const Value *carried);

// Whether the number was traced in this iteration.
static inline bool tracer_follows(const Env *env, const Tracer *tracer, Value value) {
    return value_is_traced(value) && env->graph->recording && value.trace >= tracer->first_trace;
}

// These give the number without its trace, and limit what it may be in a replay.
Value tracer_pin(Env *env, Tracer *tracer, Value value);
Value tracer_use_truth(Env *env, Tracer *tracer, Value value);
Value tracer_use_index(Env *env, Tracer *tracer, Value value);

// Notes that `result` came from these operands, which were given without their traces.
Value tracer_add_operation(Env *env, Tracer *tracer, StepKind kind, unsigned op,
                           const Value *operands, size_t count, Value result);

int tracer_add_parameter(Env *env, Tracer *tracer, Value number, DType dtype);

int tracer_add_draw(Env *env, Tracer *tracer, uint64_t seed, uint64_t calls_before,
                    uint64_t draws_before);

// After a builder was given these operands with their traces: pins those that it did not make
// parameters. `first` is the count of steps before it ran.
void tracer_pin_unused(Env *env, Tracer *tracer, int first, const Value *operands, size_t count);

// Whether all iterations pass the checks, and none has parameters or carried variables.
bool tracer_is_idle(const Tracer *tracer);

// Runs the steps for the iteration that comes `distance` after the recorded one. It replaces
// `carried` and fills `parameters`. False if that iteration would go another way.
bool tracer_run(Env *env, Tracer *tracer, Integer counter, int64_t distance, Value *carried,
                Scalar *parameters);

#endif
