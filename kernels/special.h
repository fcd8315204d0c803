// Special functions, in float64 alone, with SciPy's results.
#ifndef ARRAYD_KERNELS_SPECIAL_H
#define ARRAYD_KERNELS_SPECIAL_H

#define F64_SQRT2 1.41421356237309504880
#define F64_SQRT_PI 1.77245385090551602730

FN f64 gamma_f64(f64 x) {
    return tgamma(x);
}

FN f64 gammaln_f64(f64 x) {
#ifdef __CUDA_ARCH__
    const f64 value = lgamma(x);
#else
    int sign; // lgamma would write it to a global
    const f64 value = lgamma_r(x, &sign);
#endif
    return x == -F64_INFINITY ? x : value;
}

// From 25 on erfc is near underflow, and its asymptotic series is exact to the last bit.
FN f64 log_of_erfc(f64 x) {
    if (x < 25)
        return log(erfc(x));
    const f64 r = 0.5 / (x * x);
    return log1p(-r * (1 - 3 * r * (1 - 5 * r * (1 - 7 * r)))) - x * x - log(x * F64_SQRT_PI);
}

// The x for which erfc(x) is `tail`, which is at most a half. Halley's method on the logarithm,
// from formula 26.2.22 of Abramowitz and Stegun.
LARGE_FN f64 invert_tail(f64 tail) {
    if (!(tail > 0))
        return tail == 0 ? F64_INFINITY : F64_NAN;
    const f64 wanted = log(tail), t = sqrt(2 * (F64_LN2 - wanted));
    f64 x = (t - (2.30753 + 0.27061 * t) / (1 + t * (0.99229 + 0.04481 * t))) / F64_SQRT2;
    for (int i = 0; i < 2; i++) {
        const f64 value = log_of_erfc(x), fall = 2 / F64_SQRT_PI * exp(-x * x - value);
        const f64 step = (value - wanted) / fall;
        x += step / (1 + step * (fall / 2 - x));
    }
    return x;
}

// The x for which erf(x) is y, which is at most a half in size, from the start of its series.
LARGE_FN f64 invert_middle(f64 y) {
    const f64 s = F64_SQRT_PI / 2 * y;
    f64 x = s * (1 + s * s * (1 / 3.0 + s * s * (7 / 30.0)));
    for (int i = 0; i < 2 && fabs(y) > 1e-9; i++) {
        const f64 step = (y - erf(x)) * (F64_SQRT_PI / 2) * exp(x * x);
        x += step / (1 - x * step);
    }
    return x;
}

FN f64 erfinv_f64(f64 y) {
    return fabs(y) <= 0.5 ? invert_middle(y) : copysign(invert_tail(1 - fabs(y)), y);
}

FN f64 erfcinv_f64(f64 y) {
    return y <= 0.5 ? invert_tail(y) : y < 1.5 ? invert_middle(1 - y) : -invert_tail(2 - y);
}

#endif
