// Division and square root of float32 packs, correctly rounded. The compiler's code tests and
// branches for each element; here a pack has one branch, taken if an operand is too large or small
// for the plain steps of Newton's method. Older GPUs' estimates need a further step, so they always
// take it.

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define HAS_PLAIN_STEPS true
#define ESTIMATE(name, result, x) asm(name ".approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x))
FN f32 flushed_product(f32 a, f32 b) {
    f32 product;
    asm("mul.rn.ftz.f32 %0, %1, %2;" : "=f"(product) : "f"(a), "f"(b));
    return product;
}
FN f32 fma_upward(f32 a, f32 b, f32 c) {
    f32 sum;
    asm("fma.rp.f32 %0, %1, %2, %3;" : "=f"(sum) : "f"(a), "f"(b), "f"(c));
    return sum;
}
#else
#define HAS_PLAIN_STEPS false
#define ESTIMATE(name, result, x) (result = 0)
#define flushed_product(a, b) 0
#define fma_upward(a, b, c) 0
#endif

LARGE_FN f32 divide_any(f32 a, f32 b) {
    return a / b;
}
LARGE_FN f32 sqrt_any(f32 a) {
    return sqrtf(a);
}
LARGE_FN f32 divide_by_root_any(f32 a, f32 b) {
    return a / sqrtf(b);
}

FN bool is_ordinary(f32 a) {
    return (fabsf(a) > 0x1p-50F) & (fabsf(a) < 0x1p50F);
}

// Right for an ordinary `a`, and a `b` whose size lies between 2^-50 and 2^64.
FN f32 quotient_by_inverse(f32 a, f32 b, f32 inverse) {
    const f32 guess = inverse * a;
    return fmaf(inverse, fmaf(guess, -b, a), guess);
}

FN f32 plain_quotient(f32 a, f32 b) {
    f32 inverse;
    ESTIMATE("rcp", inverse, b);
    return quotient_by_inverse(a, b, fmaf(inverse, fmaf(inverse, -b, 1), inverse));
}

// Right if it is above SMALLEST_ROOT. Whatever has no such root, infinity too, gives less or NaN.
// Leaves an estimate of the root's inverse.
FN f32 plain_root(f32 a, f32 &inverse) {
    ESTIMATE("rsqrt", inverse, a);
    const f32 guess = flushed_product(a, inverse);
    return fmaf(fmaf(-guess, guess, a), inverse * 0.5F, guess);
}
#define SMALLEST_ROOT 0x1p-50F

template <int W> FN void divide_pack(f32 (&out)[W], const f32 (&a)[W], const f32 (&b)[W]) {
    bool plain = HAS_PLAIN_STEPS;
#pragma unroll
    for (int i = 0; i < W; i++) {
        out[i] = plain_quotient(a[i], b[i]);
        plain &= is_ordinary(a[i]) & is_ordinary(b[i]);
    }
    if (!plain) {
#pragma unroll
        for (int i = 0; i < W; i++)
            out[i] = HAS_PLAIN_STEPS ? divide_any(a[i], b[i]) : a[i] / b[i];
    }
}

template <int W> FN void sqrt_pack(f32 (&out)[W], const f32 (&a)[W]) {
    bool plain = HAS_PLAIN_STEPS;
#pragma unroll
    for (int i = 0; i < W; i++) {
        f32 inverse;
        out[i] = plain_root(a[i], inverse);
        plain &= out[i] > SMALLEST_ROOT;
    }
    if (!plain) {
#pragma unroll
        for (int i = 0; i < W; i++)
            out[i] = HAS_PLAIN_STEPS ? sqrt_any(a[i]) : sqrtf(a[i]);
    }
}

// 1 / b, correctly rounded, from an estimate that is right to 20 bits. Two steps of Newton's method
// fail only where b's digits are all ones, and not there if the first rounds upward.
FN f32 rounded_inverse(f32 b, f32 estimate) {
    const f32 near = fma_upward(estimate, fmaf(estimate, -b, 1), estimate);
    return fmaf(near, fmaf(near, -b, 1), near);
}

// a / sqrt(b), rounded twice. A plain root is a plain divisor, so one test serves both, and so does
// one estimate, which takes as long as eight products.
template <int W> FN void divide_by_root_pack(f32 (&out)[W], const f32 (&a)[W], const f32 (&b)[W]) {
    bool plain = HAS_PLAIN_STEPS, only_inverts = true;
    f32 roots[W];
#pragma unroll
    for (int i = 0; i < W; i++) {
        f32 estimate;
        roots[i] = plain_root(b[i], estimate);
        out[i] = rounded_inverse(roots[i], estimate);
        plain &= roots[i] > SMALLEST_ROOT;
        only_inverts &= a[i] == 1;
    }
    if (plain & only_inverts)
        return;
#pragma unroll
    for (int i = 0; i < W; i++) {
        out[i] = quotient_by_inverse(a[i], roots[i], out[i]);
        plain &= is_ordinary(a[i]);
    }
    if (!plain) {
#pragma unroll
        for (int i = 0; i < W; i++)
            out[i] = HAS_PLAIN_STEPS ? divide_by_root_any(a[i], b[i]) : a[i] / sqrtf(b[i]);
    }
}
