// Common subexpressions: two nodes are twins if they do the same to the same operands.
#ifndef ARRAYD_GRAPH_TWINS_H
#define ARRAYD_GRAPH_TWINS_H

#include "graph/graph.h"

// The place among the graph's recent nodes that has the node's twin, or else is empty and must be
// given the node. NULL for a kind that has no twins: constants are never one node, since kernels
// would then depend on their values.
Node **twins_place(Graph *graph, const Node *node);

// It must come before any node is freed, and at points that do not depend on timing.
void twins_forget(Graph *graph);

#endif
