// Scalar functions of the complex type T, with NumPy's results. Order is by real, then imaginary
// part. The elementary functions are computed in double precision by complex_math.h.

#define PART_c64 f32
#define PART_c128 f64
#define P PASTE(PART_, T)
#define PART(name) PASTE(name##_, P)

FN T TYPED(join)(P re, P im) {
    const T z = {re, im};
    return z;
}
FN T TYPED(narrow)(c128 z) {
    return TYPED(join)((P)z.re, (P)z.im);
}

#define ELEMENTARY(name)                                                                           \
    FN T PASTE(name##_, T)(T a) {                                                                  \
        return TYPED(narrow)(z_##name(z_make(a.re, a.im)));                                        \
    }
ELEMENTARY(sqrt)
ELEMENTARY(exp)
ELEMENTARY(exp2)
ELEMENTARY(expm1)
ELEMENTARY(log)
ELEMENTARY(log2)
ELEMENTARY(log10)
ELEMENTARY(log1p)
ELEMENTARY(sin)
ELEMENTARY(cos)
ELEMENTARY(tan)
ELEMENTARY(arcsin)
ELEMENTARY(arccos)
ELEMENTARY(arctan)
ELEMENTARY(sinh)
ELEMENTARY(cosh)
ELEMENTARY(tanh)
ELEMENTARY(arcsinh)
ELEMENTARY(arccosh)
ELEMENTARY(arctanh)

FN T TYPED(lowest)(void) {
    return TYPED(join)(PART(lowest)(), PART(lowest)());
}
FN T TYPED(highest)(void) {
    return TYPED(join)(PART(highest)(), PART(highest)());
}
FN P TYPED(real)(T a) {
    return a.re;
}
FN P TYPED(imag)(T a) {
    return a.im;
}
FN T TYPED(add)(T a, T b) {
    return TYPED(join)(a.re + b.re, a.im + b.im);
}
FN T TYPED(subtract)(T a, T b) {
    return TYPED(join)(a.re - b.re, a.im - b.im);
}
FN T TYPED(multiply)(T a, T b) {
    return TYPED(join)(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}
FN T TYPED(negative)(T a) {
    return TYPED(join)(-a.re, -a.im);
}
FN T TYPED(rint)(T a) {
    return TYPED(join)(PART(rint)(a.re), PART(rint)(a.im));
}

// Smith's method, which does not overflow in the square of the divisor.
FN T TYPED(divide)(T a, T b) {
    if (b.re == 0 && b.im == 0)
        return TYPED(join)(a.re / PART(absolute)(b.re), a.im / PART(absolute)(b.im));
    if (PART(absolute)(b.re) >= PART(absolute)(b.im)) {
        const P ratio = b.im / b.re, scale = 1 / (b.re + b.im * ratio);
        return TYPED(join)((a.re + a.im * ratio) * scale, (a.im - a.re * ratio) * scale);
    }
    const P ratio = b.re / b.im, scale = 1 / (b.im + b.re * ratio);
    return TYPED(join)((a.re * ratio + a.im) * scale, (a.im * ratio - a.re) * scale);
}

FN u8 TYPED(is_nan)(T a) {
    return PART(is_nan)(a.re) | PART(is_nan)(a.im);
}
FN u8 TYPED(is_inf)(T a) {
    return PART(is_inf)(a.re) | PART(is_inf)(a.im);
}
FN u8 TYPED(equal)(T a, T b) {
    return a.re == b.re && a.im == b.im;
}
FN u8 TYPED(less)(T a, T b) {
    return a.re == b.re ? a.im < b.im : a.re < b.re && a.im == a.im && b.im == b.im;
}
FN u8 TYPED(less_equal)(T a, T b) {
    return TYPED(less)(a, b) | TYPED(equal)(a, b);
}
FN T TYPED(maximum)(T a, T b) {
    return TYPED(is_nan)(a) || TYPED(less_equal)(b, a) ? a : b;
}
FN T TYPED(minimum)(T a, T b) {
    return TYPED(is_nan)(a) || TYPED(less_equal)(a, b) ? a : b;
}

FN T TYPED(sign)(T a) {
    const f64 size = hypot((f64)a.re, (f64)a.im);
    if (PART(is_inf)(a.re) && PART(is_inf)(a.im))
        return TYPED(narrow)(z_make(F64_NAN, F64_NAN));
    if (PART(is_inf)(a.re))
        return TYPED(join)(PART(sign)(a.re), 0);
    if (PART(is_inf)(a.im))
        return TYPED(join)(0, PART(sign)(a.im));
    return size == 0 ? TYPED(join)(0, 0) : TYPED(narrow)(z_make(a.re / size, a.im / size));
}

LARGE_FN T TYPED(power)(T a, T b) {
    const T one = TYPED(join)(1, 0);
    if (b.re == 0 && b.im == 0)
        return one;
    if (a.re == 0 && a.im == 0)
        return b.re > 0 ? TYPED(join)(0, 0) : TYPED(narrow)(z_make(F64_NAN, F64_NAN));
    // Small whole exponents are exact for small whole parts, so that 1j ** 2 is -1.
    if (b.im == 0 && PART(absolute)(b.re) < 100 && b.re == PART(floor)(b.re)) {
        int count = (int)PART(absolute)(b.re);
        for (; count % 2 == 0; count /= 2)
            a = TYPED(multiply)(a, a);
        T result = a;
        while (count /= 2) {
            a = TYPED(multiply)(a, a);
            if (count % 2)
                result = TYPED(multiply)(result, a);
        }
        return b.re < 0 ? TYPED(divide)(one, result) : result;
    }
    const c128 w = z_log(z_make(a.re, a.im));
    return TYPED(narrow)(z_exp(z_make(w.re * b.re - w.im * b.im, w.re * b.im + w.im * b.re)));
}

#undef ELEMENTARY
#undef PART
#undef P
