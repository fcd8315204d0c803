// Random numbers, a list of Philox blocks at a time.
#include "backend/cpu/vector/series.h"

static void uniform_f32(void *restrict out, u64 key, const u64 *restrict blocks, size_t count) {
    for (size_t i = 0; i < count; i++)
        uniform_block_f32(key, blocks[i], (f32 *)out + 4 * i);
}

static void uniform_f64(void *restrict out, u64 key, const u64 *restrict blocks, size_t count) {
    for (size_t i = 0; i < count; i++)
        uniform_block_f64(key, blocks[i], (f64 *)out + 2 * i);
}

static void uniform_u64(void *restrict out, u64 key, const u64 *restrict blocks, size_t count) {
    for (size_t i = 0; i < count; i++)
        uniform_block_u64(key, blocks[i], (u64 *)out + 2 * i);
}

FN void normal_pair(u32 first, u32 second, f32 *out) {
    const f32 radius = sqrtf(-2 * series_log(philox_level_f32(first)));
    const f32 turn = philox_turn_f32(second), size = fabsf(turn);
    out[0] = radius * series_sine(copysignf(size > 0.5F ? 1 - size : size, turn));
    out[1] = radius * series_sine(0.5F - size);
}

static void normal_f32(void *restrict out, u64 key, const u64 *restrict blocks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Philox x = philox_block(key, blocks[i]);
        normal_pair(x.a, x.b, (f32 *)out + 4 * i);
        normal_pair(x.c, x.d, (f32 *)out + 4 * i + 2);
    }
}

static void normal_f64(void *restrict out, u64 key, const u64 *restrict blocks, size_t count) {
    f64 levels[DRAW_MAX_BLOCKS] = {0}, angles[DRAW_MAX_BLOCKS] = {0};
    f64 logarithms[DRAW_MAX_BLOCKS], sines[DRAW_MAX_BLOCKS], cosines[DRAW_MAX_BLOCKS];
    for (size_t i = 0; i < count; i++) {
        const Philox x = philox_block(key, blocks[i]);
        levels[i] = philox_level_f64(x.a, x.b);
        angles[i] = philox_turn_f64(x.c, x.d) * F64_PI;
    }
    FOR_SET(find_sleef)(SCALAR_log, DTYPE_FLOAT64)(logarithms, levels, NULL, count);
    FOR_SET(find_sleef)(SCALAR_sin, DTYPE_FLOAT64)(sines, angles, NULL, count);
    FOR_SET(find_sleef)(SCALAR_cos, DTYPE_FLOAT64)(cosines, angles, NULL, count);
    for (size_t i = 0; i < count; i++) {
        const f64 radius = sqrt(-2 * logarithms[i]);
        ((f64 *)out)[2 * i] = radius * sines[i];
        ((f64 *)out)[2 * i + 1] = radius * cosines[i];
    }
}

DrawLoop FOR_SET(find_draw)(Distribution distribution, DType dtype) {
    if (distribution == DISTRIBUTION_NORMAL)
        return dtype == DTYPE_FLOAT32 ? normal_f32 : normal_f64;
    return dtype == DTYPE_FLOAT32   ? uniform_f32
           : dtype == DTYPE_FLOAT64 ? uniform_f64
                                    : uniform_u64;
}
