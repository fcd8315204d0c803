// Random numbers, a list of Philox blocks at a time.
#include "backend/cpu/vector/series.h"
#include "backend/cpu/vector/words.h"

static void uniform_f32(void *restrict out, u64 key, const u64 *restrict blocks, size_t count) {
    u32 words[4 * DRAW_MAX_BLOCKS];
    philox_words(words, key, blocks, count);
    for (size_t i = 0; i < 4 * count; i++)
        ((f32 *)out)[i] = philox_unit_f32(words[i]);
}

static void uniform_f64(void *restrict out, u64 key, const u64 *restrict blocks, size_t count) {
    u32 words[4 * DRAW_MAX_BLOCKS];
    philox_words(words, key, blocks, count);
    for (size_t i = 0; i < 2 * count; i++)
        ((f64 *)out)[i] = philox_unit_f64(words[2 * i], words[2 * i + 1]);
}

static void uniform_u64(void *restrict out, u64 key, const u64 *restrict blocks, size_t count) {
    u32 words[4 * DRAW_MAX_BLOCKS];
    philox_words(words, key, blocks, count);
    for (size_t i = 0; i < 2 * count; i++)
        ((u64 *)out)[i] = (u64)words[2 * i + 1] << 32 | words[2 * i];
}

// Each stage is a loop of its own: a processor overlaps short chains of operations better than long
// ones.
static void normal_f32(void *restrict out, u64 key, const u64 *restrict blocks, size_t count) {
    u32 words[4 * DRAW_MAX_BLOCKS];
    f32 logarithms[2 * DRAW_MAX_BLOCKS], turns[2 * DRAW_MAX_BLOCKS];
    philox_words(words, key, blocks, count);
    for (size_t i = 0; i < 2 * count; i++) {
        logarithms[i] = philox_level_f32(words[2 * i]);
        turns[i] = philox_turn_f32(words[2 * i + 1]);
    }
    for (size_t i = 0; i < 2 * count; i++)
        logarithms[i] = series_log(logarithms[i]);
    for (size_t i = 0; i < 2 * count; i++) {
        const f32 radius = sqrtf(-2 * logarithms[i]), turn = turns[i], size = fabsf(turn);
        ((f32 *)out)[2 * i] = radius * series_sine(copysignf(size > 0.5F ? 1 - size : size, turn));
        ((f32 *)out)[2 * i + 1] = radius * series_sine(0.5F - size);
    }
}

static void normal_f64(void *restrict out, u64 key, const u64 *restrict blocks, size_t count) {
    f64 levels[DRAW_MAX_BLOCKS] = {0}, angles[DRAW_MAX_BLOCKS] = {0};
    f64 logarithms[DRAW_MAX_BLOCKS], sines[DRAW_MAX_BLOCKS], cosines[DRAW_MAX_BLOCKS];
    u32 words[4 * DRAW_MAX_BLOCKS];
    philox_words(words, key, blocks, count);
    for (size_t i = 0; i < count; i++) {
        levels[i] = philox_level_f64(words[4 * i], words[4 * i + 1]);
        angles[i] = philox_turn_f64(words[4 * i + 2], words[4 * i + 3]) * F64_PI;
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
