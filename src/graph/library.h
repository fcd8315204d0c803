// Library calls in a graph. Unlike other nodes they are computed at once, after their operands. A
// dry run computes nothing, and gets nodes without data.
#ifndef ARRAYD_GRAPH_LIBRARY_H
#define ARRAYD_GRAPH_LIBRARY_H

#include "backend/library.h"
#include "graph/graph.h"

typedef enum {
    SLOT_UNUSED,
    SLOT_READ,
    SLOT_OVERWRITTEN, // the routine gets a copy
    SLOT_RESULT,      // `node` gives only the dtype and the shape
} SlotUse;

// One of a routine's arrays. A matrix is column-major, so its node is its transpose.
typedef struct {
    SlotUse use;
    Node *node;
} Slot;

// Runs any routine but LIBRARY_MULTIPLY; `call` lacks only its arrays. Slots that are written get
// the results as their nodes. If the first array is empty nothing runs, and the nodes stay.
bool graph_library(Graph *graph, bool dry_run, LibraryCall call, Slot slots[LIBRARY_ARRAYS]);

// The products of row-major matrices (..., m, k) and (..., k, n) of one inexact dtype, whose
// leading axes broadcast to those of the result's `shape`. No extent is 0, and m, n and k fit in an
// int. Transposed, sliced and repeated operands are read where they lie if BLAS can describe them.
Node *graph_multiply(Graph *graph, bool dry_run, Node *a, Node *b, const Shape *shape);

#endif
