// A program that reads one element on the host mostly goes on to its neighbours. So it is given a
// window of them at once, and then reads those without waiting for the device.
#ifndef ARRAYD_GRAPH_BUILD_WINDOWS_H
#define ARRAYD_GRAPH_BUILD_WINDOWS_H

#include "graph/build/graph.h"

enum { WINDOW_ELEMENTS = 512, WINDOWS = 8 };

typedef struct Windows {
    unsigned made;
    struct Window {
        int64_t node, first; // the node's id; `first` is a multiple of WINDOW_ELEMENTS
        char elements[WINDOW_ELEMENTS * sizeof(Scalar)];
    } latest[WINDOWS];
} Windows;

// The element if a window has it; else NULL. A loop that is being recorded has none, since its
// replay would not read them.
static inline const void *windows_find(const Graph *graph, const Node *node, int64_t place) {
    const Windows *windows = graph->recording ? NULL : graph->windows;
    for (unsigned i = 0; windows && i < MIN(windows->made, WINDOWS); i++) {
        const struct Window *window = &windows->latest[i];
        if (window->node == node->id && (uint64_t)(place - window->first) < WINDOW_ELEMENTS)
            return window->elements + (size_t)(place - window->first) * dtype_size(node->dtype);
    }
    return NULL;
}

#endif
