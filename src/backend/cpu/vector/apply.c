// A loop for each scalar operation and type.
#include "backend/cpu/vector/series.h"

#define LOOP(function, In, Out, call)                                                              \
    static void loop_##function(void *restrict out, const void *restrict first,                    \
                                const void *restrict second, size_t count) {                       \
        const In *a = first, *b = second;                                                          \
        (void)b;                                                                                   \
        for (size_t i = 0; i < count; i++)                                                         \
            ((Out *)out)[i] = call;                                                                \
    }
#define LOOP_UNARY(function, T) LOOP(function, T, T, function(a[i]))
#define LOOP_BINARY(function, T) LOOP(function, T, T, function(a[i], b[i]))
#define LOOP_TEST(function, T) LOOP(function, T, u8, function(a[i]))
#define LOOP_COMPARE(function, T) LOOP(function, T, u8, function(a[i], b[i]))
#define LOOP_PART(function, T) LOOP(function, T, PART_##T, function(a[i]))
#define LOOP_JOIN(function, T) LOOP(function, PART_##T, T, function(a[i], b[i]))

// X(dtype, type, (name, form)) for the types that a row of SCALAR_OPS is defined for.
#define WHEN_0(X, ALL, dtype, T, row)
#define WHEN_1(X, ALL, dtype, T, row) ALL(X, row)
#define WHEN_WIDEST(X, ALL, dtype, T, row) X(dtype, T, row)
#define TYPES_OF(X, name, form, integer, real, complex)                                            \
    WHEN_##integer(X, INTEGER_TYPES, UINT64, u64, (name, form))                                    \
        WHEN_##real(X, REAL_TYPES, FLOAT64, f64, (name, form))                                     \
            WHEN_##complex(X, COMPLEX_TYPES, COMPLEX128, c128, (name, form))
#define UNPACK(...) __VA_ARGS__
#define CALL(macro, ...) macro(__VA_ARGS__)

#define DEFINE_LOOP(T, name, form) LOOP_##form(name##_##T, T)
#define DEFINE_FOR_TYPE(dtype, T, row) CALL(DEFINE_LOOP, T, UNPACK row)
#define DEFINE_FOR_OP(name, form, integer, real, complex, cost)                                    \
    TYPES_OF(DEFINE_FOR_TYPE, name, form, integer, real, complex)
SCALAR_OPS(DEFINE_FOR_OP)

LOOP_UNARY(series_exp, f32)
LOOP_UNARY(series_tanh, f32)

#define ENTRY(dtype, T, name, form) [SCALAR_##name][DTYPE_##dtype] = loop_##name##_##T,
#define ENTRY_FOR_TYPE(dtype, T, row) CALL(ENTRY, dtype, T, UNPACK row)
#define ENTRIES_FOR_OP(name, form, integer, real, complex, cost)                                   \
    TYPES_OF(ENTRY_FOR_TYPE, name, form, integer, real, complex)

Loop FOR_SET(find_apply)(ScalarOp op, DType type) {
    static const Loop loops[SCALAR_OP_COUNT][DTYPE_COUNT] = {SCALAR_OPS(ENTRIES_FOR_OP)};
    if (type == DTYPE_FLOAT32 && (op == SCALAR_exp || op == SCALAR_tanh))
        return op == SCALAR_exp ? loop_series_exp : loop_series_tanh;
    const Loop vectorised = FOR_SET(find_sleef)(op, type);
    return vectorised ? vectorised : loops[op][arithmetic_type(type)];
}

#define QUOTE_(name) #name
#define QUOTE(name) QUOTE_(name)

const Loops FOR_SET(loops) = {QUOTE(INSTRUCTION_SET), FOR_SET(find_apply),  FOR_SET(find_uniform),
                              FOR_SET(find_cast),     FOR_SET(find_select), FOR_SET(find_reducer),
                              FOR_SET(find_draw)};
