// Fusion: turns a node, with all that it needs and that is not in memory, into one kernel.
//
// Views and broadcasts are pushed down to the loads. A reduction fuses with what it reads, with
// siblings over the same axes, and with what is computed from its results one for one; a short one
// is unrolled into any consumer, and one along rows that stay on chip fuses with what it is
// broadcast to. A gather fuses like a load. A scan and an update fuse with what they write, and are
// always written to memory. A sort fuses with nothing.
#ifndef ARRAYD_GRAPH_TASK_H
#define ARRAYD_GRAPH_TASK_H

#include "backend/kernel.h"
#include "graph/graph.h"

// One kernel of a run. A task without instructions stands for a sibling of the next that has some.
typedef struct Task {
    Node *target;
    Node *siblings[KERNEL_MAX_REDUCTIONS]; // other reductions that it stores; then NULL
    Node *base;                            // what an update changes, unless that is blank
    Node *nodes[KERNEL_MAX_ACCESSES];      // whose memory each access is in; NULL for a generator

    // For plan.c and batch.c.
    struct Task *next;
    Node *donor; // whose memory the target takes over, or NULL
    const void *prepared;

    Kernel kernel;
} Task;

static inline bool node_in_memory(const Node *node) {
    return node->buffer || node->planning.task;
}

static inline bool task_has_sibling(const Task *task, const Node *node) {
    for (Node *const *sibling = task->siblings; *sibling; sibling++)
        if (*sibling == node)
            return true;
    return false;
}

// An empty task in the arena, or NULL. Tasks are large, so the graph's spare ones go first.
Task *task_create(Graph *graph);

// Fills the task's kernel and returns NULL, or returns a node beneath the target that should be
// written to memory first. Every node that the target needs must have its `planning`, and
// `reductions` lists those of the run.
Node *task_fuse(Task *task, const Pointers *reductions);

#endif
