// Linear systems, inverses, least squares and ranks.
#include "array/promotion.h"
#include "ops/compose.h"
#include "ops/factor.h"

#include <float.h>

static double epsilon_of(DType dtype) {
    return dtype_part(dtype) == DTYPE_FLOAT32 ? FLT_EPSILON : DBL_EPSILON;
}

// Both in the dtype that they are solved in.
static bool read_system(Call *call, Node **a, Node **b) {
    Env *env = call->env;
    if (!(*a = matrix_inexact(env, *a)) ||
        !(*b = matrix_inexact(env, value_to_node(env, call->args[1], DTYPE_NONE))))
        return false;
    const DType dtype = promote((*a)->dtype, (*b)->dtype);
    return (*a = graph_cast(call->graph, *a, dtype)) && (*b = graph_cast(call->graph, *b, dtype));
}

static Node *solve(Env *env, Node *a, Node *b) {
    Graph *graph = env->graph;
    if (!a || !b)
        return NULL;
    const int axes = b->shape->axes;
    if (axes == 0 || along_extent(b, axes == 1 ? -1 : -2) != along_extent(a, -1)) {
        error_set(env->error, ERROR_VALUE,
                  "a has shape %s, so b must be one vector or matrices with as many rows, not "
                  "shape %s",
                  shape_text(a->shape).text, shape_text(b->shape).text);
        return NULL;
    }
    Node *sides = axes == 1 ? along_insert(graph, b, -1) : b;
    Node *batch = matrix_zeros(graph, a, a->dtype, 2, 1, 1);
    Shape shape;
    if (!sides || !batch || !shape_broadcast(batch->shape, sides->shape, &shape, env->error))
        return NULL;
    Node *x = factor_solve(env, a, graph_broadcast(graph, sides, &shape));
    return axes == 1 ? along_pick(graph, x, -1, 0) : x;
}

static Node *invert(Env *env, Node *a) {
    a = matrix_inexact(env, a);
    return factor_solve(env, a, matrix_identity(env->graph, a));
}

static Value build_solve(Call *call) {
    Node *a = matrix_argument(call->env, call->args[0], true), *b;
    return read_system(call, &a, &b) ? value_array(solve(call->env, a, b)) : NO_VALUE;
}

static Value build_inv(Call *call) {
    return value_array(invert(call->env, matrix_argument(call->env, call->args[0], true)));
}

// The square matrix whose rows are the first `count` axes.
static Node *unfold(Env *env, Node *a, int count) {
    const AxisSet rows = ((AxisSet)1 << count) - 1;
    const int64_t extents[] = {shape_count(a->shape, rows), shape_count(a->shape, ~rows)};
    if (extents[0] == extents[1])
        return node_reshape(env->graph, a, 2, extents);
    error_set(env->error, ERROR_LINALG,
              "the first %d axes of shape %s must hold as many elements as the others", count,
              shape_text(a->shape).text);
    return NULL;
}

static Value build_tensorsolve(Call *call) {
    Env *env = call->env;
    Node *a = value_to_node(env, call->args[0], DTYPE_NONE), *b;
    Integers moved = {0};
    AxisSet set;
    if (!read_system(call, &a, &b) ||
        (value_is_given(call->args[2]) &&
         !value_to_axis_list(env, call->args[2], a->shape->axes, &moved, &set)) ||
        !(a = along_move_last(call->graph, a, moved.values, moved.count)))
        return NO_VALUE;
    const int count = MIN(b->shape->axes, a->shape->axes);
    Node *x = solve(env, unfold(env, a, count), arrays_flatten(call->graph, b));
    return value_array(
        node_reshape(call->graph, x, a->shape->axes - count, a->shape->extents + count));
}

static Value build_tensorinv(Call *call) {
    Env *env = call->env;
    Node *a = value_to_node(env, call->args[0], DTYPE_NONE);
    int64_t given = 2, extents[SHAPE_MAX_AXES];
    if (!a || !argument_int64(env, call->args[1], &given))
        return NO_VALUE;
    if (given < 1)
        return FAIL_VALUE(env->error, ERROR_VALUE, "ind must be positive, not %s",
                          integer_text(given).text);
    const int axes = a->shape->axes, count = (int)MIN(given, axes);
    for (int axis = 0; axis < axes; axis++)
        extents[axis] = a->shape->extents[(axis + count) % axes];
    return value_array(
        node_reshape(call->graph, invert(env, unfold(env, a, count)), axes, extents));
}

