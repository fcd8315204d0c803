// Launches a plan's kernels. They join the graph's batch, which holds a lane until it is waited
// for.
#ifndef ARRAYD_GRAPH_BATCH_H
#define ARRAYD_GRAPH_BATCH_H

#include "graph/plan.h"

enum {
    BRIEF_WORK = 1 << 26, // in the units of kernel_element_cost
};

// Places the graph if it has no device yet and the plan needs one. Gives each kept target its
// buffer, which is complete once the batch has been waited for; if a target is returned, that has
// been done.
bool batch_launch(Graph *graph, const Plan *plan);

// Copies the node's buffer to the graph's device unless it is there.
bool batch_move_to_device(Graph *graph, Node *node);

#endif
