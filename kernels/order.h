// The reducers min, max, argmin and argmax of the type T; accumulate.h has their interface.
// A NaN wins, and among equals the lowest index does.

#define EXTREME(name, initial, choose)                                                             \
    typedef T TYPED(name##_state);                                                                 \
    FN void TYPED(name##_start)(T * state) {                                                       \
        *state = TYPED(initial)();                                                                 \
    }                                                                                              \
    FN void TYPED(name##_add)(T * state, T value, i64 index) {                                     \
        (void)index;                                                                               \
        *state = TYPED(choose)(*state, value);                                                     \
    }                                                                                              \
    FN void TYPED(name##_merge)(T * state, const T *other) {                                       \
        *state = TYPED(choose)(*state, *other);                                                    \
    }                                                                                              \
    FN T TYPED(name##_result)(const T *state) {                                                    \
        return *state;                                                                             \
    }
EXTREME(min, highest, minimum)
EXTREME(max, lowest, maximum)

typedef struct {
    T value;
    i64 index;
} TYPED(Ranked);

#define POSITION(name, initial, beats)                                                             \
    typedef TYPED(Ranked) TYPED(name##_state);                                                     \
    FN void TYPED(name##_start)(TYPED(Ranked) * state) {                                           \
        state->value = TYPED(initial)();                                                           \
        state->index = NO_INDEX;                                                                   \
    }                                                                                              \
    FN void TYPED(name##_add)(TYPED(Ranked) * state, T value, i64 index) {                         \
        const T held = state->value;                                                               \
        const int nan = TYPED(is_nan)(value), held_nan = TYPED(is_nan)(held);                      \
        const int tie = TYPED(equal)(value, held) | (nan & held_nan);                              \
        const int wins = (beats) | (nan > held_nan) | (tie & (index < state->index));              \
        state->value = wins ? value : held;                                                        \
        state->index = wins ? index : state->index;                                                \
    }                                                                                              \
    /* For an index above those so far. */                                                         \
    FN void TYPED(name##_next)(TYPED(Ranked) * state, T value, i64 index) {                        \
        const T held = state->value;                                                               \
        const bool wins = ((beats) | TYPED(is_nan)(value)) & !TYPED(is_nan)(held);                 \
        state->value = wins ? value : held;                                                        \
        state->index = wins ? index : state->index;                                                \
    }                                                                                              \
    FN void TYPED(name##_merge)(TYPED(Ranked) * state, const TYPED(Ranked) * other) {              \
        TYPED(name##_add)(state, other->value, other->index);                                      \
    }                                                                                              \
    /* Where nothing beat the initial value, all are equal to it. */                               \
    FN i64 TYPED(name##_result)(const TYPED(Ranked) * state) {                                     \
        return state->index == NO_INDEX ? 0 : state->index;                                        \
    }
#define NO_INDEX 0x7FFFFFFFFFFFFFFFL
POSITION(argmin, highest, TYPED(less)(value, held))
POSITION(argmax, lowest, TYPED(less)(held, value))

#undef NO_INDEX
#undef POSITION
#undef EXTREME
