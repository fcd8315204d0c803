// Norms, condition numbers and distances. Powers are taken and summed in float64, so the norm of
// float32 values overflows only if the result does.
#include "ops/factor.h"

typedef struct {
    enum { ORDER_DEFAULT, ORDER_NUMBER, ORDER_FROBENIUS, ORDER_NUCLEAR } kind;
    double p;
} Order;

static bool read_order(Env *env, Value value, Order *order) {
    *order = (Order){value_is_given(value) ? ORDER_NUMBER : ORDER_DEFAULT, 2};
    if (value.kind != VALUE_STRING)
        return argument_real(env, value, &order->p);
    order->kind = span_is(value.string, "nuc") ? ORDER_NUCLEAR : ORDER_FROBENIUS;
    return argument_choice(env, value, "ord", "fro f nuc", &(Span){0});
}

// The largest or smallest of magnitudes; the largest of none is 0.
static Node *extreme(Env *env, Node *a, AxisSet axes, bool largest) {
    const bool is_empty = a && shape_count(a->shape, axes) == 0;
    return arrays_reduce(env, !largest ? "min" : is_empty ? "sum" : "max", a, axes, false);
}

static Node *vector_norm(Env *env, Node *a, AxisSet axes, double p) {
    Graph *graph = env->graph;
    if (p == 0)
        return CAST(arrays_reduce(env, "count_nonzero", a, axes, false), DTYPE_FLOAT64);
    a = node_widen(graph, a);
    if (p == 2)
        return UNARY(sqrt,
                     arrays_reduce(env, "sum", node_squared_magnitude(graph, a), axes, false));
    a = node_magnitude(graph, a);
    if (isinf(p))
        return extreme(env, a, axes, p > 0);
    if (p == 1)
        return arrays_reduce(env, "sum", a, axes, false);
    Node *powers = BINARY(power, a, graph_number(graph, DTYPE_FLOAT64, p));
    return BINARY(power, arrays_reduce(env, "sum", powers, axes, false),
                  graph_number(graph, DTYPE_FLOAT64, 1 / p));
}

static AxisSet last_axes(const Node *a, int count) {
    return a ? (((AxisSet)1 << count) - 1) << (a->shape->axes - count) : 0;
}

// Of the last two axes.
static Node *matrix_norm(Env *env, Node *a, Order order) {
    const double size = fabs(order.p);
    if (order.kind == ORDER_DEFAULT || order.kind == ORDER_FROBENIUS)
        return vector_norm(env, a, last_axes(a, 2), 2);
    if (size != 1 && size != 2 && !isinf(size)) {
        error_set(env->error, ERROR_VALUE,
                  "ord=%g is no norm of a matrix; those are 'fro', 'nuc', and 1, 2 and inf with "
                  "either sign",
                  order.p);
        return NULL;
    }
    Node *parts =
        size == 2 ? node_widen(env->graph, factor_svd(env, matrix_inexact(env, a), SVD_VALUES).s)
                  : vector_norm(env, a, last_axes(a, 1) >> (size == 1), 1);
    return order.kind == ORDER_NUCLEAR ? along_reduce(env, "sum", parts, -1)
                                       : extreme(env, parts, last_axes(parts, 1), order.p > 0);
}

static DType norm_dtype(const Node *a) {
    return dtype_is_inexact(a->dtype) ? dtype_part(a->dtype) : DTYPE_FLOAT64;
}

typedef enum { NORM_ANY, NORM_VECTOR, NORM_MATRIX } NormForm;

