// How a kernel is laid over a GPU, by rules on its extents, strides and dtypes.
#ifndef ARRAYD_BACKEND_CUDA_TUNING_H
#define ARRAYD_BACKEND_CUDA_TUNING_H

#include "backend/kernel.h"

// What is compiled in; with the instructions, it is the kernel's key, so it has no padding.
// kernels/access.cuh explains the terms.
typedef struct {
    uint32_t packed, broadcast, still;
    uint8_t schedule, outer_axes, inner_axes, fast_axis;
    uint8_t width, unroll, resident_blocks, wide_indices;
} Variant;

// What is chosen at each launch.
typedef struct {
    int64_t blocks, splits; // the grid's x and y; a scan's splits are segments, and its y is 1
    int64_t group;
    int64_t piece; // reduced positions to a launch; of a scan, to a segment
    size_t partial_bytes, carried_bytes;
} Geometry;

Variant tuning_variant(const Kernel *kernel);

// A split reduction has at most `max_tiles` blocks along x.
Geometry tuning_geometry(const Kernel *kernel, const Variant *variant, int processors,
                         int max_tiles);

#endif
