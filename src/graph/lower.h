// Fusion: turns a node, with all that it needs and that is not in memory, into one kernel.
//
// Views and broadcasts are pushed down to the loads. A reduction fuses with what it reads, with
// siblings over the same axes, and with what is computed from its results one for one; a short one
// is unrolled into any consumer. A gather fuses like a load. A scan and an update fuse with what
// they write, and are always written to memory. A sort fuses with nothing.
#ifndef ARRAYD_GRAPH_LOWER_H
#define ARRAYD_GRAPH_LOWER_H

#include "backend/kernel.h"
#include "graph/graph.h"

// One kernel of a run.
typedef struct Task {
    Node *target;
    Node *base;                       // what an update changes, unless that is blank
    Node *nodes[KERNEL_MAX_ACCESSES]; // whose memory each access is in; NULL for a generator
    Kernel kernel;

    // For plan.c and batch.c.
    struct Task *next;
    Node *donor; // whose memory the target takes over, or NULL
    const void *prepared;
} Task;

static inline bool node_in_memory(const Node *node) {
    return node->buffer || node->planning.task;
}

// Fills the task's kernel and returns NULL, or returns a node beneath the target that should be
// written to memory first. Every node that the target needs must have its `planning.uses`.
Node *lower_task(Task *task);

#endif