static Value norm(Call *call, NormForm form, Value ord, Value axis, Value keepdims) {
    Env *env = call->env;
    Graph *graph = call->graph;
    Node *a = value_to_node(env, call->args[0], DTYPE_NONE);
    Order order;
    bool keep_axes = false;
    if (!a || !read_order(env, ord, &order) || !argument_flag(env, keepdims, &keep_axes))
        return NO_VALUE;
    Integers list = {a->shape->axes, {0, 1}};
    AxisSet axes = shape_all_axes(a->shape);
    if (value_is_given(axis) && !value_to_axis_list(env, axis, a->shape->axes, &list, &axes))
        return NO_VALUE;
    const bool of_vectors = form == NORM_VECTOR || list.count == 1 ||
                            (order.kind == ORDER_DEFAULT && !value_is_given(axis));
    if (of_vectors && order.kind > ORDER_NUMBER)
        return FAIL_VALUE(env->error, ERROR_VALUE, "ord='%.*s' is a norm of matrices, not vectors",
                          SPAN_PRINT(ord.string));
    if (!of_vectors && list.count != 2)
        return FAIL_VALUE(env->error, ERROR_VALUE,
                          "a norm is of one axis or two, not %d; vector_norm takes any number",
                          list.count);
    Node *result = of_vectors ? vector_norm(env, a, axes, order.p)
                              : matrix_norm(env, along_move_last(graph, a, list.values, 2), order);
    const Shape shape = shape_reduce(a->shape, axes, keep_axes);
    return value_array(graph_reshape(graph, CAST(result, norm_dtype(a)), &shape));
}

// `code` is the NormForm.
static Value build_norm(Call *call) {
    const Value *args = call->args, last_two[] = {value_integer(-2), value_integer(-1)};
    if (call->op->code == NORM_ANY)
        return norm(call, NORM_ANY, args[1], args[2], args[3]);
    if (call->op->code == NORM_VECTOR)
        return norm(call, NORM_VECTOR, args[3], args[1], args[2]);
    return norm(call, NORM_MATRIX, args[2], value_collection(VALUE_TUPLE, last_two, 2), args[1]);
}

static Value build_cond(Call *call) {
    Env *env = call->env;
    Graph *graph = call->graph;
    Order order;
    if (!read_order(env, call->args[1], &order))
        return NO_VALUE;
    const bool spectral = order.kind <= ORDER_NUMBER && fabs(order.p) == 2;
    Node *a = matrix_inexact(env, matrix_argument(env, call->args[0], !spectral)), *ratio,
         *infinite;
    if (!a)
        return NO_VALUE;
    if (shape_count(a->shape, last_axes(a, 2)) == 0)
        return FAIL_VALUE(env->error, ERROR_LINALG, "an empty matrix has no condition number");
    if (spectral) {
        Node *s = factor_svd(env, a, SVD_VALUES).s;
        Node *largest = along_reduce(env, "max", s, -1),
             *smallest = along_reduce(env, "min", s, -1);
        ratio = order.p > 0 ? DIVIDE(largest, smallest) : DIVIDE(smallest, largest);
        infinite = UNARY(is_nan, ratio);
    } else {
        const Lu lu = factor_lu(env, a);
        infinite = CAST(lu.status, DTYPE_BOOL);
        Node *inverse = WHERE(along_insert(graph, along_insert(graph, infinite, -1), -1),
                              NUMBER(a, 0), factor_lu_solve(env, &lu, matrix_identity(graph, a)));
        Node *size = matrix_norm(env, a, order);
        ratio = MULTIPLY(size, matrix_norm(env, inverse, order));
        infinite = AND(OR(infinite, UNARY(is_nan, ratio)), NOT(UNARY(is_nan, size)));
    }
    return value_array(
        WHERE(infinite, graph_number(graph, norm_dtype(a), INFINITY), CAST(ratio, norm_dtype(a))));
}

