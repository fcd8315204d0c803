// Functions that find the bin or interval of each value.
#include "array/promotion.h"
#include "ops/arrays.h"
#include "ops/formula.h"
#include "ops/table.h"

// Many values for few bins go to several copies of the bins in turn, so that fewer of them meet.
enum { MOST_COPIES = 256, COPIED_BINS = 1 << 16, VALUES_PER_COPY = 1 << 10 };

// The sums of `weights`, or the counts if they are NULL, at one axis of positions below `bins`.
static Node *add_up(Graph *graph, Node *positions, Node *weights, Integer bins) {
    Shape table = {2, 0, {1, 0}};
    if (!positions || !arrays_resize(graph, &table, 1, bins, &table))
        return NULL;
    int64_t copies = 1;
    while (copies < MOST_COPIES && 2 * copies * bins <= COPIED_BINS &&
           2 * copies * VALUES_PER_COPY <= positions->shape->size)
        copies *= 2;
    arrays_resize(graph, &table, 0, copies, &table);
    if (copies > 1)
        positions =
            ADD(positions, MULTIPLY(AND(graph_index(graph, positions->shape), INTEGER(copies - 1)),
                                    INTEGER(bins)));
    Node *values =
        weights ? CAST(weights, dtype_is_inexact(weights->dtype) ? DTYPE_FLOAT64 : DTYPE_INT64)
                : INTEGER(1);
    if (!positions || !values)
        return NULL;
    Node *sums = graph_update(graph, graph_constant(graph, values->dtype, (Scalar){0}, &table),
                              &(Region){*positions->shape, {0}, positions}, values, COMBINE_ADD);
    if (copies == 1)
        return arrays_flatten(graph, sums);
    return CAST(graph_reduce(graph, REDUCER_sum,
                             values->dtype == DTYPE_INT64 ? CAST(sums, DTYPE_UINT64) : sums, 1),
                values->dtype);
}

// NULL without an error if there are none.
static Node *read_weights(Env *env, Value given, const Node *a) {
    Node *weights = value_is_given(given) ? value_to_node(env, given, DTYPE_NONE) : NULL;
    if (weights && !shape_equal(weights->shape, a->shape))
        error_set(env->error, ERROR_VALUE, "the weights have shape %s, and the values %s",
                  shape_text(weights->shape).text, shape_text(a->shape).text);
    if (weights)
        check_casting(env, weights->dtype, DTYPE_FLOAT64, span_of("safe"));
    return arrays_flatten(env->graph, weights);
}

static Node *read_line(Env *env, Value given, const char *name, DType dtype) {
    Node *a = value_to_node(env, given, dtype);
    if (!a || a->shape->axes == 1)
        return a;
    error_set(env->error, ERROR_VALUE, "%s must have one axis, not shape %s", name,
              shape_text(a->shape).text);
    return NULL;
}

static Value find_extreme(Env *env, const char *name, Node *a) {
    const Value extreme = value_array(arrays_reduce(env, name, a, NO_VALUE, false));
    return extreme.kind == VALUE_ABSENT ? extreme : value_to_number(env, extreme);
}

static Value build_bincount(Call *call) {
    Env *env = call->env;
    Graph *graph = call->graph;
    int64_t least = 0;
    Node *a = read_line(env, call->args[0], "x", DTYPE_NONE);
    if (!a || !argument_int64(env, call->args[2], &least) ||
        (a->shape->size > 0 && !check_casting(env, a->dtype, DTYPE_INT64, span_of("same_kind"))))
        return NO_VALUE;
    Node *weights = CAST(read_weights(env, call->args[1], a), DTYPE_FLOAT64);
    // As unsigned, a negative value is the largest.
    const Integer bins =
        a->shape->size ? find_extreme(env, "max", CAST(a, DTYPE_UINT64)).integer + 1 : 0;
    if (bins > INT64_MAX || least < 0)
        return FAIL_VALUE(env->error, ERROR_VALUE, "neither a value nor minlength may be negative");
    return value_array(add_up(graph, CAST(a, DTYPE_INT64), weights, MAX(bins, least)));
}

// Whether no element is below the one before it, or with `falls` above it.
static bool is_monotonic(Env *env, Node *a, bool falls) {
    Graph *graph = env->graph;
    const int64_t count = MAX(a->shape->size - 1, 0);
    Node *breaks = LESS(arrays_slice(graph, a, 0, !falls, count, 1),
                        arrays_slice(graph, a, 0, falls, count, 1));
    return env->dry_run || !find_extreme(env, "any", breaks).integer;
}

