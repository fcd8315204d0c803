// Launches a plan's kernels. They join the graph's batch: the kernels that are queued on one lane,
// which the graph holds until it waits for them.
#ifndef ARRAYD_GRAPH_RUN_BATCH_H
#define ARRAYD_GRAPH_RUN_BATCH_H

#include "graph/fuse/plan.h"

enum {
    // These are in the units of kernel_element_cost.
    LAUNCH_WORK = 1 << 20,
    BRIEF_WORK = 1 << 26,
};

// Chooses the graph's device if it has none yet and the plan needs one. Gives each kept target its
// buffer, which is complete after batch_wait. If a target goes straight to the host, this waits
// too.
bool batch_launch(Graph *graph, const Plan *plan);

// Makes sure that the graph has a lane for so much more work. A brief lane is kept only while its
// batch stays brief.
bool batch_take_lane(Graph *graph, double work);

// Waits for the batch, if there is one, and gives up its lane. False if its kernels failed.
bool batch_wait(Graph *graph);

// Copies the node's buffer to the graph's device unless it is there.
bool batch_move_to_device(Graph *graph, Node *node);

#endif