// Along the last axis, of points that broadcast together.
static Node *distance(Env *env, Span metric, Node *a, Node *b, double p) {
    Graph *graph = env->graph;
#define TOTAL(terms) along_reduce(env, "sum", (terms), -1)
#define CENTRED(x) SUBTRACT(x, along_insert(graph, along_reduce(env, "mean", x, -1), -1))
#define LENGTH(x) vector_norm(env, x, last_axes(x, 1), 2)
    if (span_is(metric, "correlation"))
        return distance(env, span_of("cosine"), CENTRED(a), CENTRED(b), p);
    Node *one = graph_number(graph, DTYPE_FLOAT64, 1),
         *zero = graph_number(graph, DTYPE_FLOAT64, 0);
    if (span_is(metric, "cosine")) {
        Node *cosine = DIVIDE(TOTAL(MULTIPLY(a, b)), MULTIPLY(LENGTH(a), LENGTH(b)));
        return SUBTRACT(one, BINARY(maximum, BINARY(minimum, cosine, one), UNARY(negative, one)));
    }
    if (span_is(metric, "hamming"))
        return along_reduce(env, "mean", NOT(EQUAL(a, b)), -1);
    Node *difference = SUBTRACT(a, b), *gap = UNARY(absolute, difference);
    if (span_is(metric, "sqeuclidean"))
        return TOTAL(MULTIPLY(difference, difference));
    if (span_is(metric, "braycurtis"))
        return DIVIDE(TOTAL(gap), TOTAL(UNARY(absolute, ADD(a, b))));
    if (span_is(metric, "canberra")) {
        Node *size = ADD(UNARY(absolute, a), UNARY(absolute, b));
        return TOTAL(WHERE(EQUAL(size, zero), zero, DIVIDE(gap, size)));
    }
    p = span_is(metric, "cityblock") ? 1 : span_is(metric, "chebyshev") ? INFINITY : p;
    return vector_norm(env, difference, last_axes(difference, 1), p);
}

static Value build_cdist(Call *call) {
    enum { METRIC = 2, OUT, P };
    Env *env = call->env;
    Graph *graph = call->graph;
    Node *a, *b;
    Span metric = span_of("euclidean");
    double p = 2;
    if (!matrix_operands(call, &a, &b) || !argument_real(env, call->args[P], &p) ||
        !argument_choice(env, call->args[METRIC], "metric",
                         "euclidean sqeuclidean cityblock chebyshev minkowski cosine correlation "
                         "hamming braycurtis canberra",
                         &metric))
        return NO_VALUE;
    if (value_is_given(call->args[P]) && !span_is(metric, "minkowski"))
        return FAIL_VALUE(env->error, ERROR_TYPE, "the argument 'p' is for metric='minkowski'");
    if (!(p > 0))
        return FAIL_VALUE(env->error, ERROR_VALUE, "p must be positive, not %g", p);
    if (a->shape->axes != 2 || b->shape->axes != 2 || along_extent(a, 1) != along_extent(b, 1))
        return FAIL_VALUE(env->error, ERROR_VALUE,
                          "two matrices with as many columns are needed, not shapes %s and %s",
                          shape_text(a->shape).text, shape_text(b->shape).text);
    if (dtype_is_complex(a->dtype))
        return FAIL_VALUE(env->error, ERROR_TYPE, "it is not defined for %s", dtype_name(a->dtype));
    return value_array(distance(env, metric, along_insert(graph, node_widen(graph, a), 1),
                                node_widen(graph, b), p));
}

const Op ops_norms[] = {
    {"linalg.norm", "x, ord=None, axis=None, keepdims=False", RULE_OTHER,
     "The norm of vectors along one axis, or of matrices along two.", build_norm, NORM_ANY},
    {"linalg.vector_norm", "x, /, *, axis=None, keepdims=False, ord=2", RULE_OTHER,
     "The norm of vectors along any axes.", build_norm, NORM_VECTOR},
    {"linalg.matrix_norm", "x, /, *, keepdims=False, ord='fro'", RULE_OTHER,
     "The norm of the matrices in the last two axes.", build_norm, NORM_MATRIX},
    {"linalg.cond", "x, p=None", RULE_OTHER, "The condition number; infinite if singular.",
     build_cond},
    {"spatial.distance.cdist", "XA, XB, metric='euclidean', *, out=None, p=2", RULE_OTHER,
     "The distance from each row of XA to each row of XB, in float64.", build_cdist},
    {NULL},
};
