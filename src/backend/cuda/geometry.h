// How a compiled kernel is laid over a GPU at each launch.
#ifndef ARRAYD_BACKEND_CUDA_GEOMETRY_H
#define ARRAYD_BACKEND_CUDA_GEOMETRY_H

#include "backend/cuda/variant.h"

typedef struct {
    int64_t blocks, splits;   // the grid's x and y; a column scan's splits are segments
    int64_t group, team_bits; // as in kernels/launch.h
    int64_t piece;            // reduced positions to a launch; of a column scan, to a segment
    int64_t tiles, slice;     // of a map or a reduction: in all, and to a launch
    size_t partial_bytes, carried_bytes;
} Geometry;

// `resident` blocks of the kernel fill the GPU. A split reduction may use `tickets` counters.
Geometry geometry_choose(const Kernel *kernel, const Variant *variant, int64_t resident,
                         int tickets);

#endif
