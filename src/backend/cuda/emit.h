// Writes a kernel's CUDA source: the files of kernels/ that it needs, around its fused body. The
// text depends on the variant and the instructions alone, so no byte of a client's reaches NVRTC.
#ifndef ARRAYD_BACKEND_CUDA_EMIT_H
#define ARRAYD_BACKEND_CUDA_EMIT_H

#include "backend/cuda/variant.h"
#include "base/text.h"

void emit_kernel(Text *source, const Kernel *kernel, const Variant *variant);

// Appends a file of kernels/.
void emit_file(Text *out, const char *name);

// Appends the scalar functions of a type, and its reducers that compare if it `is_ordered`.
void emit_type(Text *out, DType dtype, bool is_ordered);

#endif
