// The CUDA source of the kernels that run tapes.
#ifndef ARRAYD_BACKEND_CUDA_TAPE_SOURCE_H
#define ARRAYD_BACKEND_CUDA_TAPE_SOURCE_H

#include "backend/cuda/tape/bodies.h"
#include "base/text.h"

// With these bodies compiled in; or with NULL, the one that interprets any tape.
void tape_emit_source(Text *out, const Bodies *bodies);

#endif
