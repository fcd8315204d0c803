// The elementary functions that series.h lacks, through SLEEF, a vector at a time, accurate to one
// unit in the last place. A short end is padded, so an element's result does not depend on where it
// stands.
#include "backend/cpu/vector/vector.h"

#include <sleef.h>

#if defined(__AVX512F__)
#define SLEEF_f32(name, accuracy) Sleef_##name##f16_##accuracy##avx512f
#define SLEEF_f64(name, accuracy) Sleef_##name##d8_##accuracy##avx512f
#elif defined(__AVX2__)
#define SLEEF_f32(name, accuracy) Sleef_##name##f8_##accuracy##avx2
#define SLEEF_f64(name, accuracy) Sleef_##name##d4_##accuracy##avx2
#else
#define SLEEF_f32(name, accuracy) Sleef_##name##f4_##accuracy
#define SLEEF_f64(name, accuracy) Sleef_##name##d2_##accuracy
#endif

typedef f32 Vector_f32 __attribute__((vector_size(VECTOR_BYTES)));
typedef f64 Vector_f64 __attribute__((vector_size(VECTOR_BYTES)));

// X(operation, SLEEF's name, its accuracy, operands)
#define FUNCTIONS(X)                                                                               \
    X(exp, exp, u10, 1)                                                                            \
    X(exp2, exp2, u10, 1)                                                                          \
    X(expm1, expm1, u10, 1)                                                                        \
    X(log, log, u10, 1)                                                                            \
    X(log2, log2, u10, 1)                                                                          \
    X(log10, log10, u10, 1)                                                                        \
    X(log1p, log1p, u10, 1)                                                                        \
    X(cbrt, cbrt, u10, 1)                                                                          \
    X(sin, sin, u10, 1)                                                                            \
    X(cos, cos, u10, 1)                                                                            \
    X(tan, tan, u10, 1)                                                                            \
    X(arcsin, asin, u10, 1)                                                                        \
    X(arccos, acos, u10, 1)                                                                        \
    X(arctan, atan, u10, 1)                                                                        \
    X(sinh, sinh, u10, 1)                                                                          \
    X(cosh, cosh, u10, 1)                                                                          \
    X(tanh, tanh, u10, 1)                                                                          \
    X(arcsinh, asinh, u10, 1)                                                                      \
    X(arccosh, acosh, u10, 1)                                                                      \
    X(arctanh, atanh, u10, 1)                                                                      \
    X(arctan2, atan2, u10, 2)                                                                      \
    X(hypot, hypot, u05, 2)                                                                        \
    X(power, pow, u10, 2)

#define OPERANDS_1(a, b) a
#define OPERANDS_2(a, b) a, b

// SLEEF overflows early in several functions, such as asinh beyond the square root of the largest
// number, and loses subnormal operands in others. The C library recomputes the results that are not
// finite and those of such operands.
#define SMALLEST_f32 0x1p-100F
#define SMALLEST_f64 0x1p-900
#define SUSPECT(T, result, a, b)                                                                   \
    (is_nan_##T(result) | is_inf_##T(result) | ((absolute_##T(a) < SMALLEST_##T) & ((a) != 0)) |   \
     ((absolute_##T(b) < SMALLEST_##T) & ((b) != 0)))

#define DEFINE_LOOP(T, op, name, accuracy, operands)                                               \
    FN void step_##op##_##T(T *out, const T *a, const T *b, size_t bytes) {                        \
        Vector_##T x = {0}, y = {0};                                                               \
        memcpy(&x, a, bytes);                                                                      \
        memcpy(&y, b, bytes);                                                                      \
        x = SLEEF_##T(name, accuracy)(OPERANDS_##operands(x, y));                                  \
        memcpy(out, &x, bytes);                                                                    \
    }                                                                                              \
    static void loop_##op##_##T(void *restrict results, const void *first, const void *second,     \
                                size_t count) {                                                    \
        T *out = results;                                                                          \
        const T *a = first, *b = (operands) == 2 ? second : first;                                 \
        size_t done = 0;                                                                           \
        for (; (count - done) * sizeof(T) >= VECTOR_BYTES; done += VECTOR_BYTES / sizeof(T))       \
            step_##op##_##T(out + done, a + done, b + done, VECTOR_BYTES);                         \
        if (done < count)                                                                          \
            step_##op##_##T(out + done, a + done, b + done, (count - done) * sizeof(T));           \
        int any = 0;                                                                               \
        for (size_t i = 0; i < count; i++)                                                         \
            any |= SUSPECT(T, out[i], a[i], b[i]);                                                 \
        for (size_t i = 0; any && i < count; i++)                                                  \
            if (SUSPECT(T, out[i], a[i], b[i]))                                                    \
                out[i] = op##_##T(OPERANDS_##operands(a[i], b[i]));                                \
    }
#define DEFINE_LOOPS(...) DEFINE_LOOP(f32, __VA_ARGS__) DEFINE_LOOP(f64, __VA_ARGS__)
FUNCTIONS(DEFINE_LOOPS)

#define ENTRIES(op, ...) [SCALAR_##op] = {loop_##op##_f32, loop_##op##_f64},

Loop FOR_SET(find_sleef)(ScalarOp op, DType type) {
    static const Loop loops[SCALAR_OP_COUNT][2] = {FUNCTIONS(ENTRIES)};
    return type == DTYPE_FLOAT32 ? loops[op][0] : type == DTYPE_FLOAT64 ? loops[op][1] : NULL;
}
