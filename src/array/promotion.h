// NumPy 2's rules for the dtype of a result (NEP 50).
#ifndef ARRAYD_ARRAY_PROMOTION_H
#define ARRAYD_ARRAY_PROMOTION_H

#include "array/dtype.h"

// The smallest dtype that holds both. Either may be DTYPE_NONE, which gives the other.
DType promote(DType a, DType b);

// An array's dtype beside a Python number whose default dtype is `weak`: only its kind counts.
DType promote_weak(DType array, DType weak);

// The smallest floating or complex dtype that holds it.
DType promote_to_inexact(DType dtype);

// Of several dtypes. Integers beside a float need only fit it each, whatever they give together.
typedef struct {
    DType common, inexact;
} Promotion;

#define NO_PROMOTION ((Promotion){DTYPE_NONE, DTYPE_NONE})

// Gives the dtype of all so far.
static inline DType promotion_add(Promotion *promotion, DType dtype) {
    promotion->inexact = promote(promotion->inexact, promote_to_inexact(dtype));
    promotion->common = promote(promotion->common, dtype);
    return dtype_is_inexact(promotion->common) ? promotion->inexact : promotion->common;
}

// What sum and prod give: the 64-bit integer for bool and smaller integers.
DType promote_for_sum(DType dtype);

// NumPy's casting='safe' and casting='same_kind'.
bool casts_safely(DType from, DType to);
bool casts_within_kind(DType from, DType to);

#endif
