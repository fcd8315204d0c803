#include "graph/build/subexpression.h"

static bool has_layout(const Node *node) {
    return node->kind == NODE_VIEW || node->kind == NODE_GATHER;
}

static bool has_axes(const Node *node) {
    return node->kind == NODE_REDUCE || node->kind == NODE_SCAN;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

static uint64_t hash(const Node *node) {
    uint64_t mixed =
        mix((uint64_t)node->kind << 56 | (uint64_t)node->op << 48 | (uint64_t)node->dtype << 40,
            (uint64_t)node->shape->size);
    for (int i = 0; i < 3 && node->operands[i]; i++) {
        const Node *operand = node->operands[i];
        const size_t unused = 8 * (sizeof mixed - MIN(dtype_size(operand->dtype), sizeof mixed));
        mixed = mix(mixed, operand->kind == NODE_CONSTANT ? operand->value.as_u64 << unused
                                                          : (uint64_t)operand->id);
    }
    if (!has_layout(node))
        return mix(mixed, has_axes(node) ? node->axes : node->kind == NODE_RANDOM ? node->key : 0);
    for (int axis = 0; axis < node->shape->axes; axis++)
        mixed = mix(mixed, (uint64_t)node->layout->strides[axis]);
    return mix(mixed, (uint64_t)node->layout->offset);
}

static bool have_equal_types(const Node *a, const Node *b) {
    return a->kind == b->kind && a->dtype == b->dtype && a->op == b->op &&
           shape_equal(a->shape, b->shape);
}

static bool are_equal_operands(const Node *a, const Node *b) {
    return a == b || (a && b && a->kind == NODE_CONSTANT && have_equal_types(a, b) &&
                      memcmp(&a->value, &b->value, dtype_size(a->dtype)) == 0);
}

static bool are_equal(const Node *a, const Node *b) {
    if (!have_equal_types(a, b))
        return false;
    for (int i = 0; i < 3; i++)
        if (!are_equal_operands(a->operands[i], b->operands[i]))
            return false;
    if (has_layout(a))
        return layout_equal(a->layout, b->layout, a->shape->axes);
    return has_axes(a) ? a->axes == b->axes : a->kind != NODE_RANDOM || a->key == b->key;
}

void subexpression_forget_all(Graph *graph) {
    while (graph->recent.count > 0)
        graph->recent.nodes[graph->recent.taken[--graph->recent.count]] = NULL;
    graph->recent.shape = NULL;
    graph->recent.mask = NULL;
    graph->recent.selection_count = 0;
}

Node **subexpression_find_slot(Graph *graph, const Node *node) {
    if (node->kind == NODE_DATA || node->kind == NODE_CONSTANT || node->kind == NODE_BLANK ||
        node->kind == NODE_PARAMETER || node->kind == NODE_UPDATE || node->kind == NODE_CALL)
        return NULL;
    if (graph->recent.count == GRAPH_RECENT_NODES * 3 / 4)
        subexpression_forget_all(graph);
    for (uint64_t probe = hash(node);; probe++) {
        Node **slot = &graph->recent.nodes[probe % GRAPH_RECENT_NODES];
        if (!*slot)
            graph->recent.taken[graph->recent.count++] = (uint16_t)(probe % GRAPH_RECENT_NODES);
        if (!*slot || are_equal(*slot, node))
            return slot;
    }
}
