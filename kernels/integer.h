// Scalar functions of the integer type T, with NumPy's results: arithmetic wraps, division by zero
// gives 0, and a shift by the width or more shifts everything out.

#define WRAP(a, operator, b) ((T)((u64)(a) operator(u64)(b)))
#define IS_SIGNED ((T)-1 < (T)1)
#define BELOW_ZERO(a) (IS_SIGNED && (a) < (T)1 && (a) != 0)
#define IS_MINUS_ONE(a) (IS_SIGNED && (a) == (T)-1)
#define BITS (8 * sizeof(T))

FN T TYPED(lowest)(void) {
    return (T)(IS_SIGNED ? 1UL << (BITS - 1) : 0);
}
FN T TYPED(highest)(void) {
    return (T)~TYPED(lowest)();
}
FN T TYPED(add)(T a, T b) {
    return WRAP(a, +, b);
}
FN T TYPED(subtract)(T a, T b) {
    return WRAP(a, -, b);
}
FN T TYPED(multiply)(T a, T b) {
    return WRAP(a, *, b);
}
FN T TYPED(negative)(T a) {
    return WRAP(0, -, a);
}
FN T TYPED(absolute)(T a) {
    return (T)(BELOW_ZERO(a) ? TYPED(negative)(a) : a);
}
FN T TYPED(sign)(T a) {
    return (T)(BELOW_ZERO(a) ? -1 : a != 0);
}
FN u8 TYPED(equal)(T a, T b) {
    return a == b;
}
FN u8 TYPED(less)(T a, T b) {
    return a < b;
}
FN u8 TYPED(less_equal)(T a, T b) {
    return a <= b;
}
FN u8 TYPED(is_nan)(T a) {
    (void)a;
    return 0;
}
FN T TYPED(maximum)(T a, T b) {
    return (T)(a > b ? a : b);
}
FN T TYPED(minimum)(T a, T b) {
    return (T)(a < b ? a : b);
}

// The divisor -1 is kept from the hardware, which traps on the lowest value over it.
FN T TYPED(fmod)(T a, T b) {
    return (T)(b == 0 || IS_MINUS_ONE(b) ? 0 : a % b);
}
FN T TYPED(remainder)(T a, T b) {
    const T rest = TYPED(fmod)(a, b);
    return WRAP(rest, +, rest != 0 && BELOW_ZERO(rest) != BELOW_ZERO(b) ? b : 0);
}
FN T TYPED(floor_divide)(T a, T b) {
    if (b == 0)
        return 0;
    if (IS_MINUS_ONE(b))
        return TYPED(negative)(a);
    return WRAP(a / b, -, a % b != 0 && BELOW_ZERO(a) != BELOW_ZERO(b));
}

// The graph checks for negative exponents.
FN T TYPED(power)(T a, T b) {
    T result = 1;
    for (b = (T)(BELOW_ZERO(b) ? 0 : b); b != 0; b = (T)(b / 2)) {
        if (b & 1)
            result = WRAP(result, *, a);
        a = WRAP(a, *, a);
    }
    return result;
}

FN u64 TYPED(magnitude)(T a) {
    return BELOW_ZERO(a) ? 0 - (u64)a : (u64)a;
}
FN T TYPED(gcd)(T a, T b) {
    u64 x = TYPED(magnitude)(a), y = TYPED(magnitude)(b);
    while (y != 0) {
        const u64 rest = x % y;
        x = y;
        y = rest;
    }
    return (T)x;
}
FN T TYPED(lcm)(T a, T b) {
    const u64 divisor = TYPED(magnitude)(TYPED(gcd)(a, b));
    return (T)(divisor == 0 ? 0 : TYPED(magnitude)(a) / divisor * TYPED(magnitude)(b));
}

FN T TYPED(bitwise_and)(T a, T b) {
    return (T)(a & b);
}
FN T TYPED(bitwise_or)(T a, T b) {
    return (T)(a | b);
}
FN T TYPED(bitwise_xor)(T a, T b) {
    return (T)(a ^ b);
}
FN T TYPED(left_shift)(T a, T b) {
    return (T)((u64)b < BITS ? (u64)a << (u64)b : 0);
}
FN T TYPED(right_shift)(T a, T b) {
    if ((u64)b < BITS)
        return (T)(a >> (u64)b);
    return (T)(BELOW_ZERO(a) ? -1 : 0);
}
FN T TYPED(bitwise_count)(T a) {
#ifdef __CUDA_ARCH__
    return (T)__popcll(TYPED(magnitude)(a));
#else
    return (T)__builtin_popcountl(TYPED(magnitude)(a));
#endif
}

// C leaves a float beyond the integer's range undefined, and GPUs saturate. These give what NumPy
// gives on x86-64, on every device.
#define TRUNCATION(F)                                                                              \
    FN T PASTE(T, _from_##F)(F a) {                                                                \
        if (sizeof(T) < 4 || (sizeof(T) == 4 && IS_SIGNED))                                        \
            return (T)(i32)(a > (F)-2147483648.0 && a < (F)2147483648.0 ? a : (F)-2147483648.0);   \
        const F edge = (F)9223372036854775808.0;                                                   \
        if (sizeof(T) == 8 && !IS_SIGNED && a >= edge)                                             \
            return (T)(a < 2 * edge ? (u64)a : 0);                                                 \
        return (T)(i64)(a > -edge && a < edge ? a : -edge);                                        \
    }
TRUNCATION(f32)
TRUNCATION(f64)

#undef TRUNCATION
#undef BITS
#undef IS_MINUS_ONE
#undef BELOW_ZERO
#undef IS_SIGNED
#undef WRAP
