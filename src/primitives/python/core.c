// What the library needs from C beside the public functions. library/core.pyi describes it.
#include "backend/device.h"
#include "base/clock.h"
#include "graph/run/recording.h"
#include "graph/run/run.h"
#include "runtime/cell.h"
#include "runtime/convert.h"
#include "runtime/python/numerals.h"
#include "runtime/python/python.h"

#include <time.h>

static Value build_initialise(Call *call) {
    (void)call;
    return value_none();
}

static Value build_synchronize(Call *call) {
    recording_abandon(call->graph);
    return value_none_if(call->env->interpreter->synchronize(call->env));
}

static Value build_clock(Call *call) {
    bool is_calendar = false;
    struct timespec now;
    recording_abandon(call->graph);
    if (!argument_flag(call->env, call->args[0], &is_calendar))
        return NO_VALUE;
    call->env->guessed |= call->env->dry_run;
    // Other than the calendar's, it counts from the request's start and says nothing of the host.
    if (!is_calendar || !timespec_get(&now, TIME_UTC))
        return value_integer(clock_now() - call->env->context->started);
    return value_integer((Integer)now.tv_sec * SECOND + now.tv_nsec);
}

static Value build_sleep(Call *call) {
    Env *env = call->env;
    double seconds = 0;
    recording_abandon(env->graph);
    if (!argument_real(env, call->args[0], &seconds))
        return NO_VALUE;
    const int64_t end =
        clock_now() + (env->dry_run ? 0 : (int64_t)(fmax(0, fmin(seconds, 1e9)) * (double)SECOND));
    for (int64_t left;
         graph_wait(env->graph) && context_check(env->context) && (left = end - clock_now()) > 0;)
        clock_sleep(MIN(left, 10 * MILLISECOND));
    return value_none_if(!error_failed(env->error));
}

static Value build_device(Call *call) {
    Env *env = call->env;
    const Device *device = graph_device(env->graph, 0);
    recording_abandon(env->graph);
    Value *items = device ? context_reserve(env->context, 5, sizeof *items) : NULL;
    if (!items)
        return NO_VALUE;
    env->guessed |= env->dry_run;
    items[0] = string_of(span_of(device->model));
    items[1] = value_integer(device->compute_capability);
    items[2] = value_integer(env->context->memory.held);
    items[3] = value_integer(MIN(device_room(device), device_quota_room(env->context)));
    items[4] = value_integer(device->memory_limit);
    return value_collection(VALUE_TUPLE, items, 5);
}

static Value build_digits(Call *call) {
    Env *env = call->env;
    double real = 0;
    DType dtype;
    if (!argument_real(env, call->args[0], &real) ||
        !argument_float_dtype(env, call->args[1], &dtype))
        return NO_VALUE;
    const Digits shortest = digits_shortest(real, dtype);
    const Span digits = context_copy(env->context, span_of(shortest.digits));
    return digits.data
               ? value_pair(env->context, string_of(digits), value_integer(shortest.exponent))
               : NO_VALUE;
}

static Value build_elements_of(Call *call) {
    return call->args[0].kind == VALUE_ARRAY && call->args[0].node->shape->axes > 0
               ? call->args[0].cell ? call->args[0] : cell_create(call->env, call->args[0], 0)
               : value_none();
}

#define CORE(name, parameters, build) PYTHON_ROW("core." name, parameters, "", build, 0, OP_HIDDEN)

const Op ops_core[] = {
    CORE("initialise", "", build_initialise), // object.__init__
    CORE("synchronize", "", build_synchronize),
    CORE("clock", "is_calendar=False", build_clock),
    CORE("sleep", "seconds", build_sleep),
    CORE("device", "", build_device),
    CORE("digits", "x, dtype", build_digits),
    CORE("elements_of", "iterable", build_elements_of),
    {NULL},
};
