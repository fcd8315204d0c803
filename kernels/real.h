// Scalar functions of the floating type T, with NumPy's results.

#define MATH_f32(name) name##f
#define MATH_f64(name) name
#define MATH(name) PASTE(MATH_, T)(name)
#define LIBRARY_1(name, function)                                                                  \
    FN T PASTE(name##_, T)(T a) {                                                                  \
        return MATH(function)(a);                                                                  \
    }
#define LIBRARY_2(name, function)                                                                  \
    FN T PASTE(name##_, T)(T a, T b) {                                                             \
        return MATH(function)(a, b);                                                               \
    }

LIBRARY_1(absolute, fabs)
LIBRARY_1(floor, floor)
LIBRARY_1(ceil, ceil)
LIBRARY_1(trunc, trunc)
LIBRARY_1(rint, rint)
LIBRARY_1(sqrt, sqrt)
LIBRARY_1(cbrt, cbrt)
LIBRARY_1(exp, exp)
LIBRARY_1(exp2, exp2)
LIBRARY_1(expm1, expm1)
LIBRARY_1(log, log)
LIBRARY_1(log2, log2)
LIBRARY_1(log10, log10)
LIBRARY_1(log1p, log1p)
LIBRARY_1(sin, sin)
LIBRARY_1(cos, cos)
LIBRARY_1(tan, tan)
LIBRARY_1(arcsin, asin)
LIBRARY_1(arccos, acos)
LIBRARY_1(arctan, atan)
LIBRARY_1(sinh, sinh)
LIBRARY_1(cosh, cosh)
LIBRARY_1(tanh, tanh)
LIBRARY_1(arcsinh, asinh)
LIBRARY_1(arccosh, acosh)
LIBRARY_1(arctanh, atanh)
LIBRARY_1(erf, erf)
LIBRARY_1(erfc, erfc)
LIBRARY_2(power, pow)
LIBRARY_2(fmod, fmod)
LIBRARY_2(arctan2, atan2)
LIBRARY_2(copysign, copysign)
LIBRARY_2(nextafter, nextafter)

FN T TYPED(lowest)(void) {
    return (T)-F64_INFINITY;
}
FN T TYPED(highest)(void) {
    return (T)F64_INFINITY;
}
FN T TYPED(add)(T a, T b) {
    return a + b;
}
FN T TYPED(subtract)(T a, T b) {
    return a - b;
}
FN T TYPED(multiply)(T a, T b) {
    return a * b;
}
FN T TYPED(divide)(T a, T b) {
    return a / b;
}
FN T TYPED(negative)(T a) {
    return -a;
}
FN T TYPED(sign)(T a) {
    return a != a ? a : (T)((a > 0) - (a < 0));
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
    return a != a;
}
FN u8 TYPED(is_inf)(T a) {
    return MATH(fabs)(a) == (T)F64_INFINITY;
}
FN u8 TYPED(sign_bit)(T a) {
    return MATH(copysign)((T)1, a) < 0;
}
FN T TYPED(maximum)(T a, T b) {
    return ((a > b) | (a != a)) ? a : b;
}
FN T TYPED(minimum)(T a, T b) {
    return ((a < b) | (a != a)) ? a : b;
}

// CUDA's hypot overflows at the largest number, however small the other side is.
FN T TYPED(hypot)(T a, T b) {
    const T x = MATH(fabs)(a), y = MATH(fabs)(b);
    return x + y == TYPED(maximum)(x, y) ? x + y : MATH(hypot)(a, b);
}

// The result has the divisor's sign, as in Python.
FN T TYPED(remainder)(T a, T b) {
    const T rest = MATH(fmod)(a, b);
    if (rest == 0)
        return MATH(copysign)((T)0, b);
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

// floor(a / b) is wrong where the quotient rounds up to a whole number, as in 1.0 // 0.1.
FN T TYPED(floor_divide)(T a, T b) {
    if (b == 0)
        return a / b;
    const T rest = MATH(fmod)(a, b);
    const T quotient = (a - rest) / b - (T)(rest != 0 && (rest < 0) != (b < 0));
    if (quotient == 0)
        return MATH(copysign)((T)0, a / b);
    const T whole = MATH(floor)(quotient);
    return quotient - whole > (T)0.5 ? whole + 1 : whole;
}

// The exponent is a whole number held in a float.
FN T TYPED(ldexp)(T a, T b) {
    return MATH(ldexp)(a, (int)MATH(fmax)((T)-100000, MATH(fmin)(b, (T)100000)));
}

#undef LIBRARY_2
#undef LIBRARY_1
#undef MATH
