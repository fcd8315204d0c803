// The kernel that interprets tapes. A GPU loads it once, from the build or by a compile, and keeps
// it.
#ifndef ARRAYD_BACKEND_CUDA_TAPE_READER_H
#define ARRAYD_BACKEND_CUDA_TAPE_READER_H

#include "backend/cuda/gpu.h"

// Waits for it, or compiles it, unless it is there. Afterwards it is `gpu->tape_reader`.
bool reader_require(Gpu *gpu, Context *context);

// Has a thread fetch it before the first request does. The second waits for that thread.
void reader_start_early(Gpu *gpu);
void reader_finish_early(Gpu *gpu);

#endif