static Node *find_even_edges(Env *env, Node *a, int64_t bins, Value range) {
    Graph *graph = env->graph;
    const DType dtype = dtype_is_inexact(a->dtype) ? a->dtype : DTYPE_FLOAT64;
    const bool guessed = env->guessed, is_given = value_is_given(range);
    double ends[] = {0, 1};
    Node *given = is_given ? read_line(env, range, "range", DTYPE_FLOAT64) : NULL;
    if (given && given->shape->size != 2)
        error_set(env->error, ERROR_VALUE, "range must be two numbers");
    for (int i = 0; i < 2 && (is_given || a->shape->size > 0) && !error_failed(env->error); i++)
        argument_real(env,
                      is_given ? value_array(arrays_slice(graph, given, 0, i, 1, 1))
                               : find_extreme(env, i ? "max" : "min", a),
                      &ends[i]);
    if (bins < 1 || !(ends[0] <= ends[1]) || isinf(ends[0]) || isinf(ends[1]))
        error_set(env->error, ERROR_VALUE, "%s bins cannot span the range from %g to %g",
                  integer_text(bins).text, ends[0], ends[1]);
    if (error_failed(env->error))
        return NULL;
    env->guessed = guessed; // the range decides no shape
    const double margin = ends[0] == ends[1] ? 0.5 : 0;
    const DType working = is_given ? DTYPE_FLOAT64 : dtype;
    const Value arguments[] = {value_array(graph_number(graph, working, ends[0] - margin)),
                               value_array(graph_number(graph, working, ends[1] + margin)),
                               value_integer((Integer)bins + 1)};
    return error_failed(env->error)
               ? NULL
               : CAST(op_call_named(env, "linspace", arguments, 3).node, dtype);
}

static Node *find_edges(Env *env, Node *a, Value bins, Value range) {
    int64_t count = 10;
    if (bins.kind == VALUE_STRING)
        error_set(env->error, ERROR_VALUE,
                  "bins='%.*s' is not supported; give their number or edges",
                  SPAN_PRINT(bins.string));
    if (!a || !check_casting(env, a->dtype, DTYPE_FLOAT64, span_of("safe")))
        return NULL;
    if (!value_is_sequence(bins) && (bins.kind != VALUE_ARRAY || bins.node->shape->axes == 0))
        return argument_int64(env, bins, &count) ? find_even_edges(env, a, count, range) : NULL;
    Node *edges = read_line(env, bins, "bins", DTYPE_NONE);
    if (edges && (edges->shape->size == 0 || !is_monotonic(env, edges, false)))
        error_set(env->error, ERROR_VALUE, "the bins' edges must increase");
    return error_failed(env->error) ? NULL : edges;
}

static Value build_histogram(Call *call) {
    enum { A, BINS, RANGE, DENSITY, WEIGHTS };
    Env *env = call->env;
    Graph *graph = call->graph;
    bool density = false;
    Node *a = value_to_node(env, call->args[A], DTYPE_NONE),
         *edges = find_edges(env, a, call->args[BINS], call->args[RANGE]);
    if (!edges || !argument_flag(env, call->args[DENSITY], &density))
        return NO_VALUE;
    Node *weights = read_weights(env, call->args[WEIGHTS], a);
    const int64_t bins = edges->shape->size - 1;
    const DType common = promote(a->dtype, edges->dtype);
    Node *lower = arrays_slice(graph, edges, 0, 0, bins, 1),
         *values = CAST(arrays_flatten(graph, a), common);
    // A further bin, the first, takes what lies outside.
    Node *inside =
        BINARY(less_equal, values, CAST(arrays_slice(graph, edges, 0, bins, 1, 1), common));
    Node *places = WHERE(inside, arrays_search(graph, lower, values, true), INTEGER(0));
    Node *sums = arrays_slice(graph, add_up(graph, places, weights, bins + 1), 0, 1, bins, 1);
    if (density) {
        Node *widths =
            CAST(SUBTRACT(arrays_slice(graph, edges, 0, 1, bins, 1), lower), DTYPE_FLOAT64);
        sums = CAST(sums, DTYPE_FLOAT64);
        sums = DIVIDE(DIVIDE(sums, widths), arrays_reduce(env, "sum", sums, NO_VALUE, false));
    } else if (weights) {
        sums = CAST(sums, weights->dtype);
    }
    return value_pair(env->context, value_array(sums), value_array(edges));
}

