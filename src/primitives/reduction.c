// Sums, extremes and statistics over axes. They accumulate in 64 bits whatever their dtype, and
// round once.
#include "array/promotion.h"
#include "runtime/convert.h"
#include "runtime/formula.h"
#include "runtime/masks.h"

typedef struct {
    Graph *graph;
    Node *a;
    AxisSet axes;
    int64_t count; // of the elements in each result
    bool keep_axes;
} Reduction;

static bool read_arguments(Call *call, Value keepdims, Reduction *reduction) {
    Env *env = call->env;
    *reduction = (Reduction){call->graph, value_to_node(env, call->args[0], DTYPE_NONE)};
    if (!reduction->a || !argument_flag(env, keepdims, &reduction->keep_axes))
        return false;
    const Shape *shape = reduction->a->shape;
    const Value axis = call->args[1];
    const bool nominal = call->op->rule != RULE_MEAN && value_is_nominal_axis(axis, shape);
    if (!nominal && !argument_axes(env, axis, shape, &reduction->axes))
        return false;
    reduction->count = shape_count(shape, reduction->axes);
    return true;
}

// `values` has the shape of the reduction's array. `if_empty` is the result of no elements.
static Node *reduce(const Reduction *reduction, Reducer reducer, Node *values, double if_empty) {
    Graph *graph = reduction->graph;
    Node *mask = NULL, *whole = reducer == REDUCER_sum && reduction->axes == 1
                                    ? mask_expand(graph, values, &mask)
                                    : NULL;
    if (whole)
        return graph_reduce(graph, reducer, WHERE(mask, whole, NUMBER(whole, 0)),
                            shape_all_axes(mask->shape));
    if (!values || reduction->count > 0)
        return graph_reduce(graph, reducer, values, reduction->axes);
    const Shape shape = shape_reduce(values->shape, reduction->axes, false);
    return graph_broadcast(
        graph, graph_number(graph, reducer_result(reducer, values->dtype), if_empty), &shape);
}

static Value finish(const Reduction *reduction, Node *result, DType dtype) {
    const Shape shape = shape_reduce(reduction->a->shape, reduction->axes, reduction->keep_axes);
    Graph *graph = reduction->graph;
    return value_array(graph_reshape(graph, CAST(result, dtype), &shape));
}

static Node *at_least_float32(Graph *graph, Node *a) {
    return a && a->dtype == DTYPE_FLOAT16 ? CAST(a, DTYPE_FLOAT32) : a;
}

// The integers that `values` widens to float64, if int64 holds their sum whatever they are. That is
// exact, and cheaper.
static Node *narrow_integers(const Reduction *reduction, const Node *values) {
    if (values->kind != NODE_CAST || values->buffer || values->dtype != DTYPE_FLOAT64)
        return NULL;
    Node *source = values->operands[0];
    const size_t size = dtype_size(source->dtype);
    return !dtype_is_inexact(source->dtype) && size < sizeof(int64_t) &&
                   reduction->count <= INT64_MAX >> 8 * size
               ? source
               : NULL;
}

// In uint64, float64 or complex128.
static Node *wide_sum(const Reduction *reduction, Node *values) {
    Graph *graph = reduction->graph;
    if (!values)
        return NULL;
    if (dtype_is_complex(values->dtype))
        return BINARY(join, wide_sum(reduction, UNARY(real, values)),
                      wide_sum(reduction, UNARY(imag, values)));
    Node *integers = narrow_integers(reduction, values);
    if (integers)
        return CAST(CAST(wide_sum(reduction, integers), DTYPE_INT64), DTYPE_FLOAT64);
    values = dtype_is_inexact(values->dtype) ? at_least_float32(graph, values)
                                             : CAST(values, DTYPE_UINT64);
    return reduce(reduction, REDUCER_sum, values, 0);
}

// `code` is the reducer.
static Value build_total(Call *call) {
    enum { DTYPE = 2, OUT, KEEPDIMS, INITIAL };
    Graph *graph = call->graph;
    Reduction reduction;
    if (!read_arguments(call, call->args[KEEPDIMS], &reduction))
        return NO_VALUE;
    DType dtype = promote_for_sum(reduction.a->dtype);
    if (!argument_dtype(call->env, call->args[DTYPE], &dtype))
        return NO_VALUE;
    const bool adds = call->op->code == REDUCER_sum;
    const DType wide = dtype_is_inexact(dtype) ? promote(dtype, DTYPE_FLOAT64) : DTYPE_UINT64;
    Node *values = CAST(reduction.a, dtype);
    Node *total = adds ? wide_sum(&reduction, values)
                       : reduce(&reduction, REDUCER_prod, CAST(values, wide), 1);
    if (value_is_given(call->args[INITIAL])) {
        const Value initial = value_to_number(call->env, call->args[INITIAL]);
        total = graph_binary(graph, adds ? SCALAR_add : SCALAR_multiply, total,
                             CAST(value_to_node(call->env, initial, dtype), wide));
    }
    return finish(&reduction, total, dtype);
}

