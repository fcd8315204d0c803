#include "backend/cuda/tuning.h"

#include "backend/cuda/packing.h"
#include "backend/cuda/pattern.h"
#include "backend/cuda/unrolling.h"
#include "kernels/launch.h"

#include <stdlib.h>

enum {
    LOAD_REGISTERS = 32, // of a thread, for its loads in flight
    MANY_ACCESSES = 8,
    SECTOR_BYTES = 32,
    HELD_PACKS = 4, // of a row in a thread's registers, or up to four times that
    LARGE_ELEMENTS = 1 << 18,
    CACHED_BYTES = 160 << 10, // of rows that a multiprocessor finds again in its own cache
    SHARED_BYTES = 48 << 10,  // that every GPU gives a block
};

// Positions run past a count by up to a grid's step before they are compared with it.
#define NARROW_LIMIT (INT64_C(0x7FFFFFFF) - (INT64_C(1) << 28))

static bool needs_wide_indices(const Kernel *kernel) {
    if (kernel_outer_count(kernel) > NARROW_LIMIT || kernel_inner_count(kernel) > NARROW_LIMIT)
        return true;
    for (int i = 0; i < kernel->access_count; i++) {
        int64_t reach = 0;
        for (int axis = 0; axis < kernel->outer_axes + kernel->inner_axes; axis++)
            reach += llabs(kernel->accesses[i].strides[axis]) * (kernel->extents[axis] - 1);
        for (int axis = 0; axis < kernel->loop_axes; axis++)
            reach += llabs(kernel->accesses[i].steps[axis]) * (kernel->trips[axis] - 1);
        if (reach > NARROW_LIMIT)
            return true;
    }
    return false;
}

// What a thread's loads of one pack take while they are in flight.
typedef struct {
    size_t bytes, registers;
} Loads;

static Loads count_loads(const Kernel *kernel, const Variant *variant) {
    Loads loads = {0};
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *load = &kernel->instructions[i];
        if (!variant_preloads(variant, load) ||
            (variant->still | variant->common) & pattern_bit(load))
            continue;
        const size_t size = dtype_size(load->dtype);
        const size_t count = variant->broadcast & pattern_bit(load) ? 1 : variant->width;
        const bool is_whole = variant->unit & pattern_bit(load) && count * size % 4 == 0;
        const size_t trips = (size_t)kernel_count_trips(kernel, load->loop);
        const size_t registers =
            is_whole
                ? count * size / 4 + (size < 4 && !(variant->packed & pattern_bit(load)) ? 2 : 0)
                : count * ((size + 3) / 4);
        loads.bytes += trips * count * size;
        loads.registers += trips * registers;
    }
    return loads;
}

// A load that is made ahead for each trip of its loop counts as that many.
static int64_t count_accesses(const Kernel *kernel, const Variant *variant) {
    int64_t count = kernel->access_count;
    for (int i = 0; i < kernel->instruction_count; i++)
        if (variant_preloads(variant, &kernel->instructions[i]))
            count += kernel_count_trips(kernel, kernel->instructions[i].loop) - 1;
    return count;
}

static int count_most_packs(const Kernel *kernel, const Variant *variant) {
    const int64_t packs = kernel_inner_count(kernel) / variant->width;
    switch (variant->method) {
    case METHOD_ROW:
        // Unaligned rows of about 128 bytes meet in the cache's banks, so four threads share each.
        return variant->width == PACK_BYTES && !variant_is_aligned(kernel, variant) &&
                       packs >= BYTE_PACKS_FOR_FOUR && packs <= 8
                   ? 2
                   : 16;
    case METHOD_RESIDENT:
        return packs <= 8 ? 2 : 8;
    case METHOD_SCAN:
        return 4;
    case METHOD_COLUMN_SCAN:
        // Of rows shorter than a sector, a warp's layers must not lie too many lines apart.
        return kernel->extents[variant->fast_axis] * pattern_main_size(kernel) < SECTOR_BYTES ? 4
                                                                                              : 16;
    default:
        return 16;
    }
}

