// The nodes that have no operands, reductions, scans and sorts.
#include "graph/build/node.h"

#include "graph/build/subexpression.h"

static const Shape *keep_shape(Graph *graph, const Node *node) {
    if (node->shape->axes == 0)
        return &shape_scalar;
    if (node->operands[0] && shape_equal(node->shape, node->operands[0]->shape))
        return node->operands[0]->shape;
    if (graph->recent.shape && shape_equal(node->shape, graph->recent.shape))
        return graph->recent.shape;
    Shape *shape = context_reserve(graph->context, 1, sizeof *shape);
    if (shape)
        *shape = *node->shape;
    return graph->recent.shape = shape;
}

static bool refuse_count(Graph *graph) {
    return FAIL(&graph->context->error, ERROR_TOO_LARGE,
                "the program makes more than %d array operations", GRAPH_MAX_NODES);
}

bool graph_check_pieces(Graph *graph, const Node *a, int axis, size_t count) {
    // Equal pieces share one node, so a broadcast may have any number. A view of a view may hide
    // one.
    const bool may_repeat = a->kind == NODE_VIEW &&
                            (a->layout->strides[axis] == 0 || a->operands[0]->kind == NODE_VIEW);
    return may_repeat || count <= GRAPH_MAX_NODES || refuse_count(graph);
}

Node *node_create(Graph *graph, const Node *description) {
    if (graph->nodes - graph->dropped >= GRAPH_MAX_NODES)
        refuse_count(graph);
    if (context_failed(graph->context))
        return NULL;
    Node **slot = subexpression_find_slot(graph, description);
    if (slot && *slot)
        return *slot;
    Node *node = context_reserve(graph->context, 1, sizeof *node);
    const Shape *shape = node ? keep_shape(graph, description) : NULL;
    if (!shape)
        return NULL;
    *node = *description;
    node->shape = shape;
    node->id = graph->nodes++;
    node->line = graph->site.line;
    if (slot)
        *slot = node;
    return node;
}

// A fault does not say which node raised it. So the check nodes must all lie at one point in the
// order of the pending checks.
static bool admit_check(Graph *graph) {
    const int count = graph->checks.count;
    if (count > 0 && graph->checks.items[count - 1].follows_check_node &&
        !graph->checks.settle(graph))
        return false;
    graph->checks.made++;
    graph->checks.has_unverified_nodes |= !graph->verify;
    return true;
}

Node *node_create_check(Graph *graph, const Node *description) {
    Node *node = admit_check(graph) ? node_create(graph, description) : NULL;
    return node && (!graph->verify || graph->verify(graph, node)) ? node : NULL;
}

void node_become_data(Node *node) {
    node->kind = NODE_DATA;
    memset(node->operands, 0, sizeof node->operands);
}

const Layout *node_keep_layout(Graph *graph, const Layout *layout) {
    Layout *kept = context_reserve(graph->context, 1, sizeof *kept);
    if (kept)
        *kept = *layout;
    return kept;
}

Node *graph_data(Graph *graph, const Array *array) {
    // A single number from the request becomes a kernel's argument, which saves its upload.
    if (array->buffer && !array->buffer->device && array->shape.size == 1) {
        Scalar value = {0};
        memcpy(value.bytes, array->buffer->data, dtype_size(array->dtype));
        return graph_constant(graph, array->dtype, value, &array->shape);
    }
    if (array->buffer && buffer_is_private(array->buffer, graph->context))
        array->buffer->nodes++;
    return node_create(
        graph, &(Node){NODE_DATA, array->dtype, .shape = &array->shape, .buffer = array->buffer});
}

Node *graph_constant(Graph *graph, DType dtype, Scalar value, const Shape *shape) {
    return node_create(graph, &(Node){NODE_CONSTANT, dtype, .shape = shape, .value = value});
}

Node *graph_number(Graph *graph, DType dtype, double number) {
    Scalar value = {0};
    dtype_write_real(dtype, number, value.bytes, &graph->context->error);
    return graph_constant(graph, dtype, value, &shape_scalar);
}

Node *graph_integer(Graph *graph, DType dtype, Integer number) {
    Scalar value = {0};
    dtype_write_integer(dtype, number, value.bytes, &graph->context->error);
    return graph_constant(graph, dtype, value, &shape_scalar);
}

Node *graph_parameter(Graph *graph, DType dtype, Scalar value, int number) {
    return node_create(graph, &(Node){NODE_PARAMETER, dtype, 0, &shape_scalar, .value = value,
                                      .parameter = (int16_t)number});
}

Node *graph_index(Graph *graph, const Shape *shape) {
    return node_create(graph, &(Node){NODE_INDEX, DTYPE_INT64, .shape = shape});
}

Node *graph_blank(Graph *graph, DType dtype, const Shape *shape) {
    return node_create(graph,
                       &(Node){shape->size ? NODE_BLANK : NODE_CONSTANT, dtype, .shape = shape});
}

Node *graph_random(Graph *graph, Distribution distribution, DType dtype, uint64_t key,
                   int parameter, const Shape *shape) {
    return node_create(graph, &(Node){NODE_RANDOM, dtype, distribution, shape, .key = key,
                                      .parameter = (int16_t)parameter});
}

Node *graph_reduce(Graph *graph, Reducer reducer, Node *a, AxisSet axes) {
    if (!a)
        return NULL;
    // Without the reshape, more of what lies beneath it can fuse.
    if (axes == shape_all_axes(a->shape)) {
        a = node_unreshaped(a);
        axes = shape_all_axes(a->shape);
    }
    const Shape shape = shape_reduce(a->shape, axes, false);
    return node_create(
        graph,
        &(Node){
            NODE_REDUCE, reducer_result(reducer, a->dtype), reducer, &shape, {a}, .axes = axes});
}

Node *graph_scan(Graph *graph, Reducer reducer, Node *a, int axis, DType dtype) {
    if (!a || a->shape->size == 0 || a->shape->extents[axis] == 1)
        return graph_cast(graph, a, dtype);
    return node_create(
        graph, &(Node){NODE_SCAN, dtype, reducer, a->shape, {a}, .axes = (AxisSet)1 << axis});
}

Node *graph_sort(Graph *graph, Node *a, bool gives_positions) {
    if (!a)
        return NULL;
    const DType dtype = gives_positions ? DTYPE_INT64 : a->dtype;
    if (a->shape->size == 0 || a->shape->extents[a->shape->axes - 1] == 1)
        return gives_positions ? graph_constant(graph, dtype, (Scalar){0}, a->shape) : a;
    if (a->dtype == DTYPE_FLOAT16)
        return graph_cast(
            graph, graph_sort(graph, graph_cast(graph, a, DTYPE_FLOAT32), gives_positions), dtype);
    return node_create(graph,
                       &(Node){NODE_SORT, dtype, gives_positions, a->shape, {node_unreshaped(a)}});
}
