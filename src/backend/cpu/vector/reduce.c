// The loops of each reducer and type.
#include "backend/cpu/vector/runs.h"

#define ORDER_REDUCERS(dtype, T, X)                                                                \
    X(min, dtype, T, T) X(max, dtype, T, T) X(argmin, dtype, T, i64) X(argmax, dtype, T, i64)

// X(reducer, dtype, type, the result's type)
#define TOTALS(X)                                                                                  \
    X(sum, UINT64, u64, u64)                                                                       \
    X(sum, FLOAT32, f32, f64)                                                                      \
    X(sum, FLOAT64, f64, f64)                                                                      \
    X(prod, UINT64, u64, u64)                                                                      \
    X(prod, FLOAT64, f64, f64)                                                                     \
    X(prod, COMPLEX128, c128, c128)
#define OTHERS(X)                                                                                  \
    X(spread, FLOAT32, f32, f64)                                                                   \
    X(spread, FLOAT64, f64, f64)                                                                   \
    INTEGER_TYPES(ORDER_REDUCERS, X) REAL_TYPES(ORDER_REDUCERS, X) COMPLEX_TYPES(ORDER_REDUCERS, X)

#define INDEX_AT(R, at) (reducer_takes_index(REDUCER_##R) ? indices[at] : 0)

// Takes a row into columns that have all begun, and returns their number; or 0. A state is one
// vector, which the compiler would take apart.
FN size_t add_spreads(Spread *states, const void *values, size_t size, size_t columns) {
    typedef f64 Vector __attribute__((vector_size(sizeof(Spread)), aligned(8), may_alias));
    if (states[0].count == 0 || states[columns - 1].count == 0)
        return 0;
    for (size_t i = 0; i < columns; i++) {
        const f64 value = size == sizeof(f32) ? ((const f32 *)values)[i] : ((const f64 *)values)[i];
        const f64 distance = value - states[i].origin;
        *(Vector *)&states[i] += (Vector){1, -0.0, distance, distance * distance};
    }
    return columns;
}

#define DEFINE_REDUCER(R, dtype, T, Result)                                                        \
    _Static_assert(sizeof(R##_state_##T) <= REDUCER_STATE_BYTES, "a state is too large");          \
    static void start_##R##_##T(void *states, size_t count) {                                      \
        for (size_t i = 0; i < count; i++)                                                         \
            R##_start_##T((R##_state_##T *)states + i);                                            \
    }                                                                                              \
    static void rows_##R##_##T(void *restrict states, const void *restrict values,                 \
                               const i64 *restrict indices, size_t rows, size_t columns) {         \
        for (size_t row = 0, at = 0; row < rows; row++) {                                          \
            R##_state_##T state = ((R##_state_##T *)states)[row];                                  \
            const size_t end = at + columns;                                                       \
            if (columns >= 2 * LANES)                                                              \
                at += run_##R##_##T(&state, (const T *)values + at, indices + at,                  \
                                    columns / LANES * LANES);                                      \
            for (; at < end; at++)                                                                 \
                R##_add_##T(&state, ((const T *)values)[at], INDEX_AT(R, at));                     \
            ((R##_state_##T *)states)[row] = state;                                                \
        }                                                                                          \
    }                                                                                              \
    static void columns_##R##_##T(void *restrict states, const void *restrict values,              \
                                  const i64 *restrict indices, size_t rows, size_t columns) {      \
        for (size_t row = 0, at = 0; row < rows; row++) {                                          \
            size_t column = REDUCER_##R == REDUCER_spread                                          \
                                ? add_spreads(states, (const T *)values + at, sizeof(T), columns)  \
                                : 0;                                                               \
            for (at += column; column < columns; column++, at++)                                   \
                R##_add_##T((R##_state_##T *)states + column, ((const T *)values)[at],             \
                            INDEX_AT(R, at));                                                      \
        }                                                                                          \
    }                                                                                              \
    static void merge_##R##_##T(void *states, const void *others, size_t count) {                  \
        for (size_t i = 0; i < count; i++)                                                         \
            R##_merge_##T((R##_state_##T *)states + i, (const R##_state_##T *)others + i);         \
    }                                                                                              \
    static void result_##R##_##T(void *out, const void *states, size_t count) {                    \
        for (size_t i = 0; i < count; i++)                                                         \
            ((Result *)out)[i] = R##_result_##T((const R##_state_##T *)states + i);                \
    }
TOTALS(DEFINE_REDUCER)
OTHERS(DEFINE_REDUCER)

#define DEFINE_SCAN(R, dtype, T, Result)                                                           \
    static void scan_##R##_##T(void *restrict out, void *restrict all,                             \
                               const void *restrict values, size_t rows, size_t columns,           \
                               bool by_columns) {                                                  \
        R##_state_##T *states = all;                                                               \
        for (size_t row = 0, at = 0; by_columns && row < rows; row++)                              \
            for (size_t column = 0; column < columns; column++, at++) {                            \
                R##_add_##T(states + column, ((const T *)values)[at], 0);                          \
                ((Result *)out)[at] = R##_result_##T(states + column);                             \
            }                                                                                      \
        for (size_t row = 0, at = 0; !by_columns && row < rows; row++) {                           \
            R##_state_##T state = states[row];                                                     \
            for (size_t column = 0; column < columns; column++, at++) {                            \
                R##_add_##T(&state, ((const T *)values)[at], 0);                                   \
                ((Result *)out)[at] = R##_result_##T(&state);                                      \
            }                                                                                      \
            states[row] = state;                                                                   \
        }                                                                                          \
    }
TOTALS(DEFINE_SCAN)

#define ENTRY(R, dtype, T, scan, may_win)                                                          \
    [REDUCER_##R][DTYPE_##dtype] = {                                                               \
        sizeof(R##_state_##T), start_##R##_##T,  rows_##R##_##T, columns_##R##_##T,                \
        merge_##R##_##T,       result_##R##_##T, scan,           may_win},
#define TOTAL_ENTRY(R, dtype, T, Result) ENTRY(R, dtype, T, scan_##R##_##T, NULL)
#define OTHER_ENTRY(R, dtype, T, Result) ENTRY(R, dtype, T, NULL, MAY_WIN_##R(T))
#define MAY_WIN_spread(T) NULL
#define MAY_WIN_min(T) NULL
#define MAY_WIN_max(T) NULL
#define MAY_WIN_argmin(T) may_win_argmin_##T
#define MAY_WIN_argmax(T) may_win_argmax_##T

const ReducerLoops *FOR_SET(find_reducer)(Reducer reducer, DType dtype) {
    static const ReducerLoops loops[REDUCER_COUNT][DTYPE_COUNT] = {TOTALS(TOTAL_ENTRY)
                                                                       OTHERS(OTHER_ENTRY)};
    const ReducerLoops *found = &loops[reducer][arithmetic_type(dtype)];
    return found->start ? found : NULL;
}
