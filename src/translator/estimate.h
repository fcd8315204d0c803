// What can be known of an index without computing it. That spares most kernels the checks of their
// raw arrays, and makes a strided view of `x[2 * i + 1]`.
#ifndef ARRAYD_TRANSLATOR_ESTIMATE_H
#define ARRAYD_TRANSLATOR_ESTIMATE_H

#include "graph/build/graph.h"

typedef struct {
    Integer low, high; // both included
    bool is_linear;    // it is start + step * i
    Integer start, step;
} Estimate;

// Of an integer node, at the elements where `active` is true; NULL is all. `i` is the node of the
// loop's index, or NULL.
Estimate estimate_index(const Node *node, const Node *i, const Node *active);

#endif
