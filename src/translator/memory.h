// A raw argument: an array that each element of the loop may read or write anywhere.
//
// The elements take each statement together, where a GPU's threads may run in any order. That gives
// the same result unless one writes what another reads or writes. So this is ruled out from the
// indices where it can be, and else checked when the kernel runs. An index is checked likewise.
#ifndef ARRAYD_TRANSLATOR_MEMORY_H
#define ARRAYD_TRANSLATOR_MEMORY_H

#include "translator/arithmetic.h"

typedef enum { USE_READ, USE_WRITE, USE_ADD, USE_MAXIMUM, USE_MINIMUM } Use;

typedef struct {
    Graph *graph;
    Node *i;        // the loop's index, or NULL if it cannot be written
    Node *contents; // with one axis
    DType dtype;
    const Shape *shape;
    bool is_contiguous;
    Use atomic; // the atomic operation that it has been given, or USE_READ
    bool is_written;
    struct Visit *visits;
    size_t visit_count;
} Memory;

// `i` is NULL where the loop has none.
Memory *memory_open(Graph *graph, Node *array, Node *i);

// Each of these concerns only the elements of the loop where `active` is true. `index` is int64,
// and `value` has the array's dtype.
Node *memory_read(Memory *memory, const Lexeme *at, Node *index, Node *active);
void memory_write(Memory *memory, const Lexeme *at, Use use, Node *index, Node *value,
                  Node *active);

// The array in the end.
Node *memory_close(Memory *memory);

// The index, if it is from 0 up to `extent` where `active`. It lies within that range anywhere.
Node *memory_check_index(Graph *graph, Node *index, int64_t extent, Node *i, Node *active);

#endif
