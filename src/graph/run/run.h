// Computes nodes on a device.
#ifndef ARRAYD_GRAPH_RUN_RUN_H
#define ARRAYD_GRAPH_RUN_RUN_H

#include "graph/build/graph.h"
#include "graph/run/runner.h"

typedef struct {
    Node *node;
    bool on_device; // must end on the graph's device; otherwise it may end anywhere
    Array array;    // the result, complete; the context holds its buffer
} Output;

// Returns with no kernel in flight.
bool graph_run(Graph *graph, Output *outputs, size_t count);

// The same, where `explain` is to give another reason than that they are results.
bool graph_run_for(Graph *graph, Output *outputs, size_t count, Boundary boundary);

// An output's elements in host memory, which the context holds.
const void *graph_read(Graph *graph, const Output *output);

// What a dry run calls in place of graph_run or graph_fetch. If the graph has an explanation, it
// adds the kernels that they would launch, and the nodes become data without buffers.
bool graph_simulate(Graph *graph, const Output *outputs, size_t count, Boundary boundary);

// Waits for the kernels in flight and gives up their lane; false if they failed. It must come
// before the context finishes.
bool graph_wait(Graph *graph);

// Computes a node into host memory, which the context holds. Read a single element before
// the next such call. It is in fetch.c.
const void *graph_fetch(Graph *graph, Node *node);

// The graph's device, chosen now if no run has done so.
Device *graph_device(Graph *graph, size_t new_bytes);

// Draws a one-axis array from a generator on the graph's device. It is sequential, so unlike any
// other node this one is computed at once.
Node *graph_generate(Graph *graph, Generator *generator, Distribution distribution, DType dtype,
                     int64_t count);

#endif