static Value build_matrix_power(Call *call) {
    Env *env = call->env;
    Node *a = matrix_argument(env, call->args[0], true), *power = NULL;
    Integer exponent;
    if (!a || !value_to_integer(env, call->args[1], &exponent))
        return NO_VALUE;
    if (exponent == 0)
        return value_array(matrix_identity(call->graph, a));
    // NumPy gives the argument itself.
    call->flags |= exponent == 1 ? OP_VIEW : 0;
    if (exponent < 0)
        a = invert(env, a);
    UnsignedInteger bits = exponent < 0 ? -(UnsignedInteger)exponent : (UnsignedInteger)exponent;
    for (; bits; bits >>= 1) {
        if (bits & 1)
            power = power ? matrix_multiply(env, power, a) : a;
        if (bits > 1)
            a = matrix_multiply(env, a, a);
    }
    return value_array(power);
}

// Which singular values lie above a tolerance for each matrix, perhaps relative to the largest.
static Node *above(Graph *graph, Node *s, Node *tolerance, bool relative) {
    if (!s)
        return NULL;
    s = CAST(s, DTYPE_FLOAT64);
    tolerance = along_insert(graph, tolerance, -1);
    if (relative && s)
        tolerance = MULTIPLY(tolerance, along_slice(graph, s, -1, 0, MIN(1, along_extent(s, -1))));
    return LESS(tolerance, s);
}

// V / S, with zeros for the values that are not kept.
static Node *inverse_factor(Graph *graph, const Svd *svd, Node *kept) {
    if (!kept)
        return NULL;
    Node *reciprocals = WHERE(kept, DIVIDE(NUMBER(svd->s, 1), svd->s), NUMBER(svd->s, 0));
    return node_scale(graph, matrix_adjoint(graph, svd->vh), along_insert(graph, reciprocals, -2));
}

enum { TOLERANCE = 1, HERMITIAN, RTOL };

// The matrices of pinv or matrix_rank, and the tolerance if one is given.
static Node *read_tolerant(Call *call, Node **tolerance) {
    Env *env = call->env;
    const Value given = call->args[value_is_given(call->args[RTOL]) ? RTOL : TOLERANCE];
    bool hermitian = false;
    if (value_is_given(call->args[TOLERANCE]) && value_is_given(call->args[RTOL])) {
        error_set(env->error, ERROR_VALUE, "give rtol or the other tolerance, not both");
        return NULL;
    }
    if (!argument_flag(env, call->args[HERMITIAN], &hermitian))
        return NULL;
    *tolerance = value_is_given(given) ? value_to_node(env, given, DTYPE_FLOAT64) : NULL;
    Node *a = matrix_inexact(env, matrix_argument(env, call->args[0], hermitian));
    return hermitian ? factor_hermitian(call->graph, a) : a;
}

static double rounding_tolerance(const Node *a) {
    return (double)MAX(along_extent(a, -2), along_extent(a, -1)) * epsilon_of(a->dtype);
}

// pinv and lstsq work in float64, as NumPy's do: their default cut-offs lie below float32's noise.
static Value build_pinv(Call *call) {
    Graph *graph = call->graph;
    Node *tolerance, *a = read_tolerant(call, &tolerance);
    if (!a)
        return NO_VALUE;
    // Only an explicit rtol=None asks for the Array API's default.
    if (!tolerance)
        tolerance =
            graph_number(graph, DTYPE_FLOAT64,
                         call->args[RTOL].kind == VALUE_NONE ? rounding_tolerance(a) : 1e-15);
    const Svd svd = factor_svd(call->env, node_widen(graph, a), SVD_REDUCED);
    Node *left = inverse_factor(graph, &svd, above(graph, svd.s, tolerance, true));
    return value_array(
        CAST(matrix_multiply(call->env, left, matrix_adjoint(graph, svd.u)), a->dtype));
}

