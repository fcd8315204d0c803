// Shapes. Every one is made by shape_make, so no count of elements or bytes can overflow.
#ifndef ARRAYD_ARRAY_SHAPE_H
#define ARRAYD_ARRAY_SHAPE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { SHAPE_MAX_AXES = 32 };

// So many elements of the largest dtype still fit in an int64_t of bytes.
#define SHAPE_MAX_SIZE (INT64_MAX / 16)

typedef struct {
    int axes;
    int64_t size;
    int64_t extents[SHAPE_MAX_AXES];
} Shape;

// A bit for each axis.
typedef uint64_t AxisSet;

// The shape of a single value.
extern const Shape shape_scalar;

bool shape_check_axes(size_t axes, Error *error);
bool shape_make(Shape *shape, int axes, const int64_t *extents, Error *error);

// As shape_make, for a new shape of `size` elements in which one extent may be -1.
bool shape_infer(Shape *shape, int axes, const int64_t *extents, int64_t size, Error *error);

static inline bool shape_equal(const Shape *a, const Shape *b) {
    if (a == b || a->axes != b->axes)
        return a == b;
    int axis = 0;
    while (axis < a->axes && a->extents[axis] == b->extents[axis])
        axis++;
    return axis == a->axes;
}

bool shape_broadcast(const Shape *a, const Shape *b, Shape *result, Error *error);

// Without the axes in `removed`, or with extent 1 in their place.
Shape shape_reduce(const Shape *shape, AxisSet removed, bool keep_axes);

// The product of the extents in `axes`.
int64_t shape_count(const Shape *shape, AxisSet axes);

static inline AxisSet shape_all_axes(const Shape *shape) {
    return ((AxisSet)1 << shape->axes) - 1;
}

typedef struct {
    char text[SHAPE_MAX_AXES * 22 + 4];
} ShapeText;

// As Python prints a tuple: "(3,)".
ShapeText shape_text(const Shape *shape);

#endif