static int choose_unroll(const Kernel *kernel, const Variant *variant) {
    // Bytes in flight for each thread. A map has its stores in flight too, a stencil's loads are
    // mostly of the same bytes, and a chained scan's tiles are few if they are large.
    const size_t wanted[] = {
        [METHOD_MAP] = 32,    [METHOD_TILE] = 128,  [METHOD_ROW] = 64,
        [METHOD_COLUMN] = 64, [METHOD_SHORT] = 0,   [METHOD_RESIDENT] = 64,
        [METHOD_SCAN] = 64,   [METHOD_CHAIN] = 128, [METHOD_COLUMN_SCAN] = 64,
    };
    const Loads loads = count_loads(kernel, variant);
    const int cost = kernel_element_cost(kernel) * variant->width;
    const int most = loads.bytes ? count_most_packs(kernel, variant) : 2;
    int unroll = 1;
    while (unroll < most && loads.bytes * (size_t)unroll < wanted[variant->method] &&
           2 * (size_t)unroll * loads.registers <= LOAD_REGISTERS &&
           2 * unroll * cost <= UNROLL_BUDGET)
        unroll *= 2;
    return unroll;
}

static int choose_run_rows(const Kernel *kernel, const Variant *variant) {
    const size_t bytes = count_loads(kernel, variant).bytes;
    const int cost = kernel_element_cost(kernel) * variant->width;
    int rows = 1;
    while (rows < 16 && 2 * (size_t)rows * bytes <= SHORT_BYTES && 2 * rows * cost <= UNROLL_BUDGET)
        rows *= 2;
    return rows;
}

// A thread takes an element from each of a few interleaved rows, as far as it can afford to.
static void choose_spread(const Kernel *kernel, Variant *variant) {
    const int registers = (int)count_loads(kernel, variant).registers;
    const int affordable =
        MIN(LOAD_REGISTERS / MAX(1, registers), UNROLL_BUDGET / kernel_element_cost(kernel));
    variant->span = BLOCK_THREADS;
    variant->unroll = (uint8_t)MIN(kernel->extents[variant->fast_axis - 1], MAX(1, affordable));
}

// A tile that turns loads is square, and takes as many as fit on chip.
static void choose_tile(const Kernel *kernel, Variant *variant) {
    const Loads loads = count_loads(kernel, variant);
    const bool is_light =
        loads.registers * TILE_SIDE * TILE_SIDE / BLOCK_THREADS <= LOAD_REGISTERS &&
        kernel_element_cost(kernel) * TILE_SIDE * TILE_SIDE / BLOCK_THREADS <= UNROLL_BUDGET;
    const int side = is_light ? TILE_SIDE : TILE_SIDE / 2;
    size_t staged = 0;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *load = &kernel->instructions[i];
        if (!load->loop && kernel_loads_along(kernel, load, variant->fast_axis - 1) &&
            (staged += (size_t)side * (size_t)(side + 1) * dtype_size(load->dtype)) <= SHARED_BYTES)
            variant->crosswise |= pattern_bit(load);
    }
    variant->span = (uint16_t)(variant->crosswise ? side : 2 * TILE_SIDE);
    if (variant->crosswise)
        variant->unroll = (uint8_t)(side * side / BLOCK_THREADS);
}

// Where lines are short, a block takes several at once without strips.
static bool wants_strips(const Kernel *kernel, int fast_axis) {
    return kernel->inner_axes > 1 && kernel->extents[fast_axis] > 2 * TILE_SIDE &&
           pattern_loads_both_ways(kernel, fast_axis - 1);
}

// Beyond 8 packs a thread has twice the registers.
static bool affords_packs(const Kernel *kernel, const Variant *variant, int packs) {
    const int share = packs > 2 * HELD_PACKS ? 2 : 1;
    return count_loads(kernel, variant).registers * (size_t)packs <=
               (size_t)share * LOAD_REGISTERS &&
           kernel_element_cost(kernel) * variant->width * packs <=
               2 * share * share * UNROLL_BUDGET;
}

// Rows stay in registers if they fit, and are many enough to be worth the longer compile. Weights
// that all rows share take their room in the cache, so then longer rows do.
static void choose_holding(const Kernel *kernel, Variant *variant) {
    const int64_t length = kernel_inner_count(kernel);
    int held = HELD_PACKS;
    while (length > (int64_t)BLOCK_THREADS * held * variant->width &&
           held < (variant->common ? 4 : 2) * HELD_PACKS)
        held *= 2;
    if (variant->width > 1 && length % variant->width == 0 &&
        length <= (int64_t)BLOCK_THREADS * held * variant->width &&
        length >= (int64_t)2 * held * variant->width &&
        kernel_outer_count(kernel) * length >= LARGE_ELEMENTS &&
        affords_packs(kernel, variant, held))
        variant->span = variant->unroll = (uint8_t)held;
}

