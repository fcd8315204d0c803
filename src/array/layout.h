// A strided view: the index i of some shape stands for the element offset + sum(strides * i) of a
// source, counted in the source's row-major order. Slices, transposes, broadcasts and reshapes are
// all of this one form.
#ifndef ARRAYD_ARRAY_LAYOUT_H
#define ARRAYD_ARRAY_LAYOUT_H

#include "array/shape.h"

typedef struct {
    int64_t offset;
    int64_t strides[SHAPE_MAX_AXES]; // in elements
} Layout;

Layout layout_contiguous(const Shape *shape);

// Whether it visits elements 0, 1, 2 and so on.
bool layout_is_contiguous(const Layout *layout, const Shape *shape);

bool layout_equal(const Layout *a, const Layout *b, int axes);

// Lists the axes from the longest step to the shortest, whichever way they run.
void layout_sort_axes(const Layout *layout, const Shape *shape, int *order);

// `outer` views, from the non-empty `shape`, an array of `middle_shape` that is itself the view
// `inner` of a source. Gives the one view of that source which does the same, or false if no
// strides can, as for the ravel of a transpose.
bool layout_compose(const Layout *outer, const Shape *shape, const Layout *inner,
                    const Shape *middle_shape, Layout *result);

#endif
