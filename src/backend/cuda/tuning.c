#include "backend/cuda/tuning.h"

#include "backend/cpu/loops.h"
#include "kernels/launch.h"

#include <stdlib.h>

enum {
    WARP = 32,
    WIDEST_TILE = 64, // packs of columns
    PACK_BYTES = 16,
    UNROLL_BUDGET = 256, // cost of the unrolled body, which bounds registers and compile time
    MAX_LOOPING_BLOCKS = 1 << 16, // a reduction's blocks take further tiles in a loop
    PACKS_PER_THREAD = 16,        // a row gets more threads only when each has this much
    MANY_ACCESSES = 8,
    MAX_SEGMENTS = 4096, // of a scan's row: one group goes through their totals
    SEGMENT_ROUNDS = 8,  // a scan's row is split only into segments of so many rounds
};

// A reduction's blocks hold the whole GPU until they end. So it is cut into launches of some
// milliseconds, between which other kernels run and deadlines are checked.
#define WORK_PER_LAUNCH (INT64_C(1) << 36)
#define SHORTEST_PIECE (INT64_C(1) << 16)

// Positions run past a count by up to a grid's step before they are compared with it.
#define NARROW_LIMIT (INT64_C(0x7FFFFFFF) - (INT64_C(1) << 28))

static bool needs_wide_indices(const Kernel *kernel) {
    if (kernel_outer_count(kernel) > NARROW_LIMIT || kernel_inner_count(kernel) > NARROW_LIMIT)
        return true;
    for (int i = 0; i < kernel->access_count; i++) {
        int64_t reach = 0;
        for (int axis = 0; axis < kernel->outer_axes + kernel->inner_axes; axis++)
            reach += llabs(kernel->accesses[i].strides[axis]) * (kernel->extents[axis] - 1);
        if (reach > NARROW_LIMIT)
            return true;
    }
    return false;
}

// Whether every pack of `width` elements is contiguous and starts at a multiple of `width`.
static bool is_packed(const Kernel *kernel, const Access *access, int fast_axis, int width) {
    for (int axis = 0; axis < kernel->outer_axes + kernel->inner_axes; axis++)
        if (axis == fast_axis ? access->strides[axis] != 1 : access->strides[axis] % width != 0)
            return false;
    return access->offset % width == 0;
}

// Enough elements for 16 bytes of the widest access, and for a whole block of random numbers.
static int choose_width(const Kernel *kernel, const Variant *variant) {
    size_t widest = 1, drawn = 1;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *instruction = &kernel->instructions[i];
        if (instruction->access == KERNEL_UNUSED || instruction->scope != SCOPE_ELEMENT ||
            kernel->accesses[instruction->access].strides[variant->fast_axis] == 0)
            continue;
        if (instruction->code == CODE_RANDOM)
            drawn = MAX(drawn, PACK_BYTES / dtype_size(instruction->dtype));
        if (instruction->code != CODE_INDEX)
            widest = MAX(widest, dtype_size(instruction->dtype));
    }
    int width = (int)MAX(PACK_BYTES / widest, drawn);
    const Instruction *main = kernel_main_access(kernel);
    // Each column of a pack has a state of its own.
    if (!main || variant->schedule == SCHEDULE_COLUMN || variant->schedule == SCHEDULE_SCAN ||
        width * kernel_element_cost(kernel) > UNROLL_BUDGET)
        width = MIN(width, 4);

    const bool has_tail = variant->schedule == SCHEDULE_FLAT ||
                          (variant->schedule == SCHEDULE_ROW && kernel->inner_axes == 1);
    const bool divides = has_tail || kernel->extents[variant->fast_axis] % width == 0;
    const bool aligned =
        !main || is_packed(kernel, &kernel->accesses[main->access], variant->fast_axis, width);
    return divides && aligned ? width : 1;
}

