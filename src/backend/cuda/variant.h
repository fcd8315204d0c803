// How a kernel is compiled for a GPU. tuning.h chooses it.
#ifndef ARRAYD_BACKEND_CUDA_VARIANT_H
#define ARRAYD_BACKEND_CUDA_VARIANT_H

#include "backend/cuda/method.h"

// With the instructions, it is the kernel's key, so it has no padding. kernels/access.cuh and the
// method's file explain the terms.
typedef struct {
    uint32_t unit, packed, broadcast, still, common, crosswise;
    // Of serial loops, as kernels/loop.cuh and load.cuh have them.
    uint32_t preloaded, unit_steps[KERNEL_MAX_LOOP_AXES];
    uint8_t trips[KERNEL_MAX_LOOP_AXES];
    // A tile's width, a short row's length, a column's run, or a kept row's packs in registers.
    uint16_t span;
    uint16_t strip; // of a row of planes, as kernels/sweep.cuh has it
    uint8_t method, outer_axes, inner_axes, fast_axis;
    uint8_t width, unroll, resident_blocks, wide_indices;
    uint8_t loop_unroll, trip_run;
    uint8_t skewed, reorders; // of a scan, as kernels/skew.cuh and column_scan.cuh have them
} Variant;

// Whether the main access, if there is one, takes whole packs at once.
bool variant_is_aligned(const Kernel *kernel, const Variant *variant);

// At least the size of the kernel's State.
size_t variant_state_bytes(const Kernel *kernel);

// Whether it is a load that the schedule makes ahead of the arithmetic.
static inline bool variant_preloads(const Variant *variant, const Instruction *instruction) {
    return instruction->code == CODE_LOAD && instruction->scope == SCOPE_ELEMENT &&
           (!instruction->loop || variant->preloaded >> instruction->access & 1);
}

static inline bool variant_sorts(const Variant *variant) {
    return variant->method == METHOD_MERGE || variant->method == METHOD_RADIX;
}

#endif