static Value build_mean(Call *call) {
    enum { DTYPE = 2, OUT, KEEPDIMS };
    Graph *graph = call->graph;
    Reduction reduction;
    if (!read_arguments(call, call->args[KEEPDIMS], &reduction))
        return NO_VALUE;
    DType dtype = dtype_is_inexact(reduction.a->dtype) ? reduction.a->dtype : DTYPE_FLOAT64;
    if (!argument_dtype(call->env, call->args[DTYPE], &dtype))
        return NO_VALUE;
    Node *total = wide_sum(&reduction, CAST(reduction.a, dtype));
    if (!dtype_is_inexact(dtype))
        total = CAST(CAST(total, dtype), DTYPE_FLOAT64);
    Node *count = graph_number(graph, DTYPE_FLOAT64, (double)reduction.count);
    Node *mean = DIVIDE(real_part(graph, total), count);
    if (dtype_is_complex(dtype))
        mean = BINARY(join, mean, DIVIDE(imaginary_part(graph, total), count));
    return finish(&reduction, mean, dtype);
}

static Node *spread(const Reduction *reduction, Node *values) {
    Graph *graph = reduction->graph;
    if (!values)
        return NULL;
    if (dtype_is_complex(values->dtype))
        return ADD(spread(reduction, UNARY(real, values)), spread(reduction, UNARY(imag, values)));
    return reduce(reduction, REDUCER_spread, at_least_float32(graph, values), 0);
}

// `code` tells whether to take the square root.
static Value build_variance(Call *call) {
    enum { DTYPE = 2, OUT, DDOF, KEEPDIMS, CORRECTION };
    Env *env = call->env;
    Graph *graph = call->graph;
    Reduction reduction;
    double ddof = 0;
    if (!read_arguments(call, call->args[KEEPDIMS], &reduction) ||
        !argument_real(env, call->args[DDOF], &ddof))
        return NO_VALUE;
    if (ddof != 0 && value_is_given(call->args[CORRECTION]))
        return FAIL_VALUE(env->error, ERROR_VALUE, "give ddof or correction, not both");
    const DType working = dtype_is_inexact(reduction.a->dtype) ? reduction.a->dtype : DTYPE_FLOAT64;
    DType dtype = dtype_part(working);
    if (!argument_real(env, call->args[CORRECTION], &ddof) ||
        !argument_dtype(env, call->args[DTYPE], &dtype))
        return NO_VALUE;
    if (!dtype_is_inexact(dtype))
        return FAIL_VALUE(env->error, ERROR_TYPE, "dtype must be floating or complex, not %s",
                          dtype_name(dtype));
    Node *squares = spread(&reduction, CAST(reduction.a, working));
    const double freedom = MAX((double)reduction.count - ddof, 0);
    // One element's spread is 0 or NaN, so it needs no division, which a GPU does slowly for those.
    Node *variance =
        reduction.count == 1
            ? MULTIPLY(squares, graph_number(graph, DTYPE_FLOAT64, freedom > 0 ? 1 : NAN))
            : DIVIDE(squares, graph_number(graph, DTYPE_FLOAT64, freedom));
    return finish(&reduction, call->op->code ? UNARY(sqrt, variance) : variance, dtype);
}

static Node *extreme(const Reduction *reduction, Reducer reducer, Error *error) {
    if (reduction->count == 0) {
        error_set(error, ERROR_VALUE,
                  "the reduced axes of shape %s have no elements, so there is none to choose",
                  shape_text(reduction->a->shape).text);
        return NULL;
    }
    return reduce(reduction, reducer, at_least_float32(reduction->graph, reduction->a), 0);
}

