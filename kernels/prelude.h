// Types and conversions for all code in kernels/. The .h files here are C that both the C compiler
// and NVRTC accept; the .cuh files are for NVRTC alone. None of them includes a CUDA header, and
// none uses anything newer than sm_52.
#ifndef ARRAYD_KERNELS_PRELUDE_H
#define ARRAYD_KERNELS_PRELUDE_H

#ifdef __CUDACC_RTC__
#define FN static __device__ __forceinline__
#define LARGE_FN static __device__ __noinline__
#define F64_INFINITY __longlong_as_double(0x7FF0000000000000LL)
#define F64_NAN __longlong_as_double(0x7FF8000000000000LL)
#else
#include <math.h>
#include <stdbool.h>
#include <string.h>
#define FN static inline __attribute__((always_inline))
#define LARGE_FN static __attribute__((unused))
#define F64_INFINITY ((double)INFINITY)
#define F64_NAN ((double)NAN)
#endif

#ifdef __cplusplus
#define ALIGNED(bytes) alignas(bytes)
#else
#define ALIGNED(bytes) _Alignas(bytes)
#endif

typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long i64;
typedef unsigned char u8; // also bool, which is always 0 or 1
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long u64;
typedef unsigned short f16; // its bits: arithmetic on float16 is done in float32
typedef float f32;
typedef double f64;
typedef struct {
    ALIGNED(8) f32 re;
    f32 im;
} c64;
typedef struct {
    ALIGNED(16) f64 re;
    f64 im;
} c128;

// integer.h, real.h, complex.h and order.h are read once for each type, with T defined as it.
#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)
#define TYPED(name) PASTE(name##_, T)

#define F64_PI 3.14159265358979323846
#define F64_LN2 0.693147180559945309417

FN f32 f32_from_f16(f16 half) {
    f32 value;
#ifdef __CUDA_ARCH__
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
#else
    const u32 rest = half & 0x7FFFU;
    const f32 tiny = (f32)(i32)rest * 0x1p-24F;
    u32 tiny_bits;
    memcpy(&tiny_bits, &tiny, sizeof tiny_bits);
    const u32 bias = rest >= 0x7C00 ? 0x70000000U : 0x38000000U;
    const u32 bits = (rest < 0x400 ? tiny_bits : (rest << 13) + bias) | (half & 0x8000U) << 16;
    memcpy(&value, &bits, sizeof value);
#endif
    return value;
}

FN f16 f16_from_f64(f64 value) {
#ifdef __CUDA_ARCH__
    f16 half;
    asm("cvt.rn.f16.f64 %0, %1;" : "=h"(half) : "d"(value));
    return half;
#else
    // Adding 2^28 leaves the subnormal result, rounded to even, in the lowest bits.
    const f64 size = fabs(value), shifted = size + 0x1p28;
    u64 bits, tiny;
    memcpy(&bits, &value, sizeof bits);
    memcpy(&tiny, &shifted, sizeof tiny);
    const u64 rest = (bits & ~(1UL << 63)) - (1008UL << 52);
    const u64 normal = (rest + (1UL << 41) - 1 + (rest >> 42 & 1)) >> 42;
    const u64 finite = size < 0x1p-14 ? tiny & 0x7FF : normal;
    const u64 special = size != size ? 0x7E00 : 0x7C00;
    return (f16)((size < 65520 ? finite : special) | (bits >> 48 & 0x8000));
#endif
}

FN f16 f16_from_f32(f32 value) {
#ifdef __CUDA_ARCH__
    f16 half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
    return half;
#else
    return f16_from_f64(value);
#endif
}

#endif
