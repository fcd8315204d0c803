// The launches of kernels/sort.cuh.
#include "backend/cuda/lane.h"
#include "backend/sorting.h"

typedef struct {
    Launch launch;
    void *arrays[SORT_ARRAYS];
} Arguments;

bool gpu_sort(Lane *lane, Context *context, const Kernel *kernel, const Compiled *compiled,
              void *const *addresses) {
    const int64_t rows = kernel_outer_count(kernel), length = kernel_inner_count(kernel);
    const int64_t tile = SORT_TILE(dtype_size(kernel->instructions[0].dtype));
    const int64_t tiles =
        length > tile ? rows * divide_up(length, tile) : divide_up(rows, tile / length);
    Error *error = &context->error;
    Sorting sorting;
    if (!sorting_open(&sorting, lane, context, kernel, addresses, tile,
                      (size_t)tiles * sizeof(i64)))
        return false;
    const GpuLane *own = (GpuLane *)lane;
    Arguments arguments = {{.outer_count = rows,
                            .segment = tile,
                            .inner_end = length,
                            .pass = SORT_TILES,
                            .partials = sorting.extra}};
    sorting_arrays(&sorting, 0, arguments.arrays);
    bool ok = gpu_enter((Gpu *)lane->device, error) &&
              gpu_start(own, compiled, tiles, 1, &arguments, error);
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
