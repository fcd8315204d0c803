#include "ops/along.h"

#include "ops/table.h"

static bool change_extent(Graph *graph, const Node *a, int axis, int64_t extent, Shape *shape) {
    *shape = *a->shape;
    shape->extents[axis] = extent;
    return shape_make(shape, shape->axes, shape->extents, &graph->context->error);
}

Node *along_slice(Graph *graph, Node *a, int axis, int64_t start, int64_t count) {
    Shape shape;
    if (!a || !change_extent(graph, a, along_index(a, axis), count, &shape))
        return NULL;
    Layout layout = layout_contiguous(a->shape);
    layout.offset = start * layout.strides[along_index(a, axis)];
    return graph_view(graph, a, &shape, &layout);
}

Node *along_cycle(Graph *graph, Node *a, int axis, int64_t start, int64_t count) {
    Shape shape, repeated;
    if (!a || !change_extent(graph, a, along_index(a, axis), count, &shape))
        return NULL;
    if (a->shape->size == 0 || count == 0)
        return graph_constant(graph, a->dtype, (Scalar){0}, &shape);
    axis = along_index(a, axis);
    const int64_t extent = a->shape->extents[axis];
    const int64_t period = extent * layout_contiguous(a->shape).strides[axis];
    start = (start % extent + extent) % extent;
    const int64_t times = divide_up(start + count, extent);
    if (!shape_make(&repeated, 3, (int64_t[]){a->shape->size / period, times, period},
                    &graph->context->error) ||
        !change_extent(graph, a, axis, times * extent, &shape))
        return NULL;
    Node *copies = graph_view(graph, a, &repeated, &(Layout){.strides = {period, 0, 1}});
    return along_slice(graph, graph_reshape(graph, copies, &shape), axis, start, count);
}

Node *along_resize(Graph *graph, Node *a, int axis, int64_t count) {
    if (!a || count <= along_extent(a, axis))
        return along_slice(graph, a, axis, 0, count);
    Node *longer = along_cycle(graph, a, axis, 0, count);
    return WHERE(along_before(graph, longer, axis, along_extent(a, axis)), longer, NUMBER(a, 0));
}

Node *along_reverse(Graph *graph, Node *a, int axis) {
    if (!a)
        return NULL;
    Layout layout = layout_contiguous(a->shape);
    int64_t *stride = &layout.strides[along_index(a, axis)];
    layout.offset = (along_extent(a, axis) - 1) * *stride;
    *stride = -*stride;
    return graph_view(graph, a, a->shape, &layout);
}

Node *along_place(Graph *graph, Node *a, int axis) {
    if (!a)
        return NULL;
    const Shape shape = shape_reduce(a->shape, ~((AxisSet)1 << along_index(a, axis)), true);
    return graph_index(graph, &shape);
}

Node *along_before(Graph *graph, Node *a, int axis, int64_t place) {
    return LESS(along_place(graph, a, axis), graph_integer(graph, DTYPE_INT64, place));
}

Node *along_insert(Graph *graph, Node *a, int axis) {
    if (!a)
        return NULL;
    const int axes = a->shape->axes + 1, added = axis < 0 ? axis + axes : axis;
    int64_t extents[SHAPE_MAX_AXES + 1];
    for (int i = 0; i < axes; i++)
        extents[i] = i == added ? 1 : a->shape->extents[i - (i > added)];
    return node_reshape(graph, a, axes, extents);
}

Node *along_pick(Graph *graph, Node *a, int axis, int64_t place) {
    if (!a)
        return NULL;
    const Shape shape = shape_reduce(a->shape, (AxisSet)1 << along_index(a, axis), false);
    return graph_reshape(graph, along_slice(graph, a, axis, place, 1), &shape);
}

Node *along_move(Graph *graph, Node *a, int from, int to) {
    if (!a)
        return NULL;
    from = along_index(a, from);
    to = along_index(a, to);
    int order[SHAPE_MAX_AXES];
    for (int place = 0, axis = 0; place < a->shape->axes; place++) {
        axis += axis == from;
        order[place] = place == to ? from : axis++;
    }
    return graph_transpose(graph, a, order);
}

Node *along_move_last(Graph *graph, Node *a, const int64_t *last, int count) {
    if (!a)
        return NULL;
    int order[SHAPE_MAX_AXES];
    AxisSet moved = 0;
    for (int i = 0; i < count; i++) {
        order[a->shape->axes - count + i] = (int)last[i];
        moved |= (AxisSet)1 << last[i];
    }
    for (int axis = 0, place = 0; axis < a->shape->axes; axis++)
        if (!(moved >> axis & 1))
            order[place++] = axis;
    return graph_transpose(graph, a, order);
}

static Node *node_of(Value value) {
    return value.kind == VALUE_ARRAY ? value.node : NULL;
}

Node *along_reduce_set(Env *env, const char *name, Node *a, AxisSet axes) {
    if (!a)
        return NULL;
    Value items[SHAPE_MAX_AXES];
    size_t count = 0;
    for (int axis = 0; axis < a->shape->axes; axis++)
        if (axes >> axis & 1)
            items[count++] = value_integer(axis);
    const Value arguments[] = {value_array(a), value_collection(VALUE_TUPLE, items, count)};
    return node_of(op_call_named(env, name, arguments, 2));
}

Node *along_reduce(Env *env, const char *name, Node *a, int axis) {
    return a ? along_reduce_set(env, name, a, (AxisSet)1 << along_index(a, axis)) : NULL;
}

Node *node_call(Env *env, const char *name, Node *a) {
    return a ? node_of(op_call_named(env, name, (Value[]){value_array(a)}, 1)) : NULL;
}

Node *node_reshape(Graph *graph, Node *a, int axes, const int64_t *extents) {
    Shape shape;
    return a && shape_make(&shape, axes, extents, &graph->context->error)
               ? graph_reshape(graph, a, &shape)
               : NULL;
}

Node *node_flatten(Graph *graph, Node *a) {
    return a ? node_reshape(graph, a, 1, &a->shape->size) : NULL;
}