int tuning_cached_rows(const Kernel *kernel, const Variant *variant) {
    if (variant->method != METHOD_RESIDENT || !variant_is_aligned(kernel, variant))
        return 0;
    const Loads loads = count_loads(kernel, variant);
    const int64_t bytes = kernel_inner_count(kernel) / variant->width * (int64_t)loads.bytes;
    if (!affords_packs(kernel, variant, 2 * HELD_PACKS) || variant->span ||
        3 * bytes <= CACHED_BYTES)
        return 0;
    // A lone block would leave the multiprocessor idle while it waits for its common loads.
    const int rows = (int)(CACHED_BYTES / bytes);
    return rows == 1 && variant->common ? 2 : rows;
}

// Integers wrap, and a float32 is added in float64.
static bool adds_in_any_order(const Kernel *kernel, const Instruction *scan) {
    return scan->op == REDUCER_sum && kernel_operand_dtype(kernel, scan) != DTYPE_FLOAT64;
}

static Variant choose_for_sort(const Kernel *kernel, Method method) {
    const bool is_light =
        dtype_size(kernel->instructions[0].dtype) <= 4 && !kernel_find(kernel, CODE_SORT)->op;
    return (Variant){
        .method = (uint8_t)method, .unroll = (uint8_t)(is_light ? 24 : 16), .resident_blocks = 3};
}

Variant tuning_choose_variant(const Kernel *kernel) {
    const Method method = method_choose(kernel);
    if (method == METHOD_MERGE || method == METHOD_RADIX)
        return choose_for_sort(kernel, method);
    const bool packs_results =
        method == METHOD_COLUMN || method == METHOD_SHORT || method == METHOD_COLUMN_SCAN;
    Variant variant = {
        .span = (uint16_t)(method == METHOD_SHORT ? kernel_inner_count(kernel) : 0),
        .method = (uint8_t)method,
        .outer_axes = (uint8_t)kernel->outer_axes,
        .inner_axes = (uint8_t)kernel->inner_axes,
        .fast_axis = (uint8_t)(kernel->outer_axes - 1 + (packs_results ? 0 : kernel->inner_axes)),
        .wide_indices = needs_wide_indices(kernel),
    };
    unrolling_choose(kernel, &variant);
    const bool in_runs = packing_choose(kernel, &variant);
    variant.unroll =
        (uint8_t)(in_runs ? choose_run_rows(kernel, &variant) : choose_unroll(kernel, &variant));
    if (in_runs || method == METHOD_SHORT)
        packing_find_runs(kernel, &variant, in_runs ? variant.unroll : variant.span);
    if (in_runs)
        variant.span = variant.unroll;
    if (method == METHOD_TILE && method_spreads_rows(kernel))
        choose_spread(kernel, &variant);
    else if (method == METHOD_TILE)
        choose_tile(kernel, &variant);
    if (method == METHOD_ROW && wants_strips(kernel, variant.fast_axis))
        variant.strip = (uint16_t)(BOTH_WAYS_GROUP * variant.width);
    if (method == METHOD_COLUMN_SCAN)
        variant.reorders = adds_in_any_order(kernel, kernel_find(kernel, CODE_SCAN));
    if (method == METHOD_RESIDENT)
        choose_holding(kernel, &variant);
    const bool is_cached = tuning_cached_rows(kernel, &variant) > 0;
    if (is_cached)
        variant.unroll = 2 * HELD_PACKS;
    // Four blocks on a multiprocessor leave each thread 64 registers, three 85, and two 128.
    const size_t states = variant_state_bytes(kernel) * (packs_results ? variant.width : 1);
    const bool heavy = is_cached || (method == METHOD_RESIDENT && variant.span > 2 * HELD_PACKS) ||
                       kernel_element_cost(kernel) * variant.width > HEAVY_PACK ||
                       states > (size_t)4 * REDUCER_STATE_BYTES ||
                       count_accesses(kernel, &variant) > MANY_ACCESSES;
    const bool middling =
        method == METHOD_CHAIN ||
        (method == METHOD_COLUMN && !variant.span &&
         count_loads(kernel, &variant).registers * variant.unroll + states / 4 > LOAD_REGISTERS) ||
        (method == METHOD_RESIDENT && variant.span > HELD_PACKS) ||
        states >= (size_t)4 * REDUCER_STATE_BYTES;
    variant.resident_blocks = (uint8_t)(heavy ? 2 : middling ? 3 : 4);
    return variant;
}
