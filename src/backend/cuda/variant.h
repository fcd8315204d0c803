// How a kernel is compiled for a GPU, by rules on its extents, strides and dtypes.
#ifndef ARRAYD_BACKEND_CUDA_VARIANT_H
#define ARRAYD_BACKEND_CUDA_VARIANT_H

#include "backend/kernel.h"

// Each has its file in kernels/.
typedef enum {
    METHOD_MAP,
    METHOD_TILE,
    METHOD_ROW,
    METHOD_COLUMN,
    METHOD_SHORT,
    METHOD_RESIDENT,
    METHOD_SCAN,
    METHOD_CHAIN,
    METHOD_MERGE,
    METHOD_RADIX,
} Method;

// With the instructions, it is the kernel's key, so it has no padding. kernels/access.cuh and the
// method's file explain the terms.
typedef struct {
    uint32_t unit, packed, broadcast, still, crosswise;
    uint16_t span;
    uint8_t method, outer_axes, inner_axes, fast_axis;
    uint8_t width, unroll, resident_blocks, wide_indices;
    uint16_t unused;
} Variant;

Variant variant_choose(const Kernel *kernel);

// At least the size of the kernel's State.
size_t variant_state_bytes(const Kernel *kernel);

// Of a scan: whether enough rows lie side by side in memory for each to have one thread.
bool variant_scans_abreast(const Kernel *kernel);

// Of a reduction: whether each result has loads of its own that stand still, and meets loads that
// it shares with its neighbours, as where every point meets every other.
bool variant_pairs_up(const Kernel *kernel);

static inline bool variant_sorts(const Variant *variant) {
    return variant->method == METHOD_MERGE || variant->method == METHOD_RADIX;
}

#endif
