// The files of this folder are compiled once for each instruction set, with INSTRUCTION_SET defined
// as its name. This header gives them the scalar definitions of every type.
#ifndef ARRAYD_BACKEND_CPU_VECTOR_VECTOR_H
#define ARRAYD_BACKEND_CPU_VECTOR_VECTOR_H

#include "backend/cpu/loops.h"

#define FOR_SET(name) PASTE(name##_, INSTRUCTION_SET)

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

Loop FOR_SET(find_apply)(ScalarOp op, DType type);
Loop FOR_SET(find_uniform)(ScalarOp op, DType type, int side);
Loop FOR_SET(find_cast)(DType from, DType to);
SelectLoop FOR_SET(find_select)(size_t size);
const ReducerLoops *FOR_SET(find_reducer)(Reducer reducer, DType dtype);
DrawLoop FOR_SET(find_draw)(Distribution distribution, DType dtype);

// SLEEF's version of an operation, or NULL.
Loop FOR_SET(find_sleef)(ScalarOp op, DType type);

// X(dtype, type, extra) for each type that has arithmetic. bool is computed as uint8.
#define INTEGER_TYPES(X, extra)                                                                    \
    X(INT8, i8, extra)                                                                             \
    X(INT16, i16, extra)                                                                           \
    X(INT32, i32, extra)                                                                           \
    X(INT64, i64, extra)                                                                           \
    X(UINT8, u8, extra)                                                                            \
    X(UINT16, u16, extra)                                                                          \
    X(UINT32, u32, extra)                                                                          \
    X(UINT64, u64, extra)
#define REAL_TYPES(X, extra) X(FLOAT32, f32, extra) X(FLOAT64, f64, extra)
#define COMPLEX_TYPES(X, extra) X(COMPLEX64, c64, extra) X(COMPLEX128, c128, extra)

static inline DType arithmetic_type(DType dtype) {
    return dtype == DTYPE_BOOL ? DTYPE_UINT8 : dtype;
}

#include "kernels/accumulate.h"
#include "kernels/complex_math.h"
#include "kernels/philox.h"
#include "kernels/sampling.h"
#include "kernels/special.h"

// clang-format off
#define T i8
#include "kernels/integer.h"
#include "kernels/order.h"
#undef T
#define T i16
#include "kernels/integer.h"
#include "kernels/order.h"
#undef T
#define T i32
#include "kernels/integer.h"
#include "kernels/order.h"
#undef T
#define T i64
#include "kernels/integer.h"
#include "kernels/order.h"
#undef T
#define T u8
#include "kernels/integer.h"
#include "kernels/order.h"
#undef T
#define T u16
#include "kernels/integer.h"
#include "kernels/order.h"
#undef T
#define T u32
#include "kernels/integer.h"
#include "kernels/order.h"
#undef T
#define T u64
#include "kernels/integer.h"
#include "kernels/order.h"
#undef T
#define T f32
#include "kernels/real.h"
#include "kernels/order.h"
#undef T
#define T f64
#include "kernels/real.h"
#include "kernels/order.h"
#undef T
#define T c64
#include "kernels/complex.h"
#include "kernels/order.h"
#undef T
#define T c128
#include "kernels/complex.h"
#include "kernels/order.h"
#undef T
// clang-format on

#endif