static int choose_unroll(const Kernel *kernel, const Variant *variant) {
    size_t loaded = 0;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *instruction = &kernel->instructions[i];
        if (instruction->code == CODE_LOAD && instruction->scope == SCOPE_ELEMENT &&
            !(variant->broadcast >> instruction->access & 1))
            loaded += dtype_size(instruction->dtype) * variant->width;
    }
    // Bytes in flight for each thread. Columns need their registers for states, and a map has its
    // stores in flight too.
    const size_t wanted = variant->schedule == SCHEDULE_ROW ? 128 : variant->inner_axes ? 64 : 32;
    const int cost = kernel_element_cost(kernel) * variant->width;
    int unroll = 1;
    while (unroll < (loaded ? 8 : 2) && loaded * (size_t)unroll < wanted &&
           2 * unroll * cost <= UNROLL_BUDGET)
        unroll *= 2;
    return unroll;
}

// At least the size of the kernel's State. The CPU's loops are compiled from the same definitions.
static size_t state_bytes(const Kernel *kernel) {
    size_t bytes = 0;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *reduce = &kernel->instructions[i];
        if (reduce->code != CODE_REDUCE && reduce->code != CODE_SCAN)
            continue;
        const DType dtype = kernel_operand_dtype(kernel, reduce);
        const size_t size = loops_for_this_processor()->reducer(reduce->op, dtype)->state_bytes;
        bytes += (size + 7) / 8 * 8 + (dtype == DTYPE_COMPLEX128 ? 16 : 0);
    }
    return bytes;
}

// A reduction with many loads is bound by them and not by memory, so it is worth another variant to
// have those that stay the same along a row taken out of its loop.
static uint32_t find_still(const Kernel *kernel) {
    uint32_t still = 0;
    for (int i = 0;
         kernel->inner_axes && kernel->access_count > MANY_ACCESSES && i < kernel->access_count;
         i++) {
        bool moves = false;
        for (int axis = 0; axis < kernel->inner_axes; axis++)
            moves |= kernel->accesses[i].strides[kernel->outer_axes + axis] != 0;
        still |= (uint32_t)!moves << i;
    }
    return still;
}

Variant tuning_variant(const Kernel *kernel) {
    const Schedule schedule = kernel_schedule(kernel);
    if (schedule == SCHEDULE_SORT)
        return (Variant){.schedule = SCHEDULE_SORT};
    const bool packs_in_rows = schedule == SCHEDULE_ROW || schedule == SCHEDULE_SCAN;
    Variant variant = {
        .still = find_still(kernel),
        .schedule = (uint8_t)schedule,
        .outer_axes = (uint8_t)kernel->outer_axes,
        .inner_axes = (uint8_t)kernel->inner_axes,
        .fast_axis = (uint8_t)(kernel->outer_axes - 1 + (packs_in_rows ? kernel->inner_axes : 0)),
        .wide_indices = needs_wide_indices(kernel),
    };
    variant.width = (uint8_t)choose_width(kernel, &variant);
    for (int i = 0; variant.width > 1 && i < kernel->access_count; i++) {
        const Access *access = &kernel->accesses[i];
        variant.packed |= (uint32_t)is_packed(kernel, access, variant.fast_axis, variant.width)
                          << i;
        variant.broadcast |= (uint32_t)(access->strides[variant.fast_axis] == 0) << i;
    }
    variant.unroll = (uint8_t)choose_unroll(kernel, &variant);
    // Four blocks on a multiprocessor leave each thread 64 registers, and two 128.
    const size_t states = state_bytes(kernel) * (schedule == SCHEDULE_COLUMN ? variant.width : 1);
    const bool heavy = kernel_element_cost(kernel) * variant.width > UNROLL_BUDGET ||
                       states > (size_t)4 * REDUCER_STATE_BYTES ||
                       kernel->access_count > MANY_ACCESSES;
    variant.resident_blocks = heavy ? 2 : 4;
    return variant;
}

// Splits the reduced positions until the blocks fill the GPU once, but no further than leaves each
// thread a few rounds of its loop.
static int64_t choose_splits(int64_t tiles, int64_t rounds, int64_t resident, int max_tiles) {
    if (tiles > max_tiles)
        return 1;
    // Tiles that fill the GPU unevenly would leave it part idle at the end: make them smaller.
    const int64_t splits = tiles * 8 <= resident * 7 && resident % tiles * 8 <= resident
                               ? resident / tiles
                               : divide_up(4 * resident, tiles);
    return MAX(1, MIN(splits, rounds / 2));
}

