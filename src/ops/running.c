// Running totals. They accumulate in 64 bits whatever their dtype, and round each result once.
#include "array/promotion.h"
#include "ops/arrays.h"
#include "ops/formula.h"

Node *arrays_accumulate(Graph *graph, Reducer reducer, Node *a, int axis) {
    if (!a)
        return NULL;
    const DType dtype = a->dtype;
    if (reducer == REDUCER_sum && dtype_is_complex(dtype))
        return BINARY(join, arrays_accumulate(graph, reducer, UNARY(real, a), axis),
                      arrays_accumulate(graph, reducer, UNARY(imag, a), axis));
    const DType wide = !dtype_is_inexact(dtype)
                           ? DTYPE_UINT64
                           : promote(dtype, reducer == REDUCER_sum ? DTYPE_FLOAT32 : DTYPE_FLOAT64);
    return CAST(
        graph_scan(graph, reducer, CAST(a, wide), axis, dtype_is_complex(dtype) ? wide : dtype),
        dtype);
}

// Set in `code`, beside the reducer.
enum { SKIPS_NAN = 1 << 4, ARRAY_API = 1 << 5 };

static Value build_running(Call *call) {
    enum { A, AXIS, DTYPE, OUT, INCLUDE_INITIAL };
    Env *env = call->env;
    Graph *graph = call->graph;
    const Reducer reducer = call->op->code % SKIPS_NAN;
    Node *a = value_to_node(env, call->args[A], DTYPE_NONE);
    if (a && call->op->code & ARRAY_API && a->shape->axes > 1 && !value_is_given(call->args[AXIS]))
        return FAIL_VALUE(env->error, ERROR_VALUE, "an array of shape %s needs an axis",
                          shape_text(a->shape).text);
    int axis;
    bool with_initial = false;
    if (!(a = arrays_along(env, a && a->shape->axes == 0 ? arrays_flatten(graph, a) : a,
                           call->args[AXIS], &axis)))
        return NO_VALUE;
    DType dtype = promote_for_sum(a->dtype);
    if (!argument_dtype(env, call->args[DTYPE], &dtype) ||
        !argument_flag(env, call->args[INCLUDE_INITIAL], &with_initial))
        return NO_VALUE;
    if (call->op->code & SKIPS_NAN)
        a = WHERE(UNARY(is_nan, a), NUMBER(a, reducer == REDUCER_prod), a);
    Node *totals = arrays_accumulate(graph, reducer, CAST(a, dtype), axis);
    if (!totals || !with_initial)
        return value_array(totals);
    const Shape edge = shape_reduce(totals->shape, (AxisSet)1 << axis, true);
    Node *parts[] = {graph_broadcast(graph, NUMBER(totals, reducer == REDUCER_prod), &edge),
                     totals};
    return value_array(arrays_concatenate(graph, parts, 2, axis));
}

#define RUNNING "a, axis=None, dtype=None, out=None"
#define CUMULATIVE "x, /, *, axis=None, dtype=None, out=None, include_initial=False"

const Op ops_running[] = {
    {"cumsum ndarray.cumsum", RUNNING, RULE_SUM, "The running sums along an axis.", build_running,
     REDUCER_sum},
    {"cumprod ndarray.cumprod", RUNNING, RULE_SUM, "The running products along an axis.",
     build_running, REDUCER_prod},
    {"cumulative_sum", CUMULATIVE, RULE_SUM, "As cumsum, perhaps after a 0.", build_running,
     REDUCER_sum | ARRAY_API},
    {"cumulative_prod", CUMULATIVE, RULE_SUM, "As cumprod, perhaps after a 1.", build_running,
     REDUCER_prod | ARRAY_API},
    {"nancumsum", RUNNING, RULE_SUM, "As cumsum, with NaN taken as 0.", build_running,
     REDUCER_sum | SKIPS_NAN},
    {"nancumprod", RUNNING, RULE_SUM, "As cumprod, with NaN taken as 1.", build_running,
     REDUCER_prod | SKIPS_NAN},
    {NULL},
};
