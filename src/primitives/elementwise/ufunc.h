// The builder of NumPy's elementwise functions: it finds the dtype by the row's rule, converts the
// operands, and applies the row's `formula` or else its ScalarOp.
#ifndef ARRAYD_PRIMITIVES_ELEMENTWISE_UFUNC_H
#define ARRAYD_PRIMITIVES_ELEMENTWISE_UFUNC_H

#include "runtime/convert.h"
#include "runtime/formula.h"

// For the second operand in a formula of one.
#define UNUSED __attribute__((unused))

#define UFUNC_OPTIONS                                                                              \
    "out=None, *, dtype=None, where=True, casting='same_kind', order='K', subok=True"
#define ONE_OPERAND "x, /, " UFUNC_OPTIONS
#define TWO_OPERANDS "x1, x2, /, " UFUNC_OPTIONS

Value ufunc_unary(Call *call);
Value ufunc_binary(Call *call);

// Turns those of the values that are not Python numbers into arrays, and gives the dtype that all
// of them promote to.
bool operands_promote(Env *env, Value *values, size_t count, DType *dtype);

// Whether the call's `casting` lets these operands, which have been promoted, become `dtype`.
bool operands_check_casts(const Call *call, const Value *operands, size_t count, DType dtype);

// Reads the `dtype` of a function of `count` operands whose result is bool.
bool ufunc_check_truth_dtype(const Call *call, size_t count);

#endif