static Value build_matrix_rank(Call *call) {
    Env *env = call->env;
    Graph *graph = call->graph;
    Node *tolerance, *a = value_to_node(env, call->args[0], DTYPE_NONE);
    if (a && a->shape->axes < 2)
        return value_array(CAST(NP("any", value_array(a)).node, DTYPE_INT64));
    if (!a || !(a = read_tolerant(call, &tolerance)))
        return NO_VALUE;
    if (!tolerance)
        tolerance = graph_number(graph, DTYPE_FLOAT64, rounding_tolerance(a));
    Node *kept = above(graph, factor_svd(env, a, SVD_VALUES).s, tolerance,
                       !value_is_given(call->args[TOLERANCE]));
    return value_array(along_reduce(env, "count_nonzero", kept, -1));
}

static Value build_lstsq(Call *call) {
    Env *env = call->env;
    Graph *graph = call->graph;
    Node *a = value_to_node(env, call->args[0], DTYPE_NONE), *b;
    if (!read_system(call, &a, &b))
        return NO_VALUE;
    const int axes = b->shape->axes;
    if (a->shape->axes != 2 || axes < 1 || axes > 2 || along_extent(a, 0) != along_extent(b, 0))
        return FAIL_VALUE(env->error, ERROR_LINALG,
                          "one matrix is needed, and a vector or matrix with as many rows, not "
                          "shapes %s and %s",
                          shape_text(a->shape).text, shape_text(b->shape).text);
    const DType dtype = a->dtype, real = dtype_part(dtype);
    const int64_t m = along_extent(a, 0), n = along_extent(a, 1);
    double rcond = (double)MAX(m, n) * DBL_EPSILON;
    if (!argument_real(env, call->args[2], &rcond))
        return NO_VALUE;
    // LAPACK's rule, on which rcond=-1 relies.
    rcond = rcond > 0 && rcond < 1 ? rcond : DBL_EPSILON / 2;

    a = node_widen(graph, a);
    b = node_widen(graph, axes == 1 ? along_insert(graph, b, 1) : b);
    const Svd svd = factor_svd(env, a, SVD_REDUCED);
    Node *kept = above(graph, svd.s, graph_number(graph, DTYPE_FLOAT64, rcond), true);
    Node *x = matrix_multiply(env, inverse_factor(graph, &svd, kept),
                              matrix_multiply(env, matrix_adjoint(graph, svd.u), b));
    Node *rank = CAST(along_reduce(env, "count_nonzero", kept, 0), DTYPE_INT32);
    Integer found = -1;
    if (!x || !rank || (m > n && !value_to_integer(env, value_array(rank), &found)))
        return NO_VALUE;
    Node *residuals = node_count(graph, 0);
    if (found == n)
        residuals = along_reduce(
            env, "sum", node_squared_magnitude(graph, SUBTRACT(b, matrix_multiply(env, a, x))), 0);
    Node *parts[] = {CAST(axes == 1 ? along_pick(graph, x, 1, 0) : x, dtype), CAST(residuals, real),
                     rank, CAST(svd.s, real)};
    return factor_result(env->context, NULL, parts, COUNT_OF(parts));
}

const Op ops_solvers[] = {
    {"linalg.solve", "a, b", RULE_OTHER, "The x for which a @ x is b.", build_solve},
    {"linalg.inv", "a", RULE_MEAN, "The inverse.", build_inv},
    {"linalg.lstsq", "a, b, rcond=None", RULE_OTHER,
     "The least-squares solution, its residuals, and a's rank and singular values.", build_lstsq},
    {"linalg.pinv", "a, rcond=None, hermitian=False, *, rtol=None", RULE_MEAN,
     "The pseudo-inverse.", build_pinv},
    {"linalg.matrix_rank", "A, tol=None, hermitian=False, *, rtol=None", RULE_OTHER,
     "How many singular values lie above the tolerance.", build_matrix_rank},
    {"linalg.matrix_power", "a, n", RULE_OTHER, "An integer power, by repeated squaring.",
     build_matrix_power},
    {"linalg.tensorsolve", "a, b, axes=None", RULE_OTHER, "The x for which tensordot(a, x) is b.",
     build_tensorsolve},
    {"linalg.tensorinv", "a, ind=2", RULE_MEAN, "The inverse for tensordot over ind axes.",
     build_tensorinv},
    {NULL},
};
