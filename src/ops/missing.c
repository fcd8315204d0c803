// Reductions that take NaN for a missing value. Each puts another in its place and calls the plain
// one.
#include "array/promotion.h"
#include "ops/arrays.h"
#include "ops/formula.h"
#include "ops/table.h"

static Node *replace_nan(Graph *graph, Node *a, double number) {
    return a && dtype_is_inexact(a->dtype) ? WHERE(UNARY(is_nan, a), NUMBER(a, number), a) : a;
}

// The function whose name is this one's without "nan", of `a` and the call's other arguments.
static Value call_plain(const Call *call, Node *a) {
    Call plain = *call;
    plain.op = op_find(call->env->table, span_of(""), span_after(op_name(call->op), 3));
    plain.args[0] = value_array(a);
    return a ? plain.op->build(&plain) : NO_VALUE;
}

// `code` is the value that changes nothing.
static Value build_total(Call *call) {
    return call_plain(call,
                      replace_nan(call->graph, value_to_node(call->env, call->args[0], DTYPE_NONE),
                                  call->op->code));
}

// `code` is the reducer.
static Value build_extreme(Call *call) {
    enum { A, AXIS, OUT, KEEPDIMS, INITIAL };
    Env *env = call->env;
    Graph *graph = call->graph;
    const Reducer reducer = call->op->code;
    Node *a = value_to_node(env, call->args[A], DTYPE_NONE);
    bool keep_axes = false;
    if (!a || !argument_flag(env, call->args[KEEPDIMS], &keep_axes))
        return NO_VALUE;
    const bool seeks_least = reducer == REDUCER_min || reducer == REDUCER_argmin;
    const Value found =
        call_plain(call, replace_nan(graph, a, seeks_least ? F64_INFINITY : -F64_INFINITY));
    if (found.kind == VALUE_ABSENT || !dtype_is_inexact(a->dtype) ||
        value_is_given(call->args[INITIAL]))
        return found;
    Node *is_void = arrays_reduce(env, "all", UNARY(is_nan, a), call->args[AXIS], keep_axes);
    return value_array(reducer_takes_index(reducer)
                           ? graph_check(graph, found.node, is_void, FAULT_ALL_NAN)
                           : WHERE(is_void, NUMBER(a, F64_NAN), found.node));
}

static Node *count_present(Env *env, Node *a, Value axis, bool keep_axes) {
    Graph *graph = env->graph;
    return CAST(arrays_reduce(env, "sum", NOT(UNARY(is_nan, a)), axis, keep_axes), DTYPE_FLOAT64);
}

// In float64 or complex128.
static Node *find_mean(Env *env, Node *a, Value axis, bool keep_axes) {
    Graph *graph = env->graph;
    const DType wide = promote(a->dtype, DTYPE_FLOAT64);
    return DIVIDE(arrays_reduce(env, "sum", CAST(replace_nan(graph, a, 0), wide), axis, keep_axes),
                  CAST(count_present(env, a, axis, keep_axes), wide));
}

static Node *find_variance(Env *env, Node *a, Value axis, bool keep_axes, double ddof) {
    Graph *graph = env->graph;
    Node *distance =
        SUBTRACT(CAST(a, promote(a->dtype, DTYPE_FLOAT64)), find_mean(env, a, axis, true));
    Node *re = real_part(graph, distance), *im = imaginary_part(graph, distance),
         *zero = graph_number(graph, DTYPE_FLOAT64, 0);
    Node *squares = WHERE(UNARY(is_nan, a), zero, ADD(MULTIPLY(re, re), MULTIPLY(im, im)));
    Node *freedom =
        SUBTRACT(count_present(env, a, axis, keep_axes), graph_number(graph, DTYPE_FLOAT64, ddof));
    return WHERE(LESS(zero, freedom),
                 DIVIDE(arrays_reduce(env, "sum", squares, axis, keep_axes), freedom),
                 graph_number(graph, DTYPE_FLOAT64, F64_NAN));
}

enum { MEAN, VARIANCE, DEVIATION };

// `code` is one of the above.
static Value build_moment(Call *call) {
    enum { A, AXIS, DTYPE, OUT, DDOF };
    Env *env = call->env;
    Graph *graph = call->graph;
    const unsigned moment = call->op->code;
    Node *a = value_to_node(env, call->args[A], DTYPE_NONE);
    if (!a || !dtype_is_inexact(a->dtype))
        return call_plain(call, a);
    DType dtype = moment == MEAN ? a->dtype : dtype_part(a->dtype);
    bool keep_axes = false;
    double ddof = 0;
    if (!argument_dtype(env, call->args[DTYPE], &dtype) ||
        !argument_flag(env, call->args[DDOF + (moment != MEAN)], &keep_axes) ||
        (moment != MEAN && !argument_real(env, call->args[DDOF], &ddof)))
        return NO_VALUE;
    if (!dtype_is_inexact(dtype))
        return FAIL_VALUE(env->error, ERROR_TYPE, "dtype must be floating or complex, not %s",
                          dtype_name(dtype));
    Node *result = moment == MEAN ? find_mean(env, a, call->args[AXIS], keep_axes)
                                  : find_variance(env, a, call->args[AXIS], keep_axes, ddof);
    return value_array(CAST(moment == DEVIATION ? UNARY(sqrt, result) : result, dtype));
}

// Each has the parameters of the plain function, or the first of them.
#define TOTAL "a, axis=None, dtype=None, out=None, keepdims=False, initial=None"
#define SPREAD "a, axis=None, dtype=None, out=None, ddof=0, keepdims=False"
#define EXTREME "a, axis=None, out=None, keepdims=False, initial=None"
#define POSITION "a, axis=None, out=None, *, keepdims=False"

const Op ops_missing[] = {
    {"nansum", TOTAL, RULE_SUM, "As sum, without NaN.", build_total, 0},
    {"nanprod", TOTAL, RULE_SUM, "As prod, without NaN.", build_total, 1},
    {"nanmean", "a, axis=None, dtype=None, out=None, keepdims=False", RULE_MEAN,
     "As mean, without NaN.", build_moment, MEAN},
    {"nanvar", SPREAD, RULE_MEAN, "As var, without NaN, in two passes.", build_moment, VARIANCE},
    {"nanstd", SPREAD, RULE_MEAN, "As std, without NaN, in two passes.", build_moment, DEVIATION},
    {"nanmin", EXTREME, RULE_SAME, "As min, without NaN unless there is nothing else.",
     build_extreme, REDUCER_min},
    {"nanmax", EXTREME, RULE_SAME, "As max, without NaN unless there is nothing else.",
     build_extreme, REDUCER_max},
    {"nanargmin", POSITION, RULE_OTHER, "As argmin, without NaN.", build_extreme, REDUCER_argmin},
    {"nanargmax", POSITION, RULE_OTHER, "As argmax, without NaN.", build_extreme, REDUCER_argmax},
    {NULL},
};
