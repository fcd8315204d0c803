// A task is one kernel of a run, with the nodes whose memory it reads and writes.
#ifndef ARRAYD_GRAPH_FUSE_TASK_H
#define ARRAYD_GRAPH_FUSE_TASK_H

#include "backend/ir/kernel.h"
#include "graph/build/graph.h"

enum { TASK_MAX_SIBLINGS = KERNEL_MAX_REDUCTIONS };

// A kernel that stores several results has a placeholder task for each but its target. Placeholders
// have no instructions. They come just before the kernel's own task, and allocate the memory.
typedef struct Task {
    Node *target;
    Node *siblings[TASK_MAX_SIBLINGS + 1]; // the other results that it stores, ending in NULL
    Node *base;                            // the array that an update changes, unless that is blank
    Node *nodes[KERNEL_MAX_ACCESSES];      // whose memory each access is in; NULL for a generator
    // Of a library call, or NULL. Its kernel has no instructions, and only counts the `nodes`.
    const struct Invocation *invocation;

    // The program's lines that the kernel computes, in the arena. Only `explain` asks for them.
    int *lines;
    size_t line_count;

    // For plan.c and batch.c.
    struct Task *next;
    Node *donor; // an input that dies here and whose buffer the target takes over, or NULL
    const void *prepared;

    Kernel kernel;
    // For each word of the kernel's scalars, which word of a replay's parameters it is, or
    // NO_PARAMETER. A parameter has two.
    int16_t parameters[KERNEL_MAX_SCALAR_WORDS];
} Task;

// Whether it was in memory before this run. In a dry run such a node may have no buffer.
static inline bool node_is_input(const Node *node) {
    return node->buffer || node->kind == NODE_DATA;
}

// Whether it is in memory, or will be once the tasks planned so far have run.
static inline bool node_in_memory(const Node *node) {
    return node_is_input(node) || node->planning.task;
}

// Whether a kernel that needs it has to compute it from other nodes.
static inline bool node_is_computed(const Node *node) {
    return node_has_operands(node) && node->kind != NODE_VIEW && !node_in_memory(node);
}

static inline bool task_has_sibling(const Task *task, const Node *node) {
    for (Node *const *sibling = task->siblings; *sibling; sibling++)
        if (*sibling == node)
            return true;
    return false;
}

// An empty task in the arena, or NULL. Tasks are large, so those of earlier runs are used again.
Task *task_create(Graph *graph);

#endif
