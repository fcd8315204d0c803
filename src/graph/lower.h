// Fusion: turns a node, with all that it needs and that is not in memory, into one kernel.
//
// Views and broadcasts are pushed down to the loads. A reduction fuses with what it reads, with
// siblings over the same axes, and with what is computed from its results one for one.
#ifndef ARRAYD_GRAPH_LOWER_H
#define ARRAYD_GRAPH_LOWER_H

#include "backend/kernel.h"
#include "graph/graph.h"

// One kernel of a run.
typedef struct Task {
    Node *target;
    Node *nodes[KERNEL_MAX_ACCESSES]; // whose memory each access is in; NULL for a generator
    Kernel kernel;

    // For plan.c and run.c.
    struct Task *next;
    struct Task *last_reader; // of its target; NULL if no kernel reads it
    bool is_output;
    bool is_returned; // an output that is wanted only on the host
    const void *prepared;
    void *address; // of its target, while that is allocated
} Task;

static inline bool node_in_memory(const Node *node) {
    return node->buffer || node->planning.task;
}

// Fills the task's kernel and returns NULL, or returns a node beneath the target that should be
// written to memory first. Every node that the target needs must have its `planning.uses`.
Node *lower_task(Task *task);

#endif
