// A loop for each cast that a kernel may hold.
#include "backend/cpu/vector/vector.h"

// The casts, as X(from dtype, from type, to dtype, to type, the conversion of `value`).
#define TO_INTEGERS(X, FROM, From, how)                                                            \
    X(FROM, From, INT8, i8, how(i8, From))                                                         \
    X(FROM, From, INT16, i16, how(i16, From))                                                      \
    X(FROM, From, INT32, i32, how(i32, From))                                                      \
    X(FROM, From, INT64, i64, how(i64, From))                                                      \
    X(FROM, From, UINT8, u8, how(u8, From))                                                        \
    X(FROM, From, UINT16, u16, how(u16, From))                                                     \
    X(FROM, From, UINT32, u32, how(u32, From))                                                     \
    X(FROM, From, UINT64, u64, how(u64, From))
#define TO_OTHERS(X, FROM, From)                                                                   \
    X(FROM, From, BOOL, u8, value != 0)                                                            \
    X(FROM, From, FLOAT32, f32, (f32)value)                                                        \
    X(FROM, From, FLOAT64, f64, (f64)value)
#define AS_IN_C(To, From) (To) value
#define BY_FUNCTION(To, From) To##_from_##From(value)
#define FROM_INTEGER(FROM, From, X) TO_INTEGERS(X, FROM, From, AS_IN_C) TO_OTHERS(X, FROM, From)
#define FROM_REAL(FROM, From, X)                                                                   \
    TO_INTEGERS(X, FROM, From, BY_FUNCTION)                                                        \
    TO_OTHERS(X, FROM, From) X(FROM, From, FLOAT16, f16, BY_FUNCTION(f16, From))
#define CASTS(X)                                                                                   \
    INTEGER_TYPES(FROM_INTEGER, X)                                                                 \
    REAL_TYPES(FROM_REAL, X) X(FLOAT16, f16, FLOAT32, f32, BY_FUNCTION(f32, f16))

#define DEFINE_CAST(FROM, From, TO, To, conversion)                                                \
    static void cast_##FROM##_##TO(void *restrict out, const void *restrict in,                    \
                                   const void *unused, size_t count) {                             \
        (void)unused;                                                                              \
        for (size_t i = 0; i < count; i++) {                                                       \
            const From value = ((const From *)in)[i];                                              \
            ((To *)out)[i] = conversion;                                                           \
        }                                                                                          \
    }
CASTS(DEFINE_CAST)

#define CAST_ENTRY(FROM, From, TO, To, conversion) [DTYPE_##FROM][DTYPE_##TO] = cast_##FROM##_##TO,

Loop FOR_SET(find_cast)(DType from, DType to) {
    static const Loop loops[DTYPE_COUNT][DTYPE_COUNT] = {CASTS(CAST_ENTRY)};
    return loops[arithmetic_type(from)][to];
}
