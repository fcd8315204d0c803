// Writes a kernel's own arithmetic, as the types and functions that its schedule's source calls.
#ifndef ARRAYD_BACKEND_CUDA_BODY_H
#define ARRAYD_BACKEND_CUDA_BODY_H

#include "backend/cuda/variant.h"
#include "base/text.h"

void body_emit(Text *out, const Kernel *kernel, const Variant *variant);

#endif
