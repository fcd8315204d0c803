// The edges of a histogram's bins.
#ifndef ARRAYD_OPS_EDGES_H
#define ARRAYD_OPS_EDGES_H

#include "ops/compose.h"

// Whether no element is below the one before it, or with `falls` above it.
bool edges_are_monotonic(Env *env, Node *edges, bool falls);

// What `bins=` and `range=` say for the values `a`, with a cell: as in NumPy, an array of edges is
// itself the result.
Value edges_find(Env *env, Node *a, Value bins, Value range, Value weights);

#endif
