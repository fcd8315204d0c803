// The argument `out=`: how its dtype changes a call, and how the result gets into it.
#ifndef ARRAYD_RUNTIME_OUTPUT_H
#define ARRAYD_RUNTIME_OUTPUT_H

#include "runtime/op.h"

// Call before the build. Where NumPy computes in a dtype that depends on that of `out`, this fills
// in the call's `dtype`.
bool output_prepare(Call *call, Value out);

// Casts the result by `casting`, or if that is NULL by the function's own rule, writes it, and
// gives `out`.
Value output_write(Env *env, const Op *op, Value result, Value out, const Span *casting);

#endif
