// The loops of each reducer and type.
#include "backend/cpu/vector/extremes.h"
#include "backend/cpu/vector/grid.h"

#define EXTREMES_OF(dtype, T, X) X(min, dtype, T, T) X(max, dtype, T, T)
#define POSITIONS_OF(dtype, T, X) X(argmin, dtype, T, i64) X(argmax, dtype, T, i64)
#define ALL_TYPES(X, extra) INTEGER_TYPES(X, extra) REAL_TYPES(X, extra) COMPLEX_TYPES(X, extra)

// X(reducer, dtype, type, the result's type)
#define TOTALS(X)                                                                                  \
    X(sum, UINT64, u64, u64)                                                                       \
    X(sum, FLOAT32, f32, f64)                                                                      \
    X(sum, FLOAT64, f64, f64)                                                                      \
    WIDENED(X)                                                                                     \
    X(prod, UINT64, u64, u64)                                                                      \
    X(prod, FLOAT64, f64, f64)                                                                     \
    X(prod, COMPLEX128, c128, c128)
#define OTHERS(X)                                                                                  \
    X(spread, FLOAT32, f32, f64)                                                                   \
    X(spread, FLOAT64, f64, f64)                                                                   \
    ALL_TYPES(EXTREMES_OF, X)
#define POSITIONS(X) ALL_TYPES(POSITIONS_OF, X)

#define INDEX_AT(R, at) (reducer_takes_index(REDUCER_##R) ? indices[at] : 0)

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
POSITIONS(DEFINE_REDUCER)

#define COLUMNS_HEAD(R, T)                                                                         \
    static void columns_##R##_##T(void *restrict states, const void *restrict values,              \
                                  const i64 *restrict indices __attribute__((unused)),             \
                                  size_t rows, size_t columns)
#define DEFINE_COLUMNS(R, dtype, T, Result)                                                        \
    DEFINE_GRID(R, T)                                                                              \
    COLUMNS_HEAD(R, T) {                                                                           \
        grid_##R##_##T(states, values, rows, columns, (i64)columns);                               \
    }
TOTALS(DEFINE_COLUMNS)
OTHERS(DEFINE_COLUMNS)

#define DEFINE_INDEXED_COLUMNS(R, dtype, T, Result)                                                \
    COLUMNS_HEAD(R, T) {                                                                           \
        for (size_t row = 0, at = 0; row < rows; row++)                                            \
            for (size_t column = 0; column < columns; column++, at++)                              \
                R##_add_##T((R##_state_##T *)states + column, ((const T *)values)[at],             \
                            indices[at]);                                                          \
    }
POSITIONS(DEFINE_INDEXED_COLUMNS)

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

#define ENTRY(R, dtype, T, ...)                                                                    \
    [REDUCER_##R][DTYPE_##dtype] = {sizeof(R##_state_##T),                                         \
                                    start_##R##_##T,                                               \
                                    rows_##R##_##T,                                                \
                                    columns_##R##_##T,                                             \
                                    .merge = merge_##R##_##T,                                      \
                                    .result = result_##R##_##T,                                    \
                                    __VA_ARGS__},
#define TOTAL_ENTRY(R, dtype, T, Result)                                                           \
    ENTRY(R, dtype, T, .add_grid = grid_##R##_##T, .scan = scan_##R##_##T)
#define OTHER_ENTRY(R, dtype, T, Result) ENTRY(R, dtype, T, .add_grid = grid_##R##_##T)
#define POSITION_ENTRY(R, dtype, T, Result) ENTRY(R, dtype, T, .find_best = find_##R##_##T)

const ReducerLoops *FOR_SET(find_reducer)(Reducer reducer, DType dtype) {
    static const ReducerLoops loops[REDUCER_COUNT][DTYPE_COUNT] = {
        TOTALS(TOTAL_ENTRY) OTHERS(OTHER_ENTRY) POSITIONS(POSITION_ENTRY)};
    const ReducerLoops *found = &loops[reducer][arithmetic_type(dtype)];
    return found->start ? found : NULL;
}
