// Views that reorder, reverse or combine axes.
#include "runtime/convert.h"

// The first argument, if it has at least `least` axes.
static Node *array_with_axes(Call *call, int least) {
    Node *a = value_to_node(call->env, call->args[0], DTYPE_NONE);
    if (!a || a->shape->axes >= least)
        return a;
    error_set(call->env->error, ERROR_VALUE,
              "an array with at least %d axes is needed, not shape %s", least,
              shape_text(a->shape).text);
    return NULL;
}

static Node *swap(Graph *graph, Node *a, int first, int second) {
    int order[SHAPE_MAX_AXES];
    for (int axis = 0; axis < SHAPE_MAX_AXES; axis++)
        order[axis] = axis == first ? second : axis == second ? first : axis;
    return graph_transpose(graph, a, order);
}

static Node *flip(Graph *graph, Node *a, AxisSet axes) {
    if (!a)
        return NULL;
    Layout layout = layout_contiguous(a->shape);
    for (int axis = 0; axis < a->shape->axes; axis++)
        if (axes >> axis & 1) {
            layout.offset += (a->shape->extents[axis] - 1) * layout.strides[axis];
            layout.strides[axis] *= -1;
        }
    return graph_view(graph, a, a->shape, &layout);
}

// `code` tells that the axes were gathered.
static Value build_transpose(Call *call) {
    Node *a = array_with_axes(call, 0);
    Value axes = call->args[1];
    if (call->op->code)
        axes = axes.count ? value_ungather(axes) : NO_VALUE;
    if (!a || !value_is_given(axes))
        return value_array(graph_transpose(call->graph, a, NULL));
    Integers list;
    AxisSet set;
    int order[SHAPE_MAX_AXES];
    if (!value_to_integers(call->env, axes, &list))
        return NO_VALUE;
    if (list.count != a->shape->axes)
        return FAIL_VALUE(call->env->error, ERROR_VALUE,
                          "%d axes are given for an array of shape %s", list.count,
                          shape_text(a->shape).text);
    if (!value_to_axis_list(call->env, axes, a->shape->axes, &list, &set))
        return NO_VALUE;
    for (int axis = 0; axis < list.count; axis++)
        order[axis] = (int)list.values[axis];
    return value_array(graph_transpose(call->graph, a, order));
}

static Value build_matrix_transpose(Call *call) {
    Node *a = array_with_axes(call, 2);
    return value_array(a ? swap(call->graph, a, a->shape->axes - 2, a->shape->axes - 1) : NULL);
}

static Value build_swapaxes(Call *call) {
    Node *a = array_with_axes(call, 0);
    int first, second;
    if (!a || !argument_axis(call->env, call->args[1], 0, a->shape->axes, &first) ||
        !argument_axis(call->env, call->args[2], 0, a->shape->axes, &second))
        return NO_VALUE;
    return value_array(swap(call->graph, a, first, second));
}

static Value build_flip(Call *call) {
    Node *a = array_with_axes(call, 0);
    AxisSet axes;
    if (!a || !argument_axes(call->env, call->args[1], a->shape, &axes))
        return NO_VALUE;
    return value_array(flip(call->graph, a, axes));
}

static Value build_diagonal(Call *call) {
    Env *env = call->env;
    Node *a = array_with_axes(call, 2);
    int64_t offset = 0;
    int down, across;
    if (!a || !argument_int64(env, call->args[1], &offset) ||
        !argument_axis(env, call->args[2], 0, a->shape->axes, &down) ||
        !argument_axis(env, call->args[3], 1, a->shape->axes, &across))
        return NO_VALUE;
    if (down == across)
        return FAIL_VALUE(env->error, ERROR_VALUE, "axis1 and axis2 are both %d", down);
    const int64_t rows = a->shape->extents[down], columns = a->shape->extents[across];
    offset = MAX(-rows, MIN(offset, columns));
    const int64_t row = MAX(-offset, 0), column = MAX(offset, 0);

    const Layout source = layout_contiguous(a->shape);
    Layout layout = {.offset = row * source.strides[down] + column * source.strides[across]};
    Shape shape = {0};
    for (int axis = 0; axis < a->shape->axes; axis++)
        if (axis != down && axis != across) {
            layout.strides[shape.axes] = source.strides[axis];
            shape.extents[shape.axes++] = a->shape->extents[axis];
        }
    layout.strides[shape.axes] = source.strides[down] + source.strides[across];
    shape.extents[shape.axes++] = MIN(rows - row, columns - column);
    if (!shape_make(&shape, shape.axes, shape.extents, env->error))
        return NO_VALUE;
    return value_array(graph_view(call->graph, a, &shape, &layout));
}

const Op ops_axes[] = {
    {"transpose permute_dims", "a, axes=None", RULE_SAME,
     "The axes in the given order, or reversed.", build_transpose, 0, OP_VIEW | OP_ANY_EXTENTS},
    {"ndarray.transpose", "self, *axes", RULE_SAME,
     "As transpose; the axes may be separate arguments.", build_transpose, 1, OP_VIEW},
    {"ndarray.T", "self", RULE_SAME, "The axes reversed.", build_transpose, 0,
     OP_ATTRIBUTE | OP_VIEW | OP_ANY_EXTENTS},
    {"matrix_transpose ndarray.mT", "x, /", RULE_SAME, "The last two axes swapped.",
     build_matrix_transpose, 0, OP_ATTRIBUTE | OP_VIEW},
    {"swapaxes ndarray.swapaxes", "a, axis1, axis2", RULE_SAME, "Two axes swapped.", build_swapaxes,
     0, OP_VIEW},
    {"flip", "m, axis=None", RULE_SAME, "The elements reversed along axes.", build_flip, 0,
     OP_VIEW | OP_ANY_EXTENTS},
    {"diagonal ndarray.diagonal", "a, offset=0, axis1=0, axis2=1", RULE_SAME,
     "A diagonal of two axes, as the last axis.", build_diagonal, 0, OP_VIEW | OP_READ_ONLY},
    {NULL},
};
