// Random numbers, a list of Philox blocks at a time.
#include "backend/cpu/vector/vector.h"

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

enum { MAX_PAIRS = 2 * DRAW_MAX_BLOCKS };

#define DEFINE_PAIRS(T, dtype)                                                                     \
    static void pairs_##T(T *restrict out, const T *levels, const T *angles, size_t count) {       \
        T logarithms[MAX_PAIRS], sines[MAX_PAIRS], cosines[MAX_PAIRS];                             \
        FOR_SET(find_sleef)(SCALAR_log, dtype)(logarithms, levels, NULL, count);                   \
        FOR_SET(find_sleef)(SCALAR_sin, dtype)(sines, angles, NULL, count);                        \
        FOR_SET(find_sleef)(SCALAR_cos, dtype)(cosines, angles, NULL, count);                      \
        for (size_t i = 0; i < count; i++) {                                                       \
            const T radius = sqrt_##T(-2 * logarithms[i]);                                         \
            out[2 * i] = radius * sines[i];                                                        \
            out[2 * i + 1] = radius * cosines[i];                                                  \
        }                                                                                          \
    }
DEFINE_PAIRS(f32, DTYPE_FLOAT32)
DEFINE_PAIRS(f64, DTYPE_FLOAT64)

static void normal_f32(void *out, u64 key, const u64 *blocks, size_t count) {
    f32 levels[MAX_PAIRS] = {0}, angles[MAX_PAIRS] = {0};
    for (size_t i = 0; i < count; i++) {
        const Philox x = philox_block(key, blocks[i]);
        levels[2 * i] = philox_level_f32(x.a);
        angles[2 * i] = philox_turn_f32(x.b) * (f32)F64_PI;
        levels[2 * i + 1] = philox_level_f32(x.c);
        angles[2 * i + 1] = philox_turn_f32(x.d) * (f32)F64_PI;
    }
    pairs_f32(out, levels, angles, 2 * count);
}

static void normal_f64(void *out, u64 key, const u64 *blocks, size_t count) {
    f64 levels[DRAW_MAX_BLOCKS] = {0}, angles[DRAW_MAX_BLOCKS] = {0};
    for (size_t i = 0; i < count; i++) {
        const Philox x = philox_block(key, blocks[i]);
        levels[i] = philox_level_f64(x.a, x.b);
        angles[i] = philox_turn_f64(x.c, x.d) * F64_PI;
    }
    pairs_f64(out, levels, angles, count);
}

DrawLoop FOR_SET(find_draw)(Distribution distribution, DType dtype) {
    if (distribution == DISTRIBUTION_NORMAL)
        return dtype == DTYPE_FLOAT32 ? normal_f32 : normal_f64;
    return dtype == DTYPE_FLOAT32   ? uniform_f32
           : dtype == DTYPE_FLOAT64 ? uniform_f64
                                    : uniform_u64;
}