// `code` is the reducer.
static Value build_extreme(Call *call) {
    enum { OUT = 2, KEEPDIMS, INITIAL };
    Env *env = call->env;
    Graph *graph = call->graph;
    Reduction reduction;
    if (!read_arguments(call, call->args[KEEPDIMS], &reduction))
        return NO_VALUE;
    const DType dtype = reduction.a->dtype;
    if (!value_is_given(call->args[INITIAL]))
        return finish(&reduction, extreme(&reduction, call->op->code, env->error), dtype);
    Node *initial = value_to_node(env, value_to_number(env, call->args[INITIAL]), dtype);
    const Shape shape = shape_reduce(reduction.a->shape, reduction.axes, false);
    Node *found = reduction.count > 0 ? CAST(extreme(&reduction, call->op->code, env->error), dtype)
                                      : graph_broadcast(graph, initial, &shape);
    const ScalarOp choose = call->op->code == REDUCER_min ? SCALAR_minimum : SCALAR_maximum;
    return finish(&reduction, graph_binary(graph, choose, initial, found), dtype);
}

// `code` is the reducer.
static Value build_position(Call *call) {
    Reduction reduction;
    if (!read_arguments(call, call->args[3], &reduction))
        return NO_VALUE;
    return finish(&reduction, extreme(&reduction, call->op->code, call->env->error), DTYPE_INT64);
}

// `code` is the reducer.
static Value build_truth(Call *call) {
    Graph *graph = call->graph;
    Reduction reduction;
    if (!read_arguments(call, call->args[3], &reduction))
        return NO_VALUE;
    const Reducer reducer = call->op->code;
    Node *truth =
        reduce(&reduction, reducer, CAST(reduction.a, DTYPE_BOOL), reducer == REDUCER_min);
    return finish(&reduction, truth, DTYPE_BOOL);
}

// masking.h applies `where`, and no builder sees it.
#define OF_TOTAL "a, axis=None, dtype=None, out=None, keepdims=False, initial=None, where=True"
#define OF_MEAN "a, axis=None, dtype=None, out=None, keepdims=False, *, where=True"
#define OF_VARIANCE                                                                                \
    "a, axis=None, dtype=None, out=None, ddof=0, keepdims=False, *, correction=None, where=True"
#define OF_EXTREME "a, axis=None, out=None, keepdims=False, initial=None, where=True"
#define OF_TRUTH "a, axis=None, out=None, keepdims=False, *, where=True"
#define PLAIN "a, axis=None, out=None, keepdims=False"

const Op ops_reduction[] = {
    {"sum ndarray.sum", OF_TOTAL, RULE_SUM, "The sum over axes.", build_total, REDUCER_sum,
     OP_KEEPS_ORDER | OP_ANY_EXTENTS},
    {"prod ndarray.prod", OF_TOTAL, RULE_SUM, "The product over axes.", build_total, REDUCER_prod,
     OP_KEEPS_ORDER | OP_ANY_EXTENTS},
    {"mean ndarray.mean", OF_MEAN, RULE_MEAN, "The mean over axes.", build_mean, 0, OP_KEEPS_ORDER},
    {"var ndarray.var", OF_VARIANCE, RULE_MEAN, "The variance over axes, in one pass.",
     build_variance, 0, OP_KEEPS_ORDER},
    {"std ndarray.std", OF_VARIANCE, RULE_MEAN, "The standard deviation over axes, in one pass.",
     build_variance, 1, OP_KEEPS_ORDER},
    {"min amin ndarray.min", OF_EXTREME, RULE_SAME, "The smallest over axes; NaN wins.",
     build_extreme, REDUCER_min, OP_KEEPS_ORDER | OP_ANY_EXTENTS},
    {"max amax ndarray.max", OF_EXTREME, RULE_SAME, "The largest over axes; NaN wins.",
     build_extreme, REDUCER_max, OP_KEEPS_ORDER | OP_ANY_EXTENTS},
    {"argmin ndarray.argmin", PLAIN, RULE_OTHER,
     "The index of the first smallest; over several axes, counted through them in order.",
     build_position, REDUCER_argmin, OP_ANY_EXTENTS},
    {"argmax ndarray.argmax", PLAIN, RULE_OTHER,
     "The index of the first largest; over several axes, counted through them in order.",
     build_position, REDUCER_argmax, OP_ANY_EXTENTS},
    {"any ndarray.any", OF_TRUTH, RULE_OTHER, "Whether any is true.", build_truth, REDUCER_max,
     OP_KEEPS_ORDER | OP_ANY_EXTENTS},
    {"all ndarray.all", OF_TRUTH, RULE_OTHER, "Whether all are true.", build_truth, REDUCER_min,
     OP_KEEPS_ORDER | OP_ANY_EXTENTS},
    {NULL},
};
