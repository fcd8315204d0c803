// Medians and quantiles, from a sort of each result's elements. They interpolate in float64.
#include "array/promotion.h"
#include "ops/arrays.h"
#include "ops/formula.h"

enum { SKIPS_NAN = 1, PERCENT = 2 }; // in `code`

typedef struct {
    Graph *graph;
    Node *sorted; // a row for each result
    Node *last;   // in each row, the position of the last element that counts; 0 if none does
    Shape shape;  // of the results
} Rows;

// The element of each row at `positions`, which broadcast with the rows, as their last axis.
static Node *pick(const Rows *rows, Node *positions) {
    Graph *graph = rows->graph;
    const Shape *sorted = rows->sorted->shape;
    Node *starts =
        MULTIPLY(arrays_count_along(graph, 1, 0, sorted->extents[0]), INTEGER(sorted->extents[1]));
    return arrays_pick(graph, rows->sorted, ADD(starts, CAST(positions, DTYPE_INT64)));
}

static bool sort_rows(Call *call, Node *a, Value axis_argument, Value keepdims, Rows *rows) {
    Env *env = call->env;
    Graph *graph = call->graph;
    AxisSet axes;
    bool keep_axes = false;
    if (!a || !argument_axes(env, axis_argument, a->shape, &axes) ||
        !argument_flag(env, keepdims, &keep_axes))
        return false;
    if (dtype_is_complex(a->dtype))
        return FAIL(env->error, ERROR_TYPE, "it is not supported for %s", dtype_name(a->dtype));
    int order[SHAPE_MAX_AXES], count = 0;
    for (unsigned reduced = 0; reduced < 2; reduced++)
        for (int axis = 0; axis < a->shape->axes; axis++)
            if ((axes >> axis & 1) == reduced)
                order[count++] = axis;
    *rows = (Rows){graph, .shape = shape_reduce(a->shape, axes, keep_axes)};
    const int64_t length = shape_count(a->shape, axes);
    const Shape table = {2, rows->shape.size * MAX(length, 1), {rows->shape.size, MAX(length, 1)}};
    // No elements give what one NaN does.
    a = length == 0 ? graph_broadcast(graph, graph_number(graph, DTYPE_FLOAT64, F64_NAN), &table)
                    : graph_reshape(graph, graph_transpose(graph, a, order), &table);
    rows->sorted = graph_sort(graph, a, false);
    rows->last = INTEGER(table.extents[1] - 1);
    if (call->op->code & SKIPS_NAN)
        rows->last =
            BINARY(maximum, INTEGER(0),
                   SUBTRACT(rows->last, arrays_reduce(env, "sum", UNARY(is_nan, rows->sorted),
                                                      value_integer(1), false)));
    return !error_failed(env->error);
}

// A row that has a NaN has it last.
static Node *spread_nan(const Rows *rows, Node *values) {
    Graph *graph = rows->graph;
    if (!values || !dtype_is_inexact(rows->sorted->dtype))
        return values;
    return WHERE(UNARY(is_nan, pick(rows, rows->last)), NUMBER(values, F64_NAN), values);
}

static Value build_median(Call *call) {
    enum { A, AXIS, OUT, OVERWRITE_INPUT, KEEPDIMS };
    Graph *graph = call->graph;
    Node *a = value_to_node(call->env, call->args[A], DTYPE_NONE);
    Rows rows;
    if (!sort_rows(call, a, call->args[AXIS], call->args[KEEPDIMS], &rows))
        return NO_VALUE;
    Node *below = BINARY(right_shift, rows.last, INTEGER(1)), *above = SUBTRACT(rows.last, below);
    Node *low = CAST(pick(&rows, below), DTYPE_FLOAT64),
         *high = CAST(pick(&rows, above), DTYPE_FLOAT64);
    Node *middle = WHERE(EQUAL(below, above), low,
                         MULTIPLY(ADD(low, high), graph_number(graph, DTYPE_FLOAT64, 0.5)));
    return value_array(graph_reshape(
        graph,
        CAST(spread_nan(&rows, middle), dtype_is_inexact(a->dtype) ? a->dtype : DTYPE_FLOAT64),
        &rows.shape));
}

// As NumPy does it, from the nearer end.
static Node *interpolate(const Rows *rows, Node *place) {
    Graph *graph = rows->graph;
    Node *below = UNARY(floor, place), *one = NUMBER(place, 1), *part = SUBTRACT(place, below);
    Node *low = CAST(pick(rows, below), DTYPE_FLOAT64);
    Node *high = CAST(pick(rows, BINARY(minimum, ADD(below, one), CAST(rows->last, DTYPE_FLOAT64))),
                      DTYPE_FLOAT64);
    Node *gap = SUBTRACT(high, low);
    return WHERE(LESS(part, NUMBER(place, 0.5)), ADD(low, MULTIPLY(gap, part)),
                 SUBTRACT(high, MULTIPLY(gap, SUBTRACT(one, part))));
}

