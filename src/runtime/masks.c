#include "runtime/masks.h"

// A costlier formula is better computed for the selected elements alone.
enum { MOST_COST = 100 };
// A costlier mask is better stored than computed again.
enum { MOST_REPEATED_COST = 12 };

bool mask_covers(const Node *array, Value index) {
    return index.kind == VALUE_ARRAY && index.node->dtype == DTYPE_BOOL && array->shape->axes > 0 &&
           shape_equal(index.node->shape, array->shape);
}

void mask_note(Graph *graph, Node *part, Node *whole, Node *mask) {
    if (part && part->shape->size > 0 && part->kind != NODE_CONSTANT)
        graph->recent.selections[graph->recent.selection_count++ % GRAPH_RECENT_SELECTIONS] =
            (struct Masked){part, whole, mask};
}

Node *mask_guess(Env *env, Node *whole, Node *mask) {
    const int64_t size = whole->shape->size;
    Node *part = graph_data(env->graph, &(Array){whole->dtype, {1, size, {size}}, NULL});
    mask_note(env->graph, part, whole, mask);
    env->mask_guess = MASK_GUESS_MADE;
    env->guessed_mask = mask->id;
    return part;
}

static int spend(const Node *node, int budget) {
    if (node->kind < NODE_APPLY || node->kind > NODE_VIEW)
        return budget;
    budget -= node->kind == NODE_APPLY ? MAX(1, scalar_op_info(node->op)->cost) : 1;
    for (int i = 0; i < 3 && node->operands[i] && budget >= 0; i++)
        budget = spend(node->operands[i], budget);
    return budget;
}

bool mask_is_costly(const Node *mask) {
    return mask->shape->size > 1 && spend(mask, MOST_REPEATED_COST) < 0;
}

typedef struct {
    Graph *graph;
    Node *mask;
    int budget;
} Expansion;

static Node *expand(Expansion *self, Node *part) {
    Graph *graph = self->graph;
    for (unsigned i = 0; i < MIN(graph->recent.selection_count, GRAPH_RECENT_SELECTIONS); i++) {
        const struct Masked *masked = &graph->recent.selections[i];
        if (masked->part == part && (!self->mask || self->mask == masked->mask)) {
            self->mask = masked->mask;
            return masked->whole;
        }
    }
    if (part->kind == NODE_CONSTANT)
        return graph_constant(graph, part->dtype, part->value, &shape_scalar);
    if (part->kind == NODE_VIEW && part->shape->axes == 1 && part->layout->strides[0] == 0)
        return graph_view(graph, part->operands[0], &shape_scalar, part->layout);
    self->budget -= 1 + (part->kind == NODE_APPLY ? scalar_op_info(part->op)->cost : 0);
    if ((part->kind != NODE_APPLY && part->kind != NODE_CAST && part->kind != NODE_SELECT) ||
        self->budget < 0)
        return NULL;
    Node *operands[3] = {NULL};
    for (int i = 0; i < 3 && part->operands[i]; i++)
        if (!(operands[i] = expand(self, part->operands[i])))
            return NULL;
    return part->kind == NODE_CAST     ? graph_cast(graph, operands[0], part->dtype)
           : part->kind == NODE_SELECT ? graph_select(graph, operands[0], operands[1], operands[2])
           : operands[1]               ? graph_binary(graph, part->op, operands[0], operands[1])
                                       : graph_unary(graph, part->op, operands[0]);
}

Node *mask_expand(Graph *graph, Node *part, Node **mask) {
    if (!part || graph->recent.selection_count == 0 || part->shape->axes != 1)
        return NULL;
    Expansion expansion = {graph, *mask, MOST_COST};
    Node *whole = expand(&expansion, part);
    *mask = expansion.mask;
    return whole && whole->shape->axes > 0 ? whole : NULL;
}
