// Turns kernel source into something that the driver loads, with NVRTC.
#ifndef ARRAYD_BACKEND_CUDA_COMPILER_H
#define ARRAYD_BACKEND_CUDA_COMPILER_H

#include "backend/cuda/libraries.h"
#include "base/text.h"

typedef struct {
    Nvrtc nvrtc;
    int version;
    size_t library_bytes; // which tells apart the patch releases of a version
    char target[32];      // "sm_90" gives a cubin, "compute_90" PTX
} Compiler;

bool compiler_makes_ptx(const Compiler *compiler);

// What compiler_compile would give for this source is kept under this key.
DiskKey compiler_key(const Compiler *compiler, const char *source);

// Appends the cubin or PTX to `image`.
bool compiler_compile(const Compiler *compiler, const char *source, Text *image, Error *error);

#endif
