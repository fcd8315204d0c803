#include "backend/cpu/sort.h"

#include "backend/sorting.h"

enum { TASK_KEYS = 1 << 15 };

typedef struct Pass {
    void *arrays[SORT_ARRAYS];
    int64_t count, length, width; // keys in all, in a row, and in a run that is read
    void (*merge)(const struct Pass *pass, i64 at, i64 end);
    const Context *context;
    atomic_int_fast64_t next;
} Pass;

#define NAN_PARTS 0
#define T i8
#include "backend/cpu/merge.h"
#define T i16
#include "backend/cpu/merge.h"
#define T i32
#include "backend/cpu/merge.h"
#define T i64
#include "backend/cpu/merge.h"
#define T u8
#include "backend/cpu/merge.h"
#define T u16
#include "backend/cpu/merge.h"
#define T u32
#include "backend/cpu/merge.h"
#define T u64
#include "backend/cpu/merge.h"
#undef NAN_PARTS
#define NAN_PARTS 1
#define T f32
#include "backend/cpu/merge.h"
#define T f64
#include "backend/cpu/merge.h"
#undef NAN_PARTS
#define NAN_PARTS 2
#define T c64
#include "backend/cpu/merge.h"
#define T c128
#include "backend/cpu/merge.h"

static void work(void *argument) {
    Pass *pass = argument;
    for (int64_t at; (at = atomic_fetch_add(&pass->next, TASK_KEYS)) < pass->count &&
                     !context_interrupted(pass->context);)
        pass->merge(pass, at, MIN(at + TASK_KEYS, pass->count));
}

bool sort_run(Workers *workers, Lane *lane, Context *context, const Kernel *kernel,
              void *const *addresses) {
    static void (*const merges[DTYPE_COUNT])(const Pass *, i64, i64) = {
        [DTYPE_BOOL] = merge_u8,        [DTYPE_INT8] = merge_i8,     [DTYPE_INT16] = merge_i16,
        [DTYPE_INT32] = merge_i32,      [DTYPE_INT64] = merge_i64,   [DTYPE_UINT8] = merge_u8,
        [DTYPE_UINT16] = merge_u16,     [DTYPE_UINT32] = merge_u32,  [DTYPE_UINT64] = merge_u64,
        [DTYPE_FLOAT32] = merge_f32,    [DTYPE_FLOAT64] = merge_f64, [DTYPE_COMPLEX64] = merge_c64,
        [DTYPE_COMPLEX128] = merge_c128};
    Sorting sorting;
    if (!sorting_open(&sorting, lane, context, kernel, addresses, sorting_count_merges(kernel, 2),
                      0))
        return false;
    for (int i = 0; i < sorting.passes && context_check(context); i++) {
        Pass pass = {{0},
                     sorting.rows * sorting.length,
                     sorting.length,
                     INT64_C(1) << i,
                     merges[sorting.dtype],
                     context};
        sorting_arrays(&sorting, i, pass.arrays);
        workers_run(workers, (int)MIN(pass.count / TASK_KEYS - 1, 1024), work, &pass);
    }
    sorting_close(&sorting, lane, context);
    return context_check(context);
}
