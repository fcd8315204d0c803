// Writes small kernels onto a tape.
#ifndef ARRAYD_BACKEND_CUDA_TAPE_WRITER_H
#define ARRAYD_BACKEND_CUDA_TAPE_WRITER_H

#include "backend/cuda/tape/steps.h"

typedef struct {
    unsigned threads; // that its steps keep busy
    Tape tape;
} TapeWriter;

// Whether the kernel's extents and strides suit a tape. If steps_translate succeeds too, it always
// goes on one, so the order of a reduction's terms never depends on what has been compiled.
bool tape_fits(const Kernel *kernel);

// False, with nothing written, if the tape has no room left. An empty one always has.
bool tape_write(TapeWriter *writer, const Kernel *kernel, const Steps *steps,
                void *const *addresses);

#endif
