// Copies between a strided access and a contiguous block, for a run of positions in a space.
#ifndef ARRAYD_BACKEND_CPU_WALK_H
#define ARRAYD_BACKEND_CPU_WALK_H

#include "backend/ir/kernel.h"

// One access over some order of a kernel's axes, with the axes that it walks as one merged.
typedef struct {
    int axes;
    int64_t offset;
    int64_t extents[KERNEL_MAX_AXES], strides[KERNEL_MAX_AXES];
} Walk;

// `order` lists `axes` of the kernel's axes, the slowest first.
void walk_init(Walk *walk, const Kernel *kernel, const Access *access, const int *order, int axes);

// Along the last axis.
static inline int64_t walk_stride(const Walk *walk) {
    return walk->strides[walk->axes - 1];
}

// Whether each row of this length lies along the last axis.
static inline bool walk_runs_cover(const Walk *walk, int64_t length) {
    return walk->extents[walk->axes - 1] % length == 0;
}

int64_t walk_element(const Walk *walk, int64_t position);

// Whether the `count` positions from `first` lie along the last axis. Gives the first one's element
// either way.
bool walk_is_run(const Walk *walk, int64_t first, size_t count, int64_t *element);

// The earliest position from which the walk meets the same elements as from this one, as far as a
// broadcast along its first axis shows.
int64_t walk_phase(const Walk *walk, int64_t position);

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
