// Loops of the commonest operations with one operand the same throughout, and so in a register.
#include "backend/cpu/vector/vector.h"

#define OPERATIONS(dtype, T, X)                                                                    \
    X(add, dtype, T)                                                                               \
    X(subtract, dtype, T)                                                                          \
    X(multiply, dtype, T) X(divide, dtype, T) X(maximum, dtype, T) X(minimum, dtype, T)

#define LOOP(name, T, side, result)                                                                \
    static void loop_##name##_##T##_##side(void *restrict out, const void *restrict first,         \
                                           const void *restrict second, size_t count) {            \
        const T *a = first, *b = second;                                                           \
        for (size_t i = 0; i < count; i++)                                                         \
            ((T *)out)[i] = result;                                                                \
    }
#define DEFINE_LOOPS(name, dtype, T)                                                               \
    LOOP(name, T, 0, name##_##T(*a, b[i])) LOOP(name, T, 1, name##_##T(a[i], *b))
REAL_TYPES(OPERATIONS, DEFINE_LOOPS)

#define ENTRY(name, dtype, T)                                                                      \
    [SCALAR_##                                                                                     \
        name][DTYPE_##dtype == DTYPE_FLOAT64] = {loop_##name##_##T##_0, loop_##name##_##T##_1},

Loop FOR_SET(find_uniform)(ScalarOp op, DType type, int side) {
    static const Loop loops[SCALAR_OP_COUNT][2][2] = {REAL_TYPES(OPERATIONS, ENTRY)};
    return type == DTYPE_FLOAT32 || type == DTYPE_FLOAT64 ? loops[op][type == DTYPE_FLOAT64][side]
                                                          : NULL;
}
