// Which NVRTC a GPU gets: the newest that suits both it and the driver, and passes a trial.
#ifndef ARRAYD_BACKEND_CUDA_CHOICE_H
#define ARRAYD_BACKEND_CUDA_CHOICE_H

#include "backend/cuda/gpu.h"

// `copies` tells what became of each; free its items. Without a GPU the trial is only compiled.
bool choose_compiler(Cuda *cuda, Gpu *gpu, Compiler *compiler, Copies *copies);

#endif
