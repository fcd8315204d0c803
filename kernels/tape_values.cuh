// What a tape's operations do to its words. The emitter defines what the kernel is to have:
//   OPS_f32 and the like     X(number, name, form) for each scalar operation of that type
//   CASTS, DRAWS, REDUCERS   parts of the lists of tape.h, and TOTALS likewise for scans
//   CHOOSING_FN              how a function is declared that chooses among those

template <typename T> FN T value_of(u64 word) {
    T value;
    memcpy(&value, &word, sizeof value);
    return value;
}

template <typename T> FN u64 word_of(T value) {
    u64 word = 0;
    memcpy(&word, &value, sizeof value);
    return word;
}

FN u64 narrow(u64 word, u32 width) {
    const u32 spare = 64 - 8 * (width & 15);
    return width & TAPE_SIGNED ? (u64)((i64)(word << spare) >> spare) : word << spare >> spare;
}

#define CALL_UNARY(function) function(x)
#define CALL_TEST(function) function(x)
#define CALL_PART(function) function(x)
#define CALL_BINARY(function) function(x, y)
#define CALL_COMPARE(function) function(x, y)
#define CALL_JOIN(function) function(value_of<decltype(x.re)>(a), value_of<decltype(x.re)>(b))
#define APPLY_CASE(number, name, form)                                                             \
    case number:                                                                                   \
        return word_of(CALL_##form(PASTE(name##_, T)));
#define DEFINE_APPLY                                                                               \
    CHOOSING_FN u64 TYPED(apply)(u32 op, u64 a, u64 b) {                                           \
        const T x = value_of<T>(a), y = value_of<T>(b);                                            \
        switch (op) { TYPED(OPS)(APPLY_CASE) }                                                     \
        return 0;                                                                                  \
    }

#define T f32
DEFINE_APPLY
#undef T
#define T f64
DEFINE_APPLY
#undef T
#define T i64
DEFINE_APPLY
#undef T
#define T u64
DEFINE_APPLY
#undef T
#define T c64
DEFINE_APPLY
#undef T

struct Pair {
    u64 low, high;
};

template <typename T> FN Pair pair_of(T value) {
    Pair pair = {0, 0};
    memcpy(&pair, &value, sizeof value);
    return pair;
}

CHOOSING_FN Pair apply_c128(u32 op, u64 a, u64 a_high, u64 b, u64 b_high) {
    const c128 x = {value_of<f64>(a), value_of<f64>(a_high)},
               y = {value_of<f64>(b), value_of<f64>(b_high)};
#define WIDE_CASE(number, name, form)                                                              \
    case number:                                                                                   \
        return pair_of(CALL_##form(name##_c128));
    switch (op) { OPS_c128(WIDE_CASE) }
    return {0, 0};
}

CHOOSING_FN u64 cast(u32 kind, u64 word) {
#define CAST_CASE(name, From, result)                                                              \
    case CAST_##name: {                                                                            \
        const From x = value_of<From>(word);                                                       \
        return word_of(result);                                                                    \
    }
    switch (kind) { CASTS(CAST_CASE) }
    return 0;
}

CHOOSING_FN u64 draw(u32 kind, u64 key, u64 index) {
#define DRAW_CASE(name, Type)                                                                      \
    case TAPE_##name##_##Type:                                                                     \
        return word_of(draw_one<Type, name##_block_##Type>(key, index));
    switch (kind) { DRAWS(DRAW_CASE) }
    return 0;
}

FN u64 load(const char *address, u32 width) {
    switch (width & 31) {
    case 1:
        return narrow(*(const u8 *)address, width);
    case 2:
        return narrow(*(const u16 *)address, width);
    case 4:
        return narrow(*(const u32 *)address, width);
    default:
        return *(const u64 *)address;
    }
}

FN void store(char *address, u32 width, u64 word) {
    switch (width & 31) {
    case 1:
        *(u8 *)address = (u8)word;
        break;
    case 2:
        *(u16 *)address = (u16)word;
        break;
    case 4:
        *(u32 *)address = (u32)word;
        break;
    default:
        *(u64 *)address = word;
    }
}
