// Arrays whose elements repeat or move round, and the triangles and diagonals of matrices.
#include "ops/arrays.h"
#include "ops/formula.h"
#include "ops/index.h"
#include "ops/table.h"

// Repeats `a` along an axis: each element `times` if `singly`, and else the whole.
static Node *repeat_along(Graph *graph, Node *a, int axis, int64_t times, bool singly) {
    Shape spread, shape;
    Node *opened = times == 1 ? a : arrays_insert_axes(graph, a, (AxisSet)1 << (axis + singly));
    if (!opened || times == 1)
        return opened;
    if (!arrays_resize(graph, opened->shape, axis + singly, times, &spread) ||
        !arrays_resize(graph, a->shape, axis, (Integer)a->shape->extents[axis] * times, &shape))
        return NULL;
    return graph_reshape(graph, graph_broadcast(graph, opened, &spread), &shape);
}

static Value build_tile(Call *call) {
    Integers times;
    Node *a = value_to_node(call->env, call->args[0], DTYPE_NONE);
    if (!a || !value_to_integers(call->env, call->args[1], &times))
        return NO_VALUE;
    a = arrays_insert_axes(call->graph, a,
                           ((AxisSet)1 << MAX(times.count - a->shape->axes, 0)) - 1);
    for (int i = 0; a && i < times.count; i++)
        a = repeat_along(call->graph, a, a->shape->axes - times.count + i, times.values[i], false);
    return value_array(a);
}

static Value build_repeat(Call *call) {
    Env *env = call->env;
    Graph *graph = call->graph;
    int axis;
    int64_t least = 0, total = 0;
    Node *a =
        arrays_along(env, value_to_node(env, call->args[0], DTYPE_NONE), call->args[2], &axis);
    Node *times = value_to_node(env, call->args[1],
                                call->args[1].kind == VALUE_ARRAY ? DTYPE_NONE : DTYPE_INT64);
    if (!a || !times || !check_casting(env, times->dtype, DTYPE_INT64, span_of("safe")) ||
        !(times = CAST(times, DTYPE_INT64)))
        return NO_VALUE;
    if (times->shape->axes > 1 ||
        (times->shape->size != 1 && times->shape->size != a->shape->extents[axis]))
        return FAIL_VALUE(env->error, ERROR_VALUE,
                          "repeats of shape %s do not match axis %d of shape %s",
                          shape_text(times->shape).text, axis, shape_text(a->shape).text);
    if (times->shape->size == 1)
        return value_array(
            argument_int64(env, value_array(graph_reshape(graph, times, &shape_scalar)), &total)
                ? repeat_along(graph, a, axis, total, true)
                : NULL);
    // In float64 the total cannot wrap, and it is exact for any array that can exist.
    double sum = 0;
    if (times->shape->size > 0 &&
        (!argument_int64(env, value_array(arrays_reduce(env, "min", times, EVERY_AXIS, false)),
                         &least) ||
         !argument_real(
             env,
             value_array(arrays_reduce(env, "sum", CAST(times, DTYPE_FLOAT64), EVERY_AXIS, false)),
             &sum)))
        return NO_VALUE;
    if (least < 0 || sum >= 0x1p53)
        return FAIL_VALUE(env->error, ERROR_VALUE,
                          "repeats must not be negative, and must sum to less than 2**53");
    Node *ends = arrays_accumulate(graph, REDUCER_sum, times, 0);
    return value_array(index_take(
        env, a, arrays_search(graph, ends, arrays_count_along(graph, 1, 0, (int64_t)sum), true),
        axis));
}

