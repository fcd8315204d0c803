// Copies between a strided access and a contiguous block, for a run of positions in a space.
#ifndef ARRAYD_BACKEND_CPU_WALK_H
#define ARRAYD_BACKEND_CPU_WALK_H

#include "backend/kernel.h"

// One access over some order of a kernel's axes, with the axes that it walks as one merged.
typedef struct {
    int axes;
    int64_t offset;
    int64_t extents[KERNEL_MAX_AXES], strides[KERNEL_MAX_AXES];
} Walk;

// `order` lists `axes` of the kernel's axes, the slowest first.
void walk_init(Walk *walk, const Kernel *kernel, const Access *access, const int *order, int axes);

// Whether the `count` positions from `first` are neighbouring elements, and if so the first of
// them.
bool walk_is_contiguous(const Walk *walk, int64_t first, size_t count, int64_t *element);

void walk_gather(const Walk *walk, int64_t first, size_t count, size_t size, const void *memory,
                 void *block);
void walk_scatter(const Walk *walk, int64_t first, size_t count, size_t size, void *memory,
                  const void *block);
void walk_indices(const Walk *walk, int64_t first, size_t count, int64_t *block);

// Copies `count` elements of `size` bytes. The strides are in elements, and may be 0.
void copy_strided(void *to, int64_t to_stride, const void *from, int64_t from_stride, size_t count,
                  size_t size);

#endif
