#include "backend/cpu/tiling.h"

enum { SIDE = 32, FEWEST_ELEMENTS = 1 << 14 };

bool tiling_applies(const Kernel *kernel) {
    const int slow = kernel->outer_axes - 2;
    if (kernel_schedule(kernel) != SCHEDULE_STRIDED || kernel->outer_axes + 2 > KERNEL_MAX_AXES ||
        kernel_outer_count(kernel) < FEWEST_ELEMENTS || kernel_find(kernel, CODE_SCATTER) ||
        MIN(kernel->extents[slow], kernel->extents[slow + 1]) < SIDE)
        return false;
    for (int i = 0; i < kernel->instruction_count; i++)
        if (kernel_loads_along(kernel, &kernel->instructions[i], slow))
            return true;
    return false;
}

// Leaves `whole` a multiple of SIDE along the axis, and `edge` the rest. False if there is none.
static bool cut_edge(Kernel *whole, Kernel *edge, int axis) {
    const int64_t rest = whole->extents[axis] % SIDE;
    if (rest == 0)
        return false;
    *edge = *whole;
    edge->extents[axis] = rest;
    whole->extents[axis] -= rest;
    for (int i = 0; i < edge->access_count; i++)
        edge->accesses[i].offset += whole->extents[axis] * edge->accesses[i].strides[axis];
    return true;
}

int tiling_split(const Kernel *kernel, Kernel *parts) {
    Kernel *tiles = &parts[0];
    int count = 1;
    *tiles = *kernel;
    for (int axis = kernel->outer_axes - 2; axis < kernel->outer_axes; axis++)
        count += cut_edge(tiles, &parts[count], axis);
    for (int axis = kernel->outer_axes - 2; axis < kernel->outer_axes; axis++) {
        tiles->extents[axis] /= SIDE;
        tiles->extents[tiles->outer_axes] = SIDE;
        for (int i = 0; i < tiles->access_count; i++) {
            int64_t *strides = tiles->accesses[i].strides;
            strides[tiles->outer_axes] = strides[axis];
            strides[axis] *= SIDE;
        }
        tiles->outer_axes++;
    }
    return count;
}
