// Division and square root of float32 packs, correctly rounded. The compiler's code tests and
// branches for each element; here a pack has one branch, taken if an operand is too large or small
// for the plain steps of Newton's method. Older GPUs' estimates need a further step, so they always
// take it.

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define HAS_PLAIN_STEPS true
#define ESTIMATE(name, result, x) asm(name ".approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x))
#else
#define HAS_PLAIN_STEPS false
#define ESTIMATE(name, result, x) (result = 0)
#endif

LARGE_FN f32 divide_any(f32 a, f32 b) {
    return a / b;
}
LARGE_FN f32 sqrt_any(f32 a) {
    return sqrtf(a);
}

FN bool is_ordinary(f32 size) {
    return (size > 0x1p-50F) & (size < 0x1p50F);
}

template <int W> FN void divide_pack(f32 (&out)[W], const f32 (&a)[W], const f32 (&b)[W]) {
    bool plain = HAS_PLAIN_STEPS;
#pragma unroll
    for (int i = 0; i < W; i++) {
        f32 inverse;
        ESTIMATE("rcp", inverse, b[i]);
        inverse = fmaf(inverse, fmaf(inverse, -b[i], 1), inverse);
        const f32 guess = inverse * a[i];
        out[i] = fmaf(inverse, fmaf(guess, -b[i], a[i]), guess);
        plain &= is_ordinary(fabsf(a[i])) & is_ordinary(fabsf(b[i]));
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
        ESTIMATE("rsqrt", inverse, a[i]);
        const f32 guess = a[i] * inverse;
        out[i] = fmaf(fmaf(-guess, guess, a[i]), inverse * 0.5F, guess);
        plain &= is_ordinary(a[i]);
    }
    if (!plain) {
#pragma unroll
        for (int i = 0; i < W; i++)
            out[i] = HAS_PLAIN_STEPS ? sqrt_any(a[i]) : sqrtf(a[i]);
    }
}
