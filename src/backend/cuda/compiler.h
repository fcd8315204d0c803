// Turns kernel source into something that the driver loads, with NVRTC.
#ifndef ARRAYD_BACKEND_CUDA_COMPILER_H
#define ARRAYD_BACKEND_CUDA_COMPILER_H

#include "backend/cuda/libraries.h"
#include "base/text.h"

typedef struct {
    const Nvrtc *nvrtc;
    char target[32]; // "sm_90" gives a cubin, "compute_90" PTX
} Compiler;

// Chooses the target for a GPU: its own architecture, or PTX if it is newer than the NVRTC.
bool compiler_init(Compiler *compiler, Cuda *cuda, int compute_capability, Error *error);

// Appends the cubin or PTX to `image`.
bool compiler_compile(const Compiler *compiler, const char *source, Text *image, Error *error);

#endif