static Value build_roll(Call *call) {
    Env *env = call->env;
    Graph *graph = call->graph;
    Integers shifts, axes = {1, {0}};
    Node *given = value_to_node(env, call->args[0], DTYPE_NONE);
    Node *a = value_is_given(call->args[2]) ? given : arrays_flatten(graph, given);
    if (!a || !value_to_integers(env, call->args[1], &shifts) ||
        (value_is_given(call->args[2]) && !value_to_integers(env, call->args[2], &axes)))
        return NO_VALUE;
    if (shifts.count != axes.count && shifts.count != 1 && axes.count != 1)
        return FAIL_VALUE(env->error, ERROR_VALUE, "there are %d shifts for %d axes", shifts.count,
                          axes.count);
    for (int i = 0, axis; a && i < (shifts.count == 1 ? axes.count : shifts.count); i++) {
        if (!axis_normalize(env, axes.values[i % axes.count], a->shape->axes, &axis))
            return NO_VALUE;
        const int64_t extent = a->shape->extents[axis];
        const int64_t moved =
            extent ? (shifts.values[i % shifts.count] % extent + extent) % extent : 0;
        Node *parts[] = {arrays_slice(graph, a, axis, extent - moved, moved, 1),
                         arrays_slice(graph, a, axis, 0, extent - moved, 1)};
        a = arrays_concatenate(graph, parts, 2, axis);
    }
    return value_array(graph_reshape(graph, a, given->shape));
}

static Value build_meshgrid(Call *call) {
    enum { ARRAYS, COPY, SPARSE, INDEXING };
    Env *env = call->env;
    const Value given = call->args[ARRAYS];
    Span indexing = span_of("xy");
    bool sparse = false, copies = true;
    if (argument_flag(env, call->args[COPY], &copies) && !copies)
        return FAIL_VALUE(
            env->error, ERROR_VALUE,
            "copy=False is not supported; a grid takes no memory until it is written");
    if (!argument_flag(env, call->args[SPARSE], &sparse) ||
        !shape_check_axes(given.count, env->error) ||
        !argument_choice(env, call->args[INDEXING], "indexing", "xy ij", &indexing))
        return NO_VALUE;
    Value *items = context_allocate(env->context, given.count, sizeof *items);
    for (size_t i = 0; items && i < given.count; i++) {
        const size_t axis = span_is(indexing, "xy") && given.count > 1 && i < 2 ? 1 - i : i;
        Node *line = arrays_flatten(call->graph, value_to_node(env, given.items[i], DTYPE_NONE));
        items[i] = value_array(arrays_insert_axes(
            call->graph, line, (((AxisSet)1 << given.count) - 1) ^ (AxisSet)1 << axis));
    }
    const Value lines = value_collection(VALUE_TUPLE, items, given.count);
    return sparse || lines.kind == VALUE_ABSENT
               ? lines
               : op_call_named(env, "broadcast_arrays", items, given.count);
}

static Value build_windows(Call *call) {
    Env *env = call->env;
    Node *a = value_to_node(env, call->args[0], DTYPE_NONE);
    Integers window, axes = {a ? a->shape->axes : 0, {0}};
    for (int axis = 0; axis < axes.count; axis++)
        axes.values[axis] = axis;
    if (!a || !value_to_integers(env, call->args[1], &window) ||
        (value_is_given(call->args[2]) && !value_to_integers(env, call->args[2], &axes)) ||
        !shape_check_axes((size_t)a->shape->axes + (size_t)window.count, env->error))
        return NO_VALUE;
    if (window.count != axes.count)
        return FAIL_VALUE(env->error, ERROR_VALUE, "the window has %d extents for %d axes",
                          window.count, axes.count);
    Shape shape = *a->shape;
    Layout layout = layout_contiguous(&shape);
    for (int i = 0, axis; i < window.count; i++) {
        if (!axis_normalize(env, axes.values[i], a->shape->axes, &axis))
            return NO_VALUE;
        if (window.values[i] < 0 || window.values[i] > shape.extents[axis])
            return FAIL_VALUE(env->error, ERROR_VALUE,
                              "a window of %s does not fit axis %d of shape %s",
                              integer_text(window.values[i]).text, axis, shape_text(a->shape).text);
        shape.extents[axis] -= window.values[i] - 1;
        layout.strides[shape.axes] = layout.strides[axis];
        shape.extents[shape.axes++] = window.values[i];
    }
    return value_array(shape_make(&shape, shape.axes, shape.extents, env->error)
                           ? graph_view(call->graph, a, &shape, &layout)
                           : NULL);
}

