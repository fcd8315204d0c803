// How the builders of graph.h make a node.
#ifndef ARRAYD_GRAPH_NODE_H
#define ARRAYD_GRAPH_NODE_H

#include "graph/graph.h"

// Copies `description` into the arena, with its shape unless that is an operand's. NULL if the
// request has failed.
Node *node_create(Graph *graph, Node description);

#endif
