// Turns nodes into the instructions of a draft. Its functions give an instruction or a layout, or
// FAILED, and the draft then says what to do instead.
#ifndef ARRAYD_GRAPH_LOWER_H
#define ARRAYD_GRAPH_LOWER_H

#include "graph/draft.h"

// How the iteration space reaches a node.
typedef struct {
    int layout; // in Draft.layouts: gives the node's row-major index at each position
    Scope scope;
    int depth;
    Node *viewed; // what the nearest view above looks at
    // The top of the run of nodes above that correspond one for one; NULL for the target.
    Node *stretch;
} Path;

static inline bool node_is_computed(const Node *node) {
    return node_has_operands(node) && node->kind != NODE_VIEW && !node_in_memory(node);
}

int lower_node(Draft *draft, Node *node, Path path);

// The layout by which the space reaches what `node` views through `layout`.
int lower_layout(Draft *draft, const Node *node, const Layout *layout, const Path *path);

#endif