static Node *choose(const Rows *rows, Node *q, Span method) {
    Graph *graph = rows->graph;
    Node *zero = NUMBER(q, 0),
         *valid = AND(BINARY(less_equal, zero, q), BINARY(less_equal, q, NUMBER(q, 1)));
    Node *place =
        MULTIPLY(graph_check(graph, WHERE(valid, q, zero), NOT(valid), FAULT_BAD_QUANTILE),
                 CAST(rows->last, DTYPE_FLOAT64));
    if (span_is(method, "midpoint"))
        place = MULTIPLY(ADD(UNARY(floor, place), UNARY(ceil, place)), NUMBER(q, 0.5));
    if (!place || span_among(method, "linear midpoint"))
        return place ? interpolate(rows, place) : NULL;
    return pick(rows, graph_unary(graph,
                                  span_is(method, "lower")    ? SCALAR_floor
                                  : span_is(method, "higher") ? SCALAR_ceil
                                                              : SCALAR_rint,
                                  place));
}

static Value build_quantile(Call *call) {
    enum { A, Q, AXIS, OUT, OVERWRITE_INPUT, METHOD, KEEPDIMS };
    Env *env = call->env;
    Graph *graph = call->graph;
    Span method = span_of("linear");
    Node *a = value_to_node(env, call->args[A], DTYPE_NONE),
         *q = value_to_node(env, call->args[Q], DTYPE_NONE);
    Rows rows;
    if (!q ||
        !argument_choice(env, call->args[METHOD], "method", "linear lower higher nearest midpoint",
                         &method) ||
        !sort_rows(call, a, call->args[AXIS], call->args[KEEPDIMS], &rows) ||
        !check_casting(env, q->dtype, DTYPE_FLOAT64, span_of("safe")) ||
        !shape_check_axes((size_t)q->shape->axes + (size_t)rows.shape.axes, env->error))
        return NO_VALUE;
    // NumPy takes an element as it is where the quantile is the integer 0 or 1.
    if (!dtype_is_inexact(q->dtype) && !(call->op->code & PERCENT) && span_is(method, "linear"))
        method = span_of("lower");
    Shape shape = *q->shape;
    memcpy(shape.extents + shape.axes, rows.shape.extents,
           (size_t)rows.shape.axes * sizeof(int64_t));
    if (!shape_make(&shape, shape.axes + rows.shape.axes, shape.extents, env->error))
        return NO_VALUE;
    DType dtype = dtype_is_inexact(a->dtype) ? a->dtype : DTYPE_FLOAT64;
    if (!value_is_number(call->args[Q]))
        dtype = promote(dtype, dtype_is_inexact(q->dtype) ? q->dtype : DTYPE_FLOAT64);
    q = CAST(arrays_insert_axes(graph, arrays_flatten(graph, q), 2), DTYPE_FLOAT64);
    if (q && call->op->code & PERCENT)
        q = DIVIDE(q, NUMBER(q, 100));
    Node *values = q ? spread_nan(&rows, choose(&rows, q, method)) : NULL;
    call->flags |= OP_OTHER_ORDER;
    return value_array(graph_reshape(
        graph, span_among(method, "linear midpoint") ? CAST(values, dtype) : values, &shape));
}

#define MEDIAN "a, axis=None, out=None, overwrite_input=False, keepdims=False"
#define QUANTILE "a, q, axis=None, out=None, overwrite_input=False, method='linear', keepdims=False"

const Op ops_quantiles[] = {
    {"median", MEDIAN, RULE_MEAN, "The middle value over axes.", build_median},
    {"nanmedian", MEDIAN, RULE_MEAN, "As median, without NaN.", build_median, SKIPS_NAN},
    {"quantile", QUANTILE, RULE_OTHER,
     "Quantiles over axes; the methods are linear, lower, higher, nearest and midpoint.",
     build_quantile},
    {"nanquantile", QUANTILE, RULE_OTHER, "As quantile, without NaN.", build_quantile, SKIPS_NAN},
    {"percentile", QUANTILE, RULE_OTHER, "As quantile, with q from 0 to 100.", build_quantile,
     PERCENT},
    {"nanpercentile", QUANTILE, RULE_OTHER, "As percentile, without NaN.", build_quantile,
     PERCENT | SKIPS_NAN},
    {NULL},
};
