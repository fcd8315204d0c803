// The elementary functions of a complex number, in double precision. Branch cuts, signed zeros and
// infinities follow C17 Annex G, as NumPy's do. The inverse functions use Kahan's formulas.
#ifndef ARRAYD_KERNELS_COMPLEX_MATH_H
#define ARRAYD_KERNELS_COMPLEX_MATH_H

FN c128 z_make(f64 re, f64 im) {
    const c128 z = {re, im};
    return z;
}
FN bool z_infinite(f64 a) {
    return fabs(a) == F64_INFINITY;
}
FN bool z_finite(f64 a) {
    return fabs(a) < F64_INFINITY;
}
FN c128 z_times_i(c128 z) {
    return z_make(-z.im, z.re);
}
FN c128 z_over_i(c128 z) {
    return z_make(z.im, -z.re);
}
FN c128 z_scale(c128 z, f64 factor) {
    return z_make(z.re * factor, z.im * factor);
}

LARGE_FN c128 z_sqrt(c128 z) {
    if (z_infinite(z.im))
        return z_make(F64_INFINITY, z.im);
    if (z.re == 0 && z.im == 0)
        return z_make(0, z.im);
    const f64 larger = fmax(fabs(z.re), fabs(z.im));
    const f64 scale = larger > 1e300 ? 0.25 : larger < 1e-290 ? 18014398509481984.0 : 1;
    const f64 x = fabs(z.re) * scale, y = fabs(z.im) * scale;
    const f64 major = sqrt((x + hypot(x, y)) / 2) / sqrt(scale), minor = fabs(z.im) / (2 * major);
    return z.re >= 0 ? z_make(major, copysign(minor, z.im)) : z_make(minor, copysign(major, z.im));
}

// (a, b) times e^x, which may itself overflow where the products do not.
FN c128 z_times_exp(f64 a, f64 b, f64 x) {
    if (x < 709)
        return z_scale(z_make(a, b), exp(x));
    const f64 root = exp(x / 2);
    return z_scale(z_scale(z_make(a, b), root), root);
}

LARGE_FN c128 z_exp(c128 z) {
    if (z.im == 0)
        return z_make(exp(z.re), z.im);
    if (z_infinite(z.re) && !z_finite(z.im))
        return z.re < 0 ? z_make(0, 0) : z_make(z.re, F64_NAN);
    return z_times_exp(cos(z.im), sin(z.im), z.re);
}

LARGE_FN c128 z_log(c128 z) {
    const f64 x = fabs(z.re), y = fabs(z.im), angle = atan2(z.im, z.re);
    const f64 larger = fmax(x, y), smaller = fmin(x, y), size = hypot(x, y);
    if (larger > 1e300)
        return z_make(log(hypot(x / 2, y / 2)) + F64_LN2, angle);
    if (larger < 1e-290)
        return z_make(log(hypot(ldexp(x, 54), ldexp(y, 54))) - 54 * F64_LN2, angle);
    if (size > 0.7 && size < 1.5)
        return z_make(log1p(fma(smaller, smaller, (larger - 1) * (larger + 1))) / 2, angle);
    return z_make(log(size), angle);
}

FN c128 z_exp2(c128 z) {
    return z_exp(z_scale(z, F64_LN2));
}
FN c128 z_log2(c128 z) {
    return z_scale(z_log(z), 1.44269504088896340736);
}
FN c128 z_log10(c128 z) {
    return z_scale(z_log(z), 0.434294481903251827651);
}

LARGE_FN c128 z_expm1(c128 z) {
    if (z.im == 0)
        return z_make(z.re == 0 ? 0 : expm1(z.re), z.im);
    if (!(fabs(z.re) < 700)) {
        const c128 power = z_exp(z);
        return z_make(power.re - 1, power.im);
    }
    const f64 half_sine = sin(z.im / 2);
    return z_make(expm1(z.re) * cos(z.im) - 2 * half_sine * half_sine, exp(z.re) * sin(z.im));
}

LARGE_FN c128 z_log1p(c128 z) {
    if (fabs(z.re) < 0.5 && fabs(z.im) < 0.5)
        return z_make(log1p(z.re * (2 + z.re) + z.im * z.im) / 2, atan2(z.im, 1 + z.re));
    return z_log(z_make(1 + z.re, z.im));
}

