// Random numbers, from the blocks of philox.h.

FN void normal_pair(u32 first, u32 second, f32 *out) {
    const f32 level = philox_level_f32(first), angle = philox_turn_f32(second) * (f32)F64_PI;
#ifdef __CUDA_ARCH__
    // The hardware's logarithm has a small absolute error, which the square root would magnify near
    // a level of 1. A series takes over there.
    const f32 gap = 1 - level;
    const f32 series = gap * fmaf(gap, fmaf(gap, fmaf(gap, fmaf(gap, 0.4F, 0.5F), 2 / 3.F), 1), 2);
    f32 log2, radius;
    asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(log2) : "f"(level));
    const f32 square = gap < 0.0625F ? series : log2 * (f32)(-2 * F64_LN2);
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(radius) : "f"(square));
    out[0] = radius * __sinf(angle);
    out[1] = radius * __cosf(angle);
#else
    const f32 radius = sqrtf(-2 * logf(level));
    out[0] = radius * sinf(angle);
    out[1] = radius * cosf(angle);
#endif
}

FN void normal_block_f32(u64 key, u64 block, f32 *out) {
    const Philox x = philox_block(key, block);
    normal_pair(x.a, x.b, out);
    normal_pair(x.c, x.d, out + 2);
}

FN void normal_block_f64(u64 key, u64 block, f64 *out) {
    const Philox x = philox_block(key, block);
    const f64 radius = sqrt(-2 * log(philox_level_f64(x.a, x.b)));
    f64 sine, cosine;
    sincospi(philox_turn_f64(x.c, x.d), &sine, &cosine);
    out[0] = radius * sine;
    out[1] = radius * cosine;
}

template <typename T, void GENERATE(u64, u64, T *)> FN T draw_one(u64 key, u64 index) {
    const int per_block = 16 / sizeof(T);
    T values[per_block];
    GENERATE(key, index / per_block, values);
    T value = values[0];
#pragma unroll
    for (int j = 1; j < per_block; j++)
        value = index % per_block == j ? values[j] : value;
    return value;
}