static Value build_digitize(Call *call) {
    Env *env = call->env;
    Graph *graph = call->graph;
    bool right = false;
    Node *x = value_to_node(env, call->args[0], DTYPE_NONE),
         *edges = read_line(env, call->args[1], "bins", DTYPE_NONE);
    if (!x || !edges || !argument_flag(env, call->args[2], &right) ||
        !check_casting(env, x->dtype, DTYPE_FLOAT64, span_of("safe")))
        return NO_VALUE;
    if (is_monotonic(env, edges, false))
        return value_array(arrays_search(graph, edges, x, !right));
    if (!is_monotonic(env, edges, true))
        return FAIL_VALUE(env->error, ERROR_VALUE, "the bins' edges must increase or decrease");
    const int64_t count = edges->shape->size;
    return value_array(SUBTRACT(
        INTEGER(count),
        arrays_search(graph, arrays_slice(graph, edges, 0, count - 1, count, -1), x, !right)));
}

// Of float64. As in NumPy, an infinite slope is tried from the other end.
static Node *interpolate(Graph *graph, Node *x, Node *xp, Node *fp, Node *below, Node *above) {
    Node *x0 = arrays_pick(graph, xp, below), *x1 = arrays_pick(graph, xp, above);
    Node *y0 = arrays_pick(graph, fp, below), *y1 = arrays_pick(graph, fp, above);
    Node *slope = DIVIDE(SUBTRACT(y1, y0), SUBTRACT(x1, x0));
    Node *y = ADD(MULTIPLY(slope, SUBTRACT(x, x0)), y0);
    y = WHERE(UNARY(is_nan, y), ADD(MULTIPLY(slope, SUBTRACT(x, x1)), y1), y);
    Node *is_level =
        OR(OR(EQUAL(below, above), EQUAL(x, x0)), AND(UNARY(is_nan, y), EQUAL(y0, y1)));
    return WHERE(UNARY(is_nan, x), x, WHERE(is_level, y0, y));
}

static Value build_interp(Call *call) {
    enum { X, XP, FP, LEFT, RIGHT };
    Env *env = call->env;
    Graph *graph = call->graph;
    Node *x = value_to_node(env, call->args[X], DTYPE_FLOAT64),
         *xp = read_line(env, call->args[XP], "xp", DTYPE_FLOAT64);
    Node *fp = read_line(env, call->args[FP], "fp", DTYPE_NONE);
    if (!x || !xp || !fp)
        return NO_VALUE;
    const int64_t count = xp->shape->size;
    if (count == 0 || fp->shape->size != count)
        return FAIL_VALUE(env->error, ERROR_VALUE,
                          "xp and fp must have one length, above 0, not shapes %s and %s",
                          shape_text(xp->shape).text, shape_text(fp->shape).text);
    const DType dtype = promote(fp->dtype, DTYPE_FLOAT64);
    Node *passed = arrays_search(graph, xp, x, true);
    Node *below = BINARY(maximum, SUBTRACT(passed, INTEGER(1)), INTEGER(0)),
         *above = BINARY(minimum, passed, INTEGER(count - 1));
    fp = CAST(fp, dtype);
    Node *y = interpolate(graph, x, xp, real_part(graph, fp), below, above);
    if (dtype_is_complex(dtype))
        y = BINARY(join, y, interpolate(graph, x, xp, imaginary_part(graph, fp), below, above));
    if (value_is_given(call->args[LEFT]))
        y = WHERE(LESS(x, arrays_pick(graph, xp, INTEGER(0))),
                  value_to_node(env, call->args[LEFT], dtype), y);
    if (value_is_given(call->args[RIGHT]))
        y = WHERE(LESS(arrays_pick(graph, xp, INTEGER(count - 1)), x),
                  value_to_node(env, call->args[RIGHT], dtype), y);
    return value_array(y);
}

const Op ops_binning[] = {
    {"bincount", "x, /, weights=None, minlength=0", RULE_OTHER,
     "How often each integer from 0 occurs.", build_bincount},
    {"histogram", "a, bins=10, range=None, density=None, weights=None", RULE_OTHER,
     "The counts in bins, and the bins' edges.", build_histogram},
    {"digitize", "x, bins, right=False", RULE_OTHER, "The bin of each value.", build_digitize},
    {"interp", "x, xp, fp, left=None, right=None", RULE_OTHER,
     "Linear interpolation between points with increasing xp.", build_interp},
    {NULL},
};
