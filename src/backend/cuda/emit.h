// Writes a kernel's CUDA source: the files of kernels/ that it needs, around its fused body. The
// text depends on the variant and the instructions alone, so no byte of a client's reaches NVRTC.
#ifndef ARRAYD_BACKEND_CUDA_EMIT_H
#define ARRAYD_BACKEND_CUDA_EMIT_H

#include "backend/cuda/variant.h"
#include "base/text.h"

void emit_kernel(Text *source, const Kernel *kernel, const Variant *variant);

// The source of the kernel that interprets tapes.
void emit_tape(Text *source);

#endif
