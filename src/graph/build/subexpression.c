#include "graph/build/subexpression.h"

#include <xxhash.h>

static bool has_layout(const Node *node) {
    return node->kind == NODE_VIEW || node->kind == NODE_GATHER;
}

static bool has_axes(const Node *node) {
    return node->kind == NODE_REDUCE || node->kind == NODE_SCAN;
}

static uint64_t hash(const Node *node) {
    uint64_t words[8] = {(uint64_t)node->kind << 32 | node->op << 8 | node->dtype,
                         (uint64_t)node->shape->size};
    for (int i = 0; i < 3 && node->operands[i]; i++) {
        const Node *operand = node->operands[i];
        if (operand->kind == NODE_CONSTANT)
            memcpy(&words[2 + i], &operand->value, MIN(dtype_size(operand->dtype), sizeof *words));
        else
            words[2 + i] = (uint64_t)operand->id;
    }
    words[5] = has_axes(node) ? node->axes : node->kind == NODE_RANDOM ? node->key : 0;
    for (int axis = 0; has_layout(node) && axis < node->shape->axes; axis++)
        words[6] = 31 * words[6] + (uint64_t)node->layout->strides[axis];
    words[7] = has_layout(node) ? (uint64_t)node->layout->offset : 0;
    return XXH3_64bits(words, sizeof words);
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
