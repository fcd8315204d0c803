// A tape: small kernels in a row, which one launch of one block interprets. This is its form, as
// the host writes it and tape.cuh reads it.
#ifndef ARRAYD_KERNELS_TAPE_H
#define ARRAYD_KERNELS_TAPE_H

#define TAPE_THREADS 1024
#ifndef TAPE_WORDS // a specialist for short tapes has fewer
#define TAPE_WORDS 478
#endif
#define TAPE_AXES 6
#define TAPE_SLOTS 64 // words that a thread keeps its values in

// The kernel's one argument. `words` has a TapeStep for each pass of each kernel, and after it that
// kernel's scalars, a TapeAccess for each access, and the pass's operations.
typedef struct {
    Signals *signals;
    u32 used;      // of the words
    u32 announces; // as in Launch
    u64 words[TAPE_WORDS];
} Tape;

// The operations come in four runs: loads of 4 or 8 bytes, which are made several at a time; the
// others for each element; the reductions or the scan; and those that follow them.
typedef struct {
    u16 words, first_operation; // counted from the step's start
    u16 rows, length;
    u8 loads, before, joins, after;
    u8 team_bits; // 2^team_bits threads share a row
    u8 scans, axes;
    u8 repeats; // a further pass follows, so all of a team's threads keep its row's values
    // The fastest axis comes first. Dividing by an extent is (position * magic) >> 24. In a kernel
    // with a serial loop, the last axis is the loop's.
    u32 extents[TAPE_AXES], magics[TAPE_AXES - 1];
    u32 body; // for a kernel that has the operations of a few steps compiled in: which of them
} TapeStep;

typedef struct {
    i64 base; // an address, or the first index of a generator
    i32 strides[TAPE_AXES];
} TapeAccess;

// A value is a word: an integer extended to 64 bits, the bits of a float, or those of a complex64.
// A complex128 is two words. An operand below TAPE_SLOTS is in that slot, and any other is the
// word of the scalars with that number less TAPE_SLOTS.
typedef struct {
    u8 code, out, a, b;
    u8 c;       // a third operand, or a ScalarOp
    u8 width;   // of an integer result, or of an element in memory: its bytes, with TAPE_SIGNED
    u16 access; // the word at which its TapeAccess begins, from the step's start
} TapeOperation;

#define TAPE_SIGNED 0x80

enum {
    // Arithmetic is common enough to skip a second switch.
    TAPE_ADD_F64,
    TAPE_SUBTRACT_F64,
    TAPE_MULTIPLY_F64,
    TAPE_DIVIDE_F64,
    TAPE_ADD_F32,
    TAPE_SUBTRACT_F32,
    TAPE_MULTIPLY_F32,
    TAPE_DIVIDE_F32,
    TAPE_APPLY_F64,
    TAPE_APPLY_F32,
    TAPE_APPLY_I64,
    TAPE_APPLY_U64,
    TAPE_APPLY_C64,
    TAPE_APPLY_C128,
    // A load is at the distance `a` from its access if `c`, and a store of `a` at the distance `b`.
    TAPE_LOAD,
    TAPE_STORE,
    TAPE_ADD_TO_I64,
    TAPE_ADD_TO_F64,
    TAPE_RAISE_I64,
    TAPE_INDEX,
    TAPE_SELECT,
    TAPE_CHECK,
    TAPE_BOUND,
    TAPE_NARROW,
    TAPE_F64_FROM_F32,
    TAPE_F32_FROM_F64,
    TAPE_CAST,   // any other, with a TapeCast in `c`
    TAPE_RANDOM, // with a TapeDraw in `c`
    TAPE_LOOP,   // the TapeReducer `c`, over the trips through the `access` operations before it
};

#define TAPE_CASTS(X)                                                                              \
    X(BOOL_FROM_I64, i64, x != 0)                                                                  \
    X(BOOL_FROM_F32, f32, x != 0)                                                                  \
    X(BOOL_FROM_F64, f64, x != 0)                                                                  \
    X(F32_FROM_I64, i64, (f32)x)                                                                   \
    X(F64_FROM_I64, i64, (f64)x)                                                                   \
    X(F32_FROM_U64, u64, (f32)x)                                                                   \
    X(F64_FROM_U64, u64, (f64)x)                                                                   \
    X(I32_FROM_F32, f32, (i64)i32_from_f32(x))                                                     \
    X(I32_FROM_F64, f64, (i64)i32_from_f64(x))                                                     \
    X(I64_FROM_F32, f32, i64_from_f32(x))                                                          \
    X(I64_FROM_F64, f64, i64_from_f64(x))                                                          \
    X(U64_FROM_F32, f32, u64_from_f32(x))                                                          \
    X(U64_FROM_F64, f64, u64_from_f64(x))                                                          \
    X(F16_FROM_F32, f32, f16_from_f32(x))                                                          \
    X(F16_FROM_F64, f64, f16_from_f64(x))                                                          \
    X(F32_FROM_F16, f16, f32_from_f16(x))

#define TAPE_DRAWS(X) X(uniform, f32) X(uniform, f64) X(normal, f32) X(normal, f64) X(uniform, u64)

// The code of a reduction or scan. All but a sum take a float32 as float64, and give that.
#define TAPE_TOTALS(X) X(sum, f32) X(sum, f64) X(sum, u64) X(prod, f64) X(prod, u64)
#define TAPE_REDUCERS(X)                                                                           \
    TAPE_TOTALS(X)                                                                                 \
    X(spread, f64)                                                                                 \
    X(min, f64)                                                                                    \
    X(min, i64) X(max, f64) X(max, i64) X(argmin, f64) X(argmin, i64) X(argmax, f64) X(argmax, i64)

#define TAPE_CAST_NAME(name, ...) CAST_##name,
#define TAPE_NAME(name, type) TAPE_##name##_##type,
typedef enum { TAPE_CASTS(TAPE_CAST_NAME) } TapeCast;
typedef enum { TAPE_DRAWS(TAPE_NAME) } TapeDraw;
typedef enum { TAPE_REDUCERS(TAPE_NAME) TAPE_NO_REDUCER } TapeReducer;

#endif
