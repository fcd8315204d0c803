// From a kernel's source to code on a GPU.
#ifndef ARRAYD_BACKEND_CUDA_MODULE_H
#define ARRAYD_BACKEND_CUDA_MODULE_H

#include "backend/cuda/gpu.h"

// Loads the source's function `run`, from the disk cache or else from NVRTC, and counts which.
// It frees the source.
bool gpu_build(Gpu *gpu, Context *context, Text *source, Compiled *compiled);

// The same from an image. False if the driver refuses it.
bool gpu_load(Gpu *gpu, const void *image, Compiled *compiled);

void gpu_unload(void *gpu, void *module);

// Compiles a small kernel, never from the cache; unless `gpu` is NULL, runs it and checks its
// result. That also takes the start-up of the compiler and the pool out of the first request.
bool gpu_try_compiler(Gpu *gpu, const Compiler *compiler, Error *error);

#endif
