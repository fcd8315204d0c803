// Takes a run of one row into a state through LANES partial results, so that the loop vectorises.
// run_R_T(state, values, indices, count) needs a multiple of LANES, and returns `count`.
#ifndef ARRAYD_BACKEND_CPU_RUNS_H
#define ARRAYD_BACKEND_CPU_RUNS_H

#include "backend/cpu/vector/vector.h"

enum { LANES = 32 };

#define RUN_HEAD(R, T)                                                                             \
    static size_t run_##R##_##T(R##_state_##T *state, const T *restrict values,                    \
                                const i64 *indices __attribute__((unused)), size_t count)
#define EACH_LANE for (size_t lane = 0; lane < LANES; lane++)
#define EACH_ELEMENT                                                                               \
    for (size_t at = 0; at < count; at += LANES)                                                   \
    EACH_LANE
#define EACH_PAIR                                                                                  \
    _Pragma("GCC unroll 5") for (size_t half = LANES / 2; half > 0;                                \
                                 half /= 2) for (size_t lane = 0; lane < half; lane++)

#define PLAIN_RUN(R, T)                                                                            \
    RUN_HEAD(R, T) {                                                                               \
        R##_state_##T lanes[LANES];                                                                \
        EACH_LANE R##_start_##T(&lanes[lane]);                                                     \
        EACH_ELEMENT R##_add_##T(&lanes[lane], values[at + lane], 0);                              \
        EACH_PAIR R##_merge_##T(&lanes[lane], &lanes[lane + half]);                                \
        R##_merge_##T(state, lanes);                                                               \
        return count;                                                                              \
    }
PLAIN_RUN(sum, u64)
PLAIN_RUN(sum, f32)
PLAIN_RUN(prod, u64)

// A product of floats goes in order, so that it overflows where NumPy's does.
#define NO_RUN(R, T)                                                                               \
    RUN_HEAD(R, T) {                                                                               \
        (void)state, (void)values, (void)count;                                                    \
        return 0;                                                                                  \
    }
NO_RUN(prod, f64)
NO_RUN(prod, c128)

RUN_HEAD(sum, f64) {
    f64 totals[LANES] = {0}, lost[LANES] = {0};
    EACH_ELEMENT {
        sum_state_f64 own = {totals[lane], lost[lane]};
        sum_add_f64(&own, values[at + lane], 0);
        totals[lane] = own.total, lost[lane] = own.lost;
    }
    EACH_PAIR {
        sum_state_f64 own = {totals[lane], lost[lane]};
        sum_merge_f64(&own, &(sum_state_f64){totals[lane + half], lost[lane + half]});
        totals[lane] = own.total, lost[lane] = own.lost;
    }
    sum_merge_f64(state, &(sum_state_f64){totals[0], lost[0]});
    return count;
}

// The first element may be an outlier. float64 has no bits to spare for that, so it goes round
// again from the mean.
#define SPREAD_RUN(T)                                                                              \
    static Spread spread_from_##T(f64 origin, const T *restrict values, size_t count) {            \
        f64 sums[LANES] = {0}, squares[LANES] = {0};                                               \
        EACH_ELEMENT {                                                                             \
            const f64 distance = values[at + lane] - origin;                                       \
            sums[lane] += distance;                                                                \
            squares[lane] += distance * distance;                                                  \
        }                                                                                          \
        EACH_PAIR {                                                                                \
            sums[lane] += sums[lane + half];                                                       \
            squares[lane] += squares[lane + half];                                                 \
        }                                                                                          \
        return (Spread){(f64)count, origin, sums[0], squares[0]};                                  \
    }                                                                                              \
    RUN_HEAD(spread, T) {                                                                          \
        Spread own = spread_from_##T(values[0], values, count);                                    \
        spread_settle(&own);                                                                       \
        if (sizeof(T) == sizeof(f64))                                                              \
            own = spread_from_##T(own.origin, values, count);                                      \
        spread_merge_##T(state, &own);                                                             \
        return count;                                                                              \
    }
SPREAD_RUN(f32)
SPREAD_RUN(f64)

// A position is looked for only where the extreme is known to be.
#define POSITION_RUN(R, EXTREME, T, loses)                                                         \
    static bool may_win_##R##_##T(const void *state, const void *values, size_t count) {           \
        const T held = ((const R##_state_##T *)state)->value;                                      \
        int any = 0;                                                                               \
        for (const T *value = values; value < (const T *)values + count; value++)                  \
            any |= (loses == 0) | is_nan_##T(*value);                                              \
        return any;                                                                                \
    }                                                                                              \
    RUN_HEAD(R, T) {                                                                               \
        T extreme = values[0];                                                                     \
        run_##EXTREME##_##T(&extreme, values, NULL, count);                                        \
        for (size_t at = 0; at < count; at++)                                                      \
            if (equal_##T(values[at], extreme) | is_nan_##T(values[at]))                           \
                R##_add_##T(state, values[at], indices[at]);                                       \
        return count;                                                                              \
    }
#define ORDER_RUNS(dtype, T, unused)                                                               \
    PLAIN_RUN(min, T)                                                                              \
    PLAIN_RUN(max, T)                                                                              \
    POSITION_RUN(argmin, min, T, less_##T(held, *value))                                           \
    POSITION_RUN(argmax, max, T, less_##T(*value, held))
INTEGER_TYPES(ORDER_RUNS, 0)
REAL_TYPES(ORDER_RUNS, 0)
COMPLEX_TYPES(ORDER_RUNS, 0)

#endif
