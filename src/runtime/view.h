// An array's place in its cell, and how it is read and written there. See cell.h.
#ifndef ARRAYD_RUNTIME_VIEW_H
#define ARRAYD_RUNTIME_VIEW_H

#include "runtime/storage.h"

// Of an array that has a cell.
View view_of(Value array);

// The same, to be changed for the array and all its aliases. NULL on failure.
View *view_edit(Env *env, Value array);

// A new array in the same cell. It is up to date.
Value view_create(Env *env, Value array, const View *view);

// The same for a strided region in the array's own units.
Value view_of_region(Env *env, Value array, const Region *region);

// The bytes that one step of a view's strides stands for.
static inline int64_t view_unit_bytes(const View *view) {
    return view->is_unaligned ? 1 : (int64_t)dtype_size(view->dtype);
}

// As NumPy's flags: whether it has no gaps and lies in row-major or, if `reversed`, column-major
// order.
bool view_is_contiguous(const View *view, bool reversed);

// The elements of a region in the array's units.
Node *view_gather(Env *env, Value array, const Region *region);

// Brings an array that has a cell up to date.
static inline Value view_read(Env *env, Value array) {
    const View *view = array.view ? array.view : array.cell->own;
    array.node = view ? view_gather(env, array, &view->region) : array.cell->node;
    return array.node ? array : NO_VALUE;
}

// The array's shape as it is now.
static inline const Shape *view_shape(Value array) {
    const View *view = !array.cell ? NULL : array.view ? array.view : array.cell->own;
    return view ? &view->region.shape : array.cell ? array.cell->node->shape : array.node->shape;
}

// Tells the recording of a loop that something was done with the array which is right only for its
// present extents; or for any, if they `may_change`.
void view_note_extents(Env *env, Value array, bool may_change);

// False, with the error set, unless it is an array that can be written.
bool view_check_writable(Env *env, Value array);

// Joins `values`, cast to the array's dtype, with a region in the array's units.
bool view_write(Env *env, Value array, const Region *region, Node *values, Combine combine);
bool view_write_all(Env *env, Value array, Node *values);

// With the bytes of each number, or of each part of a complex one, in the other order.
Node *view_swap_bytes(Graph *graph, Node *a);

#endif
