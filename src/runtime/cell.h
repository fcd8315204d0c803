// NumPy's aliasing, over a graph whose nodes never change.
//
// A cell is a block of NumPy's memory, and an array is a cell and a view into it. A write puts a
// new node in the cell, so every view and alias sees it. A list or dict keeps its items in a cell
// likewise. A value's own `node` or `items` are only what the cell held when it was last looked at,
// and may since have been freed: bring a value up to date before using it. op_call and the
// operators do so.
//
// The cell's node has the elements in their order in memory. So a column-major array is a
// transposed view of the node of its transpose. The two transposes cancel when the array is read.
#ifndef ARRAYD_RUNTIME_CELL_H
#define ARRAYD_RUNTIME_CELL_H

#include "runtime/storage.h"

// Brings a value up to date, but not what it holds.
Value cell_read(Env *env, Value value);

// Brings it up to date with what it holds down to `depth` levels, as NumPy's functions take it: a
// range, an iterator, x.flat and an object with __array__ become lists or arrays, and a dict has no
// holes.
enum { CELL_ANY_DEPTH = 100 };
Value cell_read_within(Env *env, Value value, int depth);

// The same to any depth, but every object stays one.
Value cell_read_keeping_objects(Env *env, Value value);

// The elements of x.flat as they are now, along one axis and in no cell.
Value cell_read_flat(Env *env, Value flat);

// Gives new cells to a value and to the arrays, lists and dicts in it. `flags` are those of op.h.
Value cell_create(Env *env, Value value, int flags);

// Gives a list, dict or set a cell unless it has one, and leaves its items as they are.
Value cell_adopt(Env *env, Value collection);

// Makes the items of a list, dict or set the cell's own, with room for `count`. NULL on failure.
Value *cell_reserve(Env *env, Cell *cell, size_t count);

// Sets one of those items, or adds one if `position` is their count.
bool cell_set_item(Env *env, Cell *cell, size_t position, Value item);

// Replaces `count` items of a list from `start` on by those of a sequence that is no part of it.
bool cell_splice(Env *env, Cell *cell, size_t start, size_t count, Value sequence);

static inline bool cell_append(Env *env, Cell *cell, Value item) {
    return cell_set_item(env, cell, cell->contents.count, item);
}

#endif
