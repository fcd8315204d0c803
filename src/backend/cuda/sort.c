// The launches of kernels/merge.cuh and radix.cuh.
#include "backend/cuda/stream/lane.h"
#include "backend/sorting.h"

typedef struct {
    Launch launch;
    void *arrays[SORT_ARRAYS];
} Arguments;

// Counting compares every two keys of a row, so it is for as many as take some microseconds.
static bool is_worth_counting(const Lane *lane, const Kernel *kernel) {
    enum { COMPARISONS_PER_PROCESSOR = 1 << 19, LEAST_PER_KEY = 2048, MOST_ROWS = 1024 };
    const int64_t rows = kernel_outer_count(kernel), length = kernel_inner_count(kernel);
    const int64_t comparisons = (int64_t)lane->device->processors * COMPARISONS_PER_PROCESSOR;
    return rows <= MOST_ROWS && rows * length <= comparisons / MAX(length, LEAST_PER_KEY);
}

static bool sort_by_counting(Lane *lane, Context *context, const Kernel *kernel,
                             const Compiled *compiled, void *const *addresses) {
    const int64_t length = kernel_inner_count(kernel);
    Arguments arguments = {{.inner_end = length, .pass = SORT_RANK},
                           {[SORT_KEYS_IN] = addresses[0],
                            [SORT_KEYS_OUT] = addresses[1],
                            [SORT_POSITIONS_OUT] = addresses[1]}};
    return gpu_start((GpuLane *)lane, compiled, divide_up(length * WARP, BLOCK_THREADS),
                     kernel_outer_count(kernel), &arguments, &context->error);
}

static bool sort_by_merging(Lane *lane, Context *context, const Kernel *kernel,
                            const Compiled *compiled, void *const *addresses) {
    const int64_t rows = kernel_outer_count(kernel), length = kernel_inner_count(kernel);
    const int64_t tile = SORT_TILE(dtype_size(kernel->instructions[0].dtype));
    const int64_t tiles =
        length > tile ? rows * divide_up(length, tile) : divide_up(rows, tile / length);
    Error *error = &context->error;
    Sorting sorting;
    const int passes = sorting_count_merges(kernel, tile);
    if (!sorting_open(&sorting, lane, context, kernel, addresses, passes,
                      passes > 1 ? (size_t)tiles * sizeof(i64) : 0))
        return false;
    GpuLane *own = (GpuLane *)lane;
    Arguments arguments = {{.outer_count = rows,
                            .segment = tile,
                            .inner_end = length,
                            .pass = SORT_TILES,
                            .partials = sorting.extra}};
    sorting_arrays(&sorting, 0, arguments.arrays);
    bool ok = gpu_start(own, compiled, tiles, 1, &arguments, error);
    for (int pass = 1; ok && pass < sorting.passes; pass++, arguments.launch.segment *= 2) {
        sorting_arrays(&sorting, pass, arguments.arrays);
        arguments.launch.pass = SORT_SPLIT;
        ok = gpu_start(own, compiled, divide_up(tiles, BLOCK_THREADS), 1, &arguments, error);
        arguments.launch.pass = SORT_MERGE;
        ok = ok && gpu_start(own, compiled, tiles, 1, &arguments, error);
    }
    sorting_close(&sorting, lane, context);
    return ok;
}

static bool sort_by_digits(Lane *lane, Context *context, const Kernel *kernel,
                           const Variant *variant, const Compiled *compiled,
                           void *const *addresses) {
    const int64_t rows = kernel_outer_count(kernel), length = kernel_inner_count(kernel);
    const int64_t tiles = divide_up(length, (int64_t)BLOCK_THREADS * variant->unroll);
    const int passes = (int)dtype_size(kernel->instructions[0].dtype);
    const size_t row_bytes = (size_t)rows * RADIX_DIGITS * sizeof(u32);
    const size_t cleared = row_bytes * (size_t)(passes + tiles);
    Error *error = &context->error;
    Sorting sorting;
    if (!sorting_open(&sorting, lane, context, kernel, addresses, passes, cleared))
        return false;
    GpuLane *own = (GpuLane *)lane;
    Arguments arguments = {{.tiles = tiles,
                            .inner_end = length,
                            .carried = sorting.extra,
                            .pass = RADIX_COUNT,
                            .partials = (char *)sorting.extra + row_bytes * (size_t)passes,
                            .tickets = own->tickets}};
    sorting_arrays(&sorting, 0, arguments.arrays);
    const int64_t resident = (int64_t)lane->device->processors * variant->resident_blocks;
    bool ok =
        gpu_clear(own, sorting.extra, cleared, error) &&
        gpu_start(own, compiled, rows, MIN(divide_up(resident, rows), tiles), &arguments, error);
    for (int pass = 0; ok && pass < passes; pass++) {
        sorting_arrays(&sorting, pass, arguments.arrays);
        arguments.launch.pass = pass;
        ok = gpu_start(own, compiled, rows * tiles, 1, &arguments, error);
    }
    sorting_close(&sorting, lane, context);
    return ok;
}

bool gpu_sort(Lane *lane, Context *context, const Kernel *kernel, const Variant *variant,
              const Compiled *compiled, void *const *addresses) {
    if (variant->method == METHOD_RADIX)
        return sort_by_digits(lane, context, kernel, variant, compiled, addresses);
    return is_worth_counting(lane, kernel)
               ? sort_by_counting(lane, context, kernel, compiled, addresses)
               : sort_by_merging(lane, context, kernel, compiled, addresses);
}
