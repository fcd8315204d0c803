#include "array/layout.h"

#include <stdlib.h>
#include <string.h>

Layout layout_contiguous(const Shape *shape) {
    Layout layout = {0};
    int64_t stride = 1;
    for (int axis = shape->axes - 1; axis >= 0; axis--) {
        layout.strides[axis] = stride;
        stride *= shape->extents[axis];
    }
    return layout;
}

bool layout_is_contiguous(const Layout *layout, const Shape *shape) {
    int64_t stride = 1;
    for (int axis = shape->axes - 1; axis >= 0; axis--) {
        if (shape->extents[axis] != 1 && layout->strides[axis] != stride)
            return false;
        stride *= shape->extents[axis];
    }
    return layout->offset == 0;
}

bool layout_equal(const Layout *a, const Layout *b, int axes) {
    return a->offset == b->offset &&
           memcmp(a->strides, b->strides, (size_t)axes * sizeof(int64_t)) == 0;
}

void layout_sort_axes(const Layout *layout, const Shape *shape, int *order) {
    const int64_t *strides = layout->strides;
    for (int axis = 0; axis < shape->axes; axis++) {
        int place = axis;
        for (; place > 0 && llabs(strides[order[place - 1]]) < llabs(strides[axis]); place--)
            order[place] = order[place - 1];
        order[place] = axis;
    }
}

// Neighbouring axes of a view that step through its source as one.
typedef struct {
    int64_t extent, stride;
} Run;

// The fastest run comes first.
static int find_runs(const Layout *layout, const Shape *shape, Run *runs) {
    int count = 0;
    for (int axis = shape->axes - 1; axis >= 0; axis--) {
        const Run run = {shape->extents[axis], layout->strides[axis]};
        if (run.extent == 1)
            continue;
        if (count > 0 && run.stride == runs[count - 1].stride * runs[count - 1].extent)
            runs[count - 1].extent *= run.extent;
        else
            runs[count++] = run;
    }
    return count;
}

// An element of the middle array is a number with a digit for each run. One step along an outer
// axis changes each digit by a fixed amount so long as no digit carries, and none does if every
// digit stays in range at the corners of the outer shape.
bool layout_compose(const Layout *outer, const Shape *shape, const Layout *inner,
                    const Shape *middle_shape, Layout *result) {
    Run runs[SHAPE_MAX_AXES];
    const int count = find_runs(inner, middle_shape, runs);
    Layout composed = {.offset = inner->offset};
    // Every view of the middle array stays within it, so a lone digit never carries.
    if (count == 1) {
        composed.offset += outer->offset * runs[0].stride;
        for (int axis = 0; axis < shape->axes; axis++)
            composed.strides[axis] =
                shape->extents[axis] == 1 ? 0 : outer->strides[axis] * runs[0].stride;
        *result = composed;
        return true;
    }
    int64_t weight = 1;
    for (const Run *run = runs; run < runs + count; weight *= run->extent, run++) {
        const int64_t digit = outer->offset / weight % run->extent;
        int64_t lowest = digit, highest = digit;
        composed.offset += digit * run->stride;
        for (int axis = 0; axis < shape->axes; axis++) {
            if (shape->extents[axis] == 1)
                continue;
            const int64_t next = (outer->offset + outer->strides[axis]) / weight % run->extent;
            int64_t reach;
            if (__builtin_mul_overflow(next - digit, shape->extents[axis] - 1, &reach) ||
                reach < -lowest || reach >= run->extent - highest)
                return false;
            *(reach < 0 ? &lowest : &highest) += reach;
            composed.strides[axis] += (next - digit) * run->stride;
        }
    }
    *result = composed;
    return true;
}
