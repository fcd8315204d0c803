#include "backend/cuda/method.h"

#include "backend/cuda/pattern.h"
#include "kernels/launch.h"

enum {
    LONGEST_SHORT = 16,  // a row's length is compiled in up to this,
    MANY_ROWS = 1 << 14, // if there are so many
    FEW_ROWS = 1 << 10,  // a warp to each of fewer would leave the GPU idle
    LONG_ROW = 1 << 14,  // from here a scan is chained, and a sort goes by digits
    TILED_ELEMENTS = 1 << 14,
};

#define LONGEST_RADIX ((INT64_C(1) << 30) - (1 << 16)) // kernels/radix.cuh counts in 30 bits

bool method_spreads_rows(const Kernel *kernel) {
    const int last = kernel->outer_axes - 1;
    const int64_t rows = kernel->extents[last - 1];
    bool spreads = false;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Access *access = pattern_of_elements(kernel, i);
        spreads |= access && kernel->instructions[i].code == CODE_LOAD &&
                   access->strides[last - 1] == 1 && access->strides[last] >= rows &&
                   rows * (int64_t)dtype_size(kernel->instructions[i].dtype) > 2;
    }
    return spreads && rows < KERNEL_SHORTEST_TURNED && kernel->extents[last] >= TILED_ELEMENTS;
}

// Whether a map loads across its stores, or at neighbouring places that no pack can have at once.
static bool wants_tiles(const Kernel *kernel) {
    const int last = kernel->outer_axes - 1;
    bool unaligned = false;
    if (kernel_outer_count(kernel) < TILED_ELEMENTS || kernel_find(kernel, CODE_RANDOM) ||
        kernel_find(kernel, CODE_SCATTER))
        return false;
    if (method_spreads_rows(kernel))
        return true;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Access *access = pattern_of_elements(kernel, i);
        if (kernel_loads_along(kernel, &kernel->instructions[i], last - 1))
            return true;
        const int width = (int)(PACK_BYTES / MAX(4, dtype_size(kernel->instructions[i].dtype)));
        unaligned |=
            access && access->strides[last] != 0 &&
            (!pattern_is_packed(kernel, access, last, width) || kernel->extents[last] % width);
    }
    return unaligned && kernel->extents[last] >= 2 * TILE_SIDE &&
           kernel->extents[last - 1] >= TILE_SIDE;
}

static bool has_short_rows(const Kernel *kernel, Schedule schedule) {
    const int64_t length = kernel_inner_count(kernel);
    return kernel_outer_count(kernel) >= MANY_ROWS &&
           (length <= LONGEST_SHORT ||
            (schedule == SCHEDULE_ROW && length * pattern_main_size(kernel) < SHORT_BYTES)) &&
           length * kernel_element_cost(kernel) <= UNROLL_BUDGET;
}

static Method choose_scan(const Kernel *kernel) {
    const int64_t length = kernel_inner_count(kernel);
    if (kernel_runs_across_rows(kernel))
        return METHOD_COLUMN_SCAN;
    const int64_t shortest = kernel_outer_count(kernel) < FEW_ROWS ? LONG_ROW / 4 : LONG_ROW;
    return length >= shortest ? METHOD_CHAIN : METHOD_SCAN;
}

// Neighbouring threads go along the longer side, and a thread's pack along the other.
static Method choose_for_table(const Kernel *kernel) {
    return kernel_outer_count(kernel) >= 2 * MANY_ROWS || kernel_inner_count(kernel) < BLOCK_THREADS
               ? METHOD_ROW
               : METHOD_COLUMN;
}

Method method_choose(const Kernel *kernel) {
    const Schedule schedule = kernel_schedule(kernel);
    const int64_t length = kernel_inner_count(kernel);
    switch (schedule) {
    case SCHEDULE_FLAT:
        return METHOD_MAP;
    case SCHEDULE_STRIDED:
        return wants_tiles(kernel) ? METHOD_TILE : METHOD_MAP;
    case SCHEDULE_RESIDENT_ROW:
        return METHOD_RESIDENT;
    case SCHEDULE_SCAN:
        return choose_scan(kernel);
    case SCHEDULE_SORT:
        return length >= LONG_ROW && length <= LONGEST_RADIX &&
                       !dtype_is_complex(kernel->instructions[0].dtype)
                   ? METHOD_RADIX
                   : METHOD_MERGE;
    default:
        if (kernel_is_table(kernel))
            return choose_for_table(kernel);
        if (has_short_rows(kernel, schedule))
            return METHOD_SHORT;
        return schedule == SCHEDULE_COLUMN ? METHOD_COLUMN : METHOD_ROW;
    }
}