LARGE_FN c128 z_sinh(c128 z) {
    if (z.im == 0)
        return z_make(sinh(z.re), z.im);
    if (!z_finite(z.im))
        return z_make(z.re == 0 || z_infinite(z.re) ? z.re : F64_NAN, F64_NAN);
    if (fabs(z.re) > 700)
        return z_times_exp(copysign(0.5, z.re) * cos(z.im), sin(z.im) / 2, fabs(z.re));
    return z_make(sinh(z.re) * cos(z.im), cosh(z.re) * sin(z.im));
}

LARGE_FN c128 z_cosh(c128 z) {
    if (z.im == 0)
        return z_make(cosh(z.re), copysign(1.0, z.re) * z.im);
    if (!z_finite(z.im))
        return z_make(z_infinite(z.re) ? F64_INFINITY : F64_NAN, z.re == 0 ? 0 : F64_NAN);
    if (fabs(z.re) > 700)
        return z_times_exp(cos(z.im) / 2, copysign(0.5, z.re) * sin(z.im), fabs(z.re));
    return z_make(cosh(z.re) * cos(z.im), sinh(z.re) * sin(z.im));
}

LARGE_FN c128 z_tanh(c128 z) {
    if (z.im == 0)
        return z_make(tanh(z.re), z.im);
    if (!z_finite(z.im)) {
        if (z_infinite(z.re))
            return z_make(copysign(1.0, z.re), 0);
        return z_make(z.re == 0 ? z.re : F64_NAN, F64_NAN);
    }
    if (fabs(z.re) > 22)
        return z_make(copysign(1.0, z.re), 4 * sin(z.im) * cos(z.im) * exp(-2 * fabs(z.re)));
    const f64 t = tan(z.im), s = sinh(z.re), beta = 1 + t * t, below = 1 + beta * s * s;
    return z_make(beta * sqrt(1 + s * s) * s / below, t / below);
}

FN c128 z_sin(c128 z) {
    return z_over_i(z_sinh(z_times_i(z)));
}
FN c128 z_cos(c128 z) {
    return z_cosh(z_times_i(z));
}
FN c128 z_tan(c128 z) {
    return z_over_i(z_tanh(z_times_i(z)));
}

// Beyond this, 1 is lost beside z, and the inverse functions are logarithms of 2z.
FN bool z_huge(c128 z) {
    return fabs(z.re) > 1e17 || fabs(z.im) > 1e17;
}

LARGE_FN c128 z_arccos(c128 z) {
    if (z_huge(z)) {
        const c128 w = z_log(z);
        return z_make(fabs(w.im), -copysign(w.re + F64_LN2, z.im));
    }
    if (z.re == 0)
        return z_make(F64_PI / 2, -asinh(z.im));
    const c128 a = z_sqrt(z_make(1 - z.re, -z.im)), b = z_sqrt(z_make(1 + z.re, z.im));
    return z_make(2 * atan2(a.re, b.re), asinh(b.re * a.im - b.im * a.re));
}

LARGE_FN c128 z_arcsin(c128 z) {
    if (z_huge(z))
        return z_make(atan2(z.re, fabs(z.im)), copysign(z_log(z).re + F64_LN2, z.im));
    if (z.re == 0)
        return z_make(z.re, asinh(z.im));
    const c128 a = z_sqrt(z_make(1 - z.re, -z.im)), b = z_sqrt(z_make(1 + z.re, z.im));
    return z_make(atan2(z.re, a.re * b.re - a.im * b.im), asinh(a.re * b.im - a.im * b.re));
}

LARGE_FN c128 z_arctanh(c128 z) {
    const f64 x = fabs(z.re), y = fabs(z.im);
    if (z_huge(z)) {
        const f64 size = hypot(x / 2, y / 2);
        const f64 re = z_infinite(size) ? 0 : x / 4 / size / size;
        return z_make(copysign(re, z.re),
                      y != y || re != re ? F64_NAN : copysign(F64_PI / 2, z.im));
    }
    if (x == 0)
        return z_make(z.re, atan(z.im));
    if (x == 1 && y < 1e-150)
        return z_make(copysign((F64_LN2 - log(y)) / 2, z.re),
                      copysign(y != 0 ? F64_PI / 4 : 0, z.im));
    return z_make(copysign(log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4, z.re),
                  atan2(2 * z.im, (1 - x) * (1 + x) - y * y) / 2);
}

FN c128 z_arcsinh(c128 z) {
    return z_over_i(z_arcsin(z_times_i(z)));
}
FN c128 z_arccosh(c128 z) {
    const c128 w = z_arccos(z);
    return z_make(fabs(w.im), copysign(w.re, z.im));
}
FN c128 z_arctan(c128 z) {
    return z_over_i(z_arctanh(z_times_i(z)));
}

#endif
