#include "array/shape.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const Shape shape_scalar = {.axes = 0, .size = 1};

static ShapeText extents_text(int axes, const int64_t *extents) {
    ShapeText result;
    char *at = result.text;
    *at++ = '(';
    for (int axis = 0; axis < axes; axis++)
        at += sprintf(at, "%s%" PRId64, axis ? ", " : "", extents[axis]);
    sprintf(at, axes == 1 ? ",)" : ")");
    return result;
}

ShapeText shape_text(const Shape *shape) {
    return extents_text(shape->axes, shape->extents);
}

bool shape_check_axes(size_t axes, Error *error) {
    return axes <= SHAPE_MAX_AXES ||
           FAIL(error, ERROR_VALUE, "an array may have up to %d axes, not %zu", SHAPE_MAX_AXES,
                axes);
}

bool shape_make(Shape *shape, int axes, const int64_t *extents, Error *error) {
    if (!shape_check_axes((size_t)axes, error))
        return false;
    // Extents of 0 are left out of the bound, so that every part of a shape is a shape too.
    int64_t bound = 1;
    bool empty = false;
    for (int axis = 0; axis < axes; axis++) {
        if (extents[axis] < 0)
            return FAIL(error, ERROR_VALUE, "negative dimensions are not allowed: %s",
                        extents_text(axes, extents).text);
        if (extents[axis] == 0)
            empty = true;
        else if (__builtin_mul_overflow(bound, extents[axis], &bound) || bound > SHAPE_MAX_SIZE)
            return FAIL(error, ERROR_VALUE,
                        "the shape %s is too big: an array has fewer than 2**59 elements",
                        extents_text(axes, extents).text);
    }
    for (int axis = 0; axis < axes; axis++)
        shape->extents[axis] = extents[axis];
    shape->axes = axes;
    shape->size = empty ? 0 : bound;
    return true;
}

bool shape_infer(Shape *shape, int axes, const int64_t *extents, int64_t size, Error *error) {
    if (!shape_check_axes((size_t)axes, error))
        return false;
    int64_t known[SHAPE_MAX_AXES] = {0};
    int unknown = -1;
    for (int axis = 0; axis < axes; axis++) {
        if (extents[axis] == -1 && unknown >= 0)
            return FAIL(error, ERROR_VALUE, "only one extent of %s may be -1",
                        extents_text(axes, extents).text);
        if (extents[axis] == -1)
            unknown = axis;
        known[axis] = axis == unknown ? 1 : extents[axis];
    }
    if (!shape_make(shape, axes, known, error))
        return false;
    if (unknown < 0 ? shape->size != size : shape->size == 0 || size % shape->size != 0)
        return FAIL(error, ERROR_VALUE, "cannot reshape %" PRId64 " elements into shape %s", size,
                    extents_text(axes, extents).text);
    if (unknown >= 0) {
        shape->extents[unknown] = size / shape->size;
        shape->size = size;
    }
    return true;
}

bool shape_broadcast(const Shape *a, const Shape *b, Shape *result, Error *error) {
    const int axes = a->axes > b->axes ? a->axes : b->axes;
    int64_t extents[SHAPE_MAX_AXES] = {0};
    for (int back = 1; back <= axes; back++) {
        const int64_t x = back <= a->axes ? a->extents[a->axes - back] : 1;
        const int64_t y = back <= b->axes ? b->extents[b->axes - back] : 1;
        if (x != y && x != 1 && y != 1)
            return FAIL(error, ERROR_VALUE, "shapes %s and %s cannot be broadcast together",
                        shape_text(a).text, shape_text(b).text);
        extents[axes - back] = x == 1 ? y : x;
    }
    return shape_make(result, axes, extents, error);
}

Shape shape_reduce(const Shape *shape, AxisSet removed, bool keep_axes) {
    Shape result = {.size = shape_count(shape, ~removed)};
    for (int axis = 0; axis < shape->axes; axis++) {
        if (!(removed >> axis & 1))
            result.extents[result.axes++] = shape->extents[axis];
        else if (keep_axes)
            result.extents[result.axes++] = 1;
    }
    return result;
}

int64_t shape_count(const Shape *shape, AxisSet axes) {
    int64_t count = 1;
    for (int axis = 0; axis < shape->axes; axis++)
        if (axes >> axis & 1)
            count *= shape->extents[axis];
    return count;
}
