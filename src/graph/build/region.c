// The nodes that read and replace a region of an array.
#include "graph/build/node.h"

Node *graph_bound(Graph *graph, Node *indices, int64_t extent) {
    if (!indices || indices->shape->size == 0)
        return indices;
    const Shape *shape = indices->shape;
    if (indices->kind != NODE_CONSTANT) {
        Node *limit = graph_constant(graph, DTYPE_INT64, (Scalar){.as_i64 = extent}, shape);
        return node_create_check(graph,
                                 &(Node){NODE_BOUND, DTYPE_INT64, 0, shape, {indices, limit}});
    }
    const int64_t index = indices->value.as_i64;
    if (index < -extent || index >= extent)
        fault_report(&(Signals){FAULT_BAD_INDEX, index, extent}, &graph->context->error);
    return graph_constant(graph, DTYPE_INT64,
                          (Scalar){.as_i64 = index < 0 ? index + extent : index}, shape);
}

Node *graph_gather(Graph *graph, Node *a, const Region *region) {
    const Shape *shape = &region->shape;
    if (!a || !region->distances || shape->size == 0)
        return graph_view(graph, a, shape, &region->layout);
    if (region->distances->kind == NODE_CONSTANT) {
        Layout moved = region->layout;
        moved.offset += region->distances->value.as_i64;
        return graph_view(graph, a, shape, &moved);
    }
    Node *distances = graph_broadcast(graph, region->distances, shape);
    return node_create(graph, &(Node){NODE_GATHER,
                                      a->dtype,
                                      0,
                                      shape,
                                      {node_unreshaped(a), distances},
                                      .layout = node_keep_layout(graph, &region->layout)});
}

// A region that is all of `a` has its elements in some other order. Gives the view of `values` that
// undoes this.
static Node *put_in_order(Graph *graph, const Node *a, const Region *region, Node *values) {
    const Shape *shape = &region->shape;
    const int64_t *strides = region->layout.strides;
    const Layout own = layout_contiguous(shape);
    int order[SHAPE_MAX_AXES];
    layout_sort_axes(&region->layout, shape, order);
    Shape sorted = *shape;
    Layout layout = {0};
    for (int place = 0; place < shape->axes; place++) {
        const int axis = order[place];
        sorted.extents[place] = shape->extents[axis];
        layout.strides[place] = strides[axis] < 0 ? -own.strides[axis] : own.strides[axis];
        layout.offset += strides[axis] < 0 ? (shape->extents[axis] - 1) * own.strides[axis] : 0;
    }
    return graph_reshape(graph, graph_view(graph, values, &sorted, &layout), a->shape);
}

Node *graph_update(Graph *graph, Node *a, const Region *region, Node *values, Combine combine) {
    const Shape *shape = &region->shape;
    if (!a || !(values = graph_broadcast(graph, values, shape)))
        return NULL;
    if (shape->size == 0)
        return a;
    if (!region->distances && shape->size == a->shape->size)
        return put_in_order(graph, a, region, values);
    Node *distances = graph_broadcast(graph, region->distances, shape);
    return node_create(graph, &(Node){NODE_UPDATE,
                                      a->dtype,
                                      combine,
                                      a->shape,
                                      {node_unreshaped(a), values, distances},
                                      .layout = node_keep_layout(graph, &region->layout)});
}

Node *graph_store(Graph *graph, Node *a) {
    if (!a || !node_has_operands(a) || a->shape->size == 0)
        return a;
    const Layout layout = layout_contiguous(a->shape);
    Node *blank = graph_blank(graph, a->dtype, a->shape);
    return blank ? node_create(graph, &(Node){NODE_UPDATE,
                                              a->dtype,
                                              COMBINE_REPLACE,
                                              a->shape,
                                              {blank, a},
                                              .layout = node_keep_layout(graph, &layout)})
                 : NULL;
}