// Where enough rows lie side by side in memory, each has one thread. Rows are split into segments
// until their threads fill the GPU once.
static Geometry scan_geometry(const Kernel *kernel, const Variant *variant, int processors) {
    const int64_t rows = kernel_outer_count(kernel), length = kernel_inner_count(kernel);
    const bool abreast =
        kernel_runs_across_rows(kernel) && kernel->extents[kernel->outer_axes - 1] >= WARP / 2;
    Geometry geometry = {.group = 1};
    while (!abreast && geometry.group < WARP &&
           geometry.group * variant->width * (geometry.group < 4 ? 1 : variant->unroll) < length)
        geometry.group *= 2;
    const int64_t round = geometry.group * variant->width * variant->unroll;
    const int64_t resident = (int64_t)processors * variant->resident_blocks * BLOCK_THREADS;
    const int64_t wanted = MIN(resident / (rows * geometry.group), length / round / SEGMENT_ROUNDS);
    geometry.piece = divide_up(divide_up(length, MAX(1, MIN(wanted, MAX_SEGMENTS))), round) * round;
    geometry.splits = divide_up(length, geometry.piece);
    geometry.blocks = divide_up(rows * geometry.splits * geometry.group, BLOCK_THREADS);
    if (geometry.splits > 1)
        geometry.partial_bytes = (size_t)(rows * geometry.splits) * state_bytes(kernel);
    return geometry;
}

Geometry tuning_geometry(const Kernel *kernel, const Variant *variant, int processors,
                         int max_tiles) {
    if (variant->schedule == SCHEDULE_SCAN)
        return scan_geometry(kernel, variant, processors);
    const int64_t results = kernel_outer_count(kernel);
    const int64_t affordable = WORK_PER_LAUNCH / kernel_element_cost(kernel) / results;
    const int64_t length =
        MIN(kernel_inner_count(kernel), (affordable / SHORTEST_PIECE + 1) * SHORTEST_PIECE);
    const int64_t resident = (int64_t)processors * variant->resident_blocks;
    const int64_t width = variant->width, unroll = variant->unroll;
    Geometry geometry = {.splits = 1, .group = 1, .piece = length};
    if (length < kernel_inner_count(kernel))
        geometry.carried_bytes = (size_t)results * state_bytes(kernel);
    if (kernel->inner_axes == 0) {
        geometry.blocks = divide_up(results, BLOCK_THREADS * width * unroll);
        return geometry;
    }

    int64_t tiles, states_per_tile = 1;
    if (variant->schedule == SCHEDULE_ROW) {
        // Up to a warp, more threads to a row make its loads contiguous. Beyond that they help only
        // where rows are long, or too few to fill the GPU.
        const int64_t packs = length / width;
        while (
            geometry.group < BLOCK_THREADS &&
            (2 * geometry.group * (geometry.group < WARP ? unroll : PACKS_PER_THREAD) <= packs ||
             (geometry.group < packs && 2 * results * geometry.group <= resident * BLOCK_THREADS)))
            geometry.group *= 2;
        tiles = divide_up(results, BLOCK_THREADS / geometry.group);
        if (geometry.group == BLOCK_THREADS)
            geometry.splits =
                choose_splits(tiles, packs / (BLOCK_THREADS * unroll), resident, max_tiles);
    } else {
        geometry.group = MIN(kernel->extents[variant->fast_axis] / width, WIDEST_TILE);
        while (2 * geometry.group <= BLOCK_THREADS &&
               BLOCK_THREADS / geometry.group * unroll * 2 > length)
            geometry.group *= 2;
        tiles = divide_up(results / width, geometry.group);
        geometry.splits = choose_splits(tiles, length / (BLOCK_THREADS / geometry.group * unroll),
                                        resident, max_tiles);
        states_per_tile = geometry.group * width;
    }
    geometry.blocks = MIN(tiles, MAX_LOOPING_BLOCKS);
    if (geometry.splits > 1)
        geometry.partial_bytes =
            (size_t)(tiles * geometry.splits * states_per_tile) * state_bytes(kernel);
    return geometry;
}
