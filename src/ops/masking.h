// `where=`, for the rows that have it: the elementwise functions and the reductions.
#ifndef ARRAYD_OPS_MASKING_H
#define ARRAYD_OPS_MASKING_H

#include "ops/op.h"

// Whether a row's `where` is this module's to apply, and not its builder's.
bool masking_applies(const Op *op);

// Builds the call for the elements where the mask is true. `out` and `initial` may be absent.
Value masking_build(Call *call, Value where, Value out, Value initial);

// nanmean, nanvar or nanstd, or one of those without "nan", of the elements in a mask of a's shape.
Value missing_moment(Call *call, Node *a, Node *mask);

#endif
