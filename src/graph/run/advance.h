// What a program does with its graph between two statements, where it knows every node that it may
// still use. All other nodes are dead afterwards.
#ifndef ARRAYD_GRAPH_RUN_ADVANCE_H
#define ARRAYD_GRAPH_RUN_ADVANCE_H

#include "graph/run/run.h"

// Launches the kernels that put the `wanted` nodes into memory, and does not wait for them unless
// the batch has run far enough ahead. `held` lists all nodes that may be used later. A buffer that
// none of them needs any more is written over or freed.
bool graph_advance(Graph *graph, const Pointers *wanted, const Pointers *held);

// The same for a dry run: the nodes become data without buffers, and the kernels are only
// explained.
bool graph_simulate_advance(Graph *graph, const Pointers *wanted, const Pointers *held);

// Waits for the batch if it has held its lane for long, or has much work ahead. Call it often while
// only the host works.
bool graph_keep_pace(Graph *graph);

// Adds to `kept` the addresses that a sweep must leave for the `held` nodes. A sweep may come only
// while graph_is_idle.
bool graph_keep(Graph *graph, const Pointers *held, Pointers *kept);

static inline bool graph_is_idle(const Graph *graph) {
    return !graph->batch.lane;
}

#endif
