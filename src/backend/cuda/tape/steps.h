// Translates a kernel's instructions into the operations of a tape; kernels/tape.h has their form.
#ifndef ARRAYD_BACKEND_CUDA_TAPE_STEPS_H
#define ARRAYD_BACKEND_CUDA_TAPE_STEPS_H

#include "backend/ir/kernel.h"
#include "kernels/tape.h"

enum { STEPS_MAX_OPERATIONS = 250 };

// A step for each pass. They hold for any extents, strides, offsets and scalars.
typedef struct {
    int count, operation_count;
    bool scans;
    struct StepRuns {
        u8 loads, before, joins, after;
    } runs[KERNEL_MAX_PASSES];
    TapeOperation operations[STEPS_MAX_OPERATIONS];
} Steps;

// Whether a tape has this operation for a type, as scalar_op_type gives it.
bool steps_have_op(ScalarOp op, DType type);

// False for a kernel with an instruction that a tape lacks, or with too many.
bool steps_translate(const Kernel *kernel, Steps *steps);

// The words that come before the operations in each step.
static inline size_t steps_head_words(const Kernel *kernel) {
    return (sizeof(TapeStep) + (size_t)kernel->access_count * sizeof(TapeAccess)) / sizeof(u64) +
           (size_t)kernel->scalar_words;
}

#endif