// `code` tells whether it keeps the upper one.
static Value build_triangle(Call *call) {
    Graph *graph = call->graph;
    int64_t diagonal = 0;
    Node *a = value_to_node(call->env, call->args[0], DTYPE_NONE);
    if (!a || !argument_int64(call->env, call->args[1], &diagonal))
        return NO_VALUE;
    const Shape *shape = a->shape;
    if (shape->axes == 0)
        return FAIL_VALUE(call->env->error, ERROR_TYPE, "the array has no axes");
    Node *distance =
        SUBTRACT(arrays_count_along(graph, 2, 1, shape->extents[shape->axes - 1]),
                 arrays_count_along(graph, 2, 0, shape->extents[MAX(shape->axes - 2, 0)]));
    Node *outside =
        call->op->code ? LESS(distance, INTEGER(diagonal)) : LESS(INTEGER(diagonal), distance);
    return value_array(WHERE(outside, NUMBER(a, 0), a));
}

static Value build_diag(Call *call) {
    Env *env = call->env;
    Graph *graph = call->graph;
    int64_t diagonal = 0;
    Node *a = value_to_node(env, call->args[0], DTYPE_NONE);
    if (!a || !argument_int64(env, call->args[1], &diagonal))
        return NO_VALUE;
    if (a->shape->axes == 2) {
        call->flags |= OP_VIEW | OP_READ_ONLY;
        return op_call_named(env, "diagonal", (Value[]){value_array(a), value_integer(diagonal)},
                             2);
    }
    if (a->shape->axes != 1)
        return FAIL_VALUE(env->error, ERROR_VALUE, "one or two axes are needed, not shape %s",
                          shape_text(a->shape).text);
    const Integer extent = a->shape->size + MAX((Integer)diagonal, -(Integer)diagonal);
    Shape shape = {2, 1, {1, 1}};
    if (!arrays_resize(graph, &shape, 0, extent, &shape) ||
        !arrays_resize(graph, &shape, 1, extent, &shape))
        return NO_VALUE;
    const Region line = {
        *a->shape,
        {diagonal >= 0 ? diagonal : -diagonal * (int64_t)extent, {(int64_t)extent + 1}},
        NULL};
    return value_array(graph_update(graph, graph_constant(graph, a->dtype, (Scalar){0}, &shape),
                                    &line, a, COMBINE_REPLACE));
}

const Op ops_tiling[] = {
    {"tile", "A, reps", RULE_SAME, "The whole array repeated along axes.", build_tile},
    {"repeat ndarray.repeat", "a, repeats, axis=None", RULE_SAME,
     "Each element repeated along an axis.", build_repeat},
    {"roll", "a, shift, axis=None", RULE_SAME, "The elements moved round along axes.", build_roll},
    {"meshgrid", "*xi, copy=True, sparse=False, indexing='xy'", RULE_SAME,
     "The coordinates of a grid along each of its axes.", build_meshgrid},
    {"sliding_window_view lib.stride_tricks.sliding_window_view", "x, window_shape, axis=None",
     RULE_SAME, "A view of every window, along further axes.", build_windows, 0,
     OP_VIEW | OP_READ_ONLY},
    {"tril", "m, k=0", RULE_SAME, "Zeros above the k-th diagonal.", build_triangle, 0},
    {"triu", "m, k=0", RULE_SAME, "Zeros below the k-th diagonal.", build_triangle, 1},
    {"diag", "v, k=0", RULE_SAME, "A matrix's k-th diagonal, or the matrix with this one.",
     build_diag},
    {NULL},
};
