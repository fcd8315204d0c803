// The nodes that rearrange elements without computing any.
#include "graph/build/node.h"
#include "graph/build/windows.h"

static bool is_reshape(const Node *source, const Shape *shape, const Layout *layout) {
    return shape->size == source->shape->size && layout_is_contiguous(layout, shape);
}

Node *node_unreshaped(Node *node) {
    while (node->kind == NODE_VIEW && is_reshape(node->operands[0], node->shape, node->layout))
        node = node->operands[0];
    return node;
}

Node *graph_view(Graph *graph, Node *a, const Shape *shape, const Layout *layout) {
    if (!a)
        return NULL;
    if (shape->size == 0)
        return graph_constant(graph, a->dtype, (Scalar){0}, shape);
    if (a->kind == NODE_CONSTANT)
        return shape_equal(shape, a->shape) ? a : graph_constant(graph, a->dtype, a->value, shape);
    Layout composed;
    if (a->kind == NODE_VIEW && layout_compose(layout, shape, a->layout, a->shape, &composed)) {
        a = a->operands[0];
        layout = &composed;
    }
    if (shape_equal(shape, a->shape) && is_reshape(a, shape, layout))
        return a;
    // A float is not made a constant: the host's functions of it could differ in the last bit.
    const void *known = graph->windows && shape->size == 1 && !dtype_is_inexact(a->dtype)
                            ? windows_find(graph, a, layout->offset)
                            : NULL;
    if (known) {
        Scalar value = {0};
        memcpy(&value, known, dtype_size(a->dtype));
        return graph_constant(graph, a->dtype, value, shape);
    }
    return node_create(graph, &(Node){NODE_VIEW, a->dtype, .shape = shape, .operands = {a},
                                      .layout = node_keep_layout(graph, layout)});
}

Node *graph_reshape(Graph *graph, Node *a, const Shape *shape) {
    const Layout layout = layout_contiguous(shape);
    return graph_view(graph, a, shape, &layout);
}

Node *graph_broadcast(Graph *graph, Node *a, const Shape *shape) {
    if (!a || shape_equal(a->shape, shape))
        return a;
    if (a->kind == NODE_CONSTANT && a->shape->axes == 0 && shape->size > 0)
        return graph_constant(graph, a->dtype, a->value, shape);
    const Layout source = layout_contiguous(a->shape);
    const int added = shape->axes - a->shape->axes;
    Layout layout = {0};
    bool fits = added >= 0;
    for (int axis = 0; fits && axis < a->shape->axes; axis++) {
        const int64_t extent = a->shape->extents[axis];
        fits = extent == 1 || extent == shape->extents[added + axis];
        layout.strides[added + axis] = extent == 1 ? 0 : source.strides[axis];
    }
    if (!fits) {
        error_set(&graph->context->error, ERROR_VALUE, "shape %s cannot be broadcast to %s",
                  shape_text(a->shape).text, shape_text(shape).text);
        return NULL;
    }
    return graph_view(graph, a, shape, &layout);
}

Node *graph_transpose(Graph *graph, Node *a, const int *order) {
    if (!a)
        return NULL;
    const Layout source = layout_contiguous(a->shape);
    Shape shape = *a->shape;
    Layout layout = {0};
    for (int axis = 0; axis < shape.axes; axis++) {
        const int from = order ? order[axis] : shape.axes - 1 - axis;
        shape.extents[axis] = a->shape->extents[from];
        layout.strides[axis] = source.strides[from];
    }
    return graph_view(graph, a, &shape, &layout);
}

Node *graph_bits(Graph *graph, Node *a, DType dtype, const Shape *shape) {
    if (!a || a->dtype == dtype)
        return a;
    if (shape->size == 0)
        return graph_constant(graph, dtype, (Scalar){0}, shape);
    // A bool must be 0 or 1, whatever its byte was.
    const DType read = dtype == DTYPE_BOOL ? DTYPE_UINT8 : dtype;
    Node *bits = node_create(
        graph, &(Node){NODE_BITS, read, .shape = shape, .operands = {node_unreshaped(a)}});
    return graph_cast(graph, bits, dtype);
}
