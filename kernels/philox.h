// Random numbers that depend on a key and an element's index alone: Philox4x32-10 (Salmon, Moraes,
// Dror and Shaw, 2011), with its counters in the order of cuRAND's generator.
//
// Seeded streams are part of the API: nothing here may change what it returns. A block of four
// words gives four float32 or two 64-bit values.
#ifndef ARRAYD_KERNELS_PHILOX_H
#define ARRAYD_KERNELS_PHILOX_H

typedef struct {
    u32 a, b, c, d;
} Philox;

FN Philox philox_rounds(u64 key, Philox x) {
    u32 low = (u32)key, high = (u32)(key >> 32);
#ifdef __CUDACC_RTC__
#pragma unroll
#else
#pragma GCC unroll 10
#endif
    for (int round = 0; round < 10; round++) {
        const u64 first = (u64)x.a * 0xD2511F53U, second = (u64)x.c * 0xCD9E8D57U;
        x.a = (u32)(second >> 32) ^ x.b ^ low;
        x.b = (u32)second;
        x.c = (u32)(first >> 32) ^ x.d ^ high;
        x.d = (u32)first;
        low += 0x9E3779B9U;
        high += 0xBB67AE85U;
    }
    return x;
}

FN Philox philox_block(u64 key, u64 block) {
    const Philox counter = {(u32)(block >> 16), (u32)(block >> 48), (u32)block & 0xFFFFU, 0};
    return philox_rounds(key, counter);
}

// The key of a child stream. `family` is not 0, so no block of the parent is given away.
FN u64 philox_derive(u64 key, u64 child, u32 family) {
    const Philox counter = {(u32)child, (u32)(child >> 32), 0, family};
    const Philox x = philox_rounds(key, counter);
    return (u64)x.b << 32 | x.a;
}

// In [0, 1), as NumPy's are.
FN f32 philox_unit_f32(u32 word) {
    return (f32)(i32)(word >> 8) * 5.9604644775390625e-8F;
}
FN f64 philox_unit_f64(u32 low, u32 high) {
    return (f64)(i64)(((u64)high << 32 | low) >> 11) * 1.1102230246251565404e-16;
}

// Normals come in pairs by Box and Muller's method: sqrt(-2 log(level)) times the sine, then the
// cosine, of an angle. A level lies in (0, 1]; a turn, the angle over pi, in [-1, 1].
FN f32 philox_level_f32(u32 word) {
    return (f32)word * 2.3283064365386963e-10F + 1.1641532182693481e-10F;
}
FN f32 philox_turn_f32(u32 word) {
    return (f32)(i32)word * 4.656612873077393e-10F;
}
FN f64 philox_level_f64(u32 low, u32 high) {
    return 1 - philox_unit_f64(low, high);
}
FN f64 philox_turn_f64(u32 low, u32 high) {
    return 2 * philox_unit_f64(low, high) - 1;
}

FN void uniform_block_f32(u64 key, u64 block, f32 *out) {
    const Philox x = philox_block(key, block);
    out[0] = philox_unit_f32(x.a);
    out[1] = philox_unit_f32(x.b);
    out[2] = philox_unit_f32(x.c);
    out[3] = philox_unit_f32(x.d);
}
FN void uniform_block_f64(u64 key, u64 block, f64 *out) {
    const Philox x = philox_block(key, block);
    out[0] = philox_unit_f64(x.a, x.b);
    out[1] = philox_unit_f64(x.c, x.d);
}
FN void uniform_block_u64(u64 key, u64 block, u64 *out) {
    const Philox x = philox_block(key, block);
    out[0] = (u64)x.b << 32 | x.a;
    out[1] = (u64)x.d << 32 | x.c;
}

#endif
