#include "backend/cuda/variant.h"

#include "backend/cpu/loops.h"
#include "backend/cuda/pattern.h"
#include "kernels/launch.h"

#include <stdlib.h>

enum {
    HEAVY_PACK = 256,    // cost of a pack that needs more registers
    LOAD_REGISTERS = 32, // of a thread, for its loads in flight
    MANY_ACCESSES = 8,
    HELD_PACKS = 4, // of a row in a thread's registers, or twice that
    RUN_COLUMNS = 11,
    RUN_ROWS = 1 << 12, // from here a few columns are worth a variant of their own
    LARGE_ELEMENTS = 1 << 18,
    SHARED_BYTES = 48 << 10, // that every GPU gives a block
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
        if (reach > NARROW_LIMIT)
            return true;
    }
    return false;
}

size_t variant_state_bytes(const Kernel *kernel) {
    // The CPU's loops are compiled from the same definitions.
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

// Enough elements for 16 bytes of the widest access, and for a whole block of random numbers.
static int natural_width(const Kernel *kernel, int fast_axis) {
    size_t widest = 1, drawn = 1;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Access *access = pattern_of_elements(kernel, i);
        const size_t size = dtype_size(kernel->instructions[i].dtype);
        if (!access || access->strides[fast_axis] == 0)
            continue;
        if (kernel->instructions[i].code == CODE_RANDOM)
            drawn = MAX(drawn, PACK_BYTES / size);
        widest = MAX(widest, size);
    }
    const int width = (int)MAX(PACK_BYTES / widest, drawn);
    return !kernel_main_access(kernel) || width * kernel_element_cost(kernel) > HEAVY_PACK
               ? MIN(width, 4)
               : width;
}

// A thread's results, its rows and their arithmetic must all stay small.
static int limit_short_width(const Kernel *kernel, int width) {
    const int64_t length = kernel_inner_count(kernel),
                  row_bytes = length * pattern_main_size(kernel);
    const int64_t result =
        (int64_t)dtype_size(kernel->instructions[kernel->instruction_count - 1].dtype);
    while (width > 1 && (width * result > (result < row_bytes ? 2 : 1) * PACK_BYTES ||
                         width * row_bytes > SHORT_BYTES ||
                         width * length * kernel_element_cost(kernel) > UNROLL_BUDGET))
        width /= 2;
    return width;
}

static bool is_narrow_load(const Instruction *user) {
    return user->code == CODE_LOAD && dtype_size(user->dtype) < sizeof(uint32_t);
}

// Whether a load has a pack of short rows in one run that it can read at once.
static bool loads_short_run(const Kernel *kernel, const Instruction *user, int width) {
    const Access *access = &kernel->accesses[user->access];
    return user->code == CODE_LOAD && user->scope == SCOPE_ELEMENT &&
           pattern_is_run(kernel, access, false) &&
           (is_narrow_load(user) ||
            pattern_runs_are_aligned(kernel, access, width * kernel_inner_count(kernel)));
}

// Whether a column reduction has a few narrow columns that fill no whole words, in many rows that
// follow one another in all that it loads. Row by row, addresses would be most of its work.
static bool has_column_runs(const Kernel *kernel) {
    const int widest = variant_state_bytes(kernel) <= 8 ? RUN_COLUMNS : 4;
    const int64_t columns = kernel->extents[kernel->outer_axes - 1];
    if (kernel->inner_axes != 1 || columns < 2 || columns > widest ||
        columns * pattern_main_size(kernel) % 4 == 0 || kernel_inner_count(kernel) < RUN_ROWS)
        return false;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *user = &kernel->instructions[i];
        const Access *access = pattern_of_elements(kernel, i);
        if (access && !pattern_is_still(kernel, access) &&
            !(is_narrow_load(user) && pattern_is_run(kernel, access, true)))
            return false;
    }
    return true;
}

static int choose_width(const Kernel *kernel, const Variant *variant) {
    const Method method = variant->method;
    const int64_t extent = kernel->extents[variant->fast_axis];
    const Instruction *main = kernel_main_access(kernel);
    const Access *access = main ? &kernel->accesses[main->access] : NULL;
    int width = method == METHOD_TILE ? 1 : natural_width(kernel, variant->fast_axis);
    if (method == METHOD_SHORT)
        width = limit_short_width(kernel, width);
    // Each element of these packs has a state of its own.
    if (method == METHOD_COLUMN || method == METHOD_SCAN || method == METHOD_CHAIN)
        width = MIN(width, method == METHOD_COLUMN && variant_state_bytes(kernel) <= 8 ? 8 : 4);
    if (method == METHOD_COLUMN && method_pairs_up(kernel))
        return (int)MIN(extent, MIN(width, 4));

    const int axes =
        variant->fast_axis < kernel->outer_axes ? kernel->outer_axes : kernel->inner_axes;
    const bool has_tail = axes == 1 && method != METHOD_SCAN;
    if (!has_tail && method != METHOD_COLUMN && extent % width != 0)
        return 1;
    const bool fits = method != METHOD_COLUMN || extent % width == 0;
    if (fits && (!access || pattern_is_packed(kernel, access, variant->fast_axis, width) ||
                 (method == METHOD_SHORT && loads_short_run(kernel, main, width))))
        return width;
    // Unaligned neighbours still share their address and their lines; stored so, they would not
    // fill those lines.
    if (access && (main->code != CODE_LOAD || access->strides[variant->fast_axis] != 1))
        return 1;
    width = MIN(width, method == METHOD_ROW ? PACK_BYTES : 8);
    return method != METHOD_COLUMN || extent >= width ? width : (int)MIN(extent, 4);
}

static void find_masks(const Kernel *kernel, Variant *variant) {
    const int axis = variant->fast_axis, width = variant->width;
    const bool fits = variant->method != METHOD_COLUMN || kernel->extents[axis] % width == 0;
    // Where a thread takes single elements, one variant serves whatever their strides.
    const bool by_strides = width > 1 || variant->method == METHOD_TILE;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *user = &kernel->instructions[i];
        if (user->access == KERNEL_UNUSED)
            continue;
        const Access *access = &kernel->accesses[user->access];
        const uint32_t bit = UINT32_C(1) << user->access;
        variant->unit |= by_strides && access->strides[axis] == 1 ? bit : 0;
        variant->broadcast |= by_strides && access->strides[axis] == 0 ? bit : 0;
        variant->packed |=
            width > 1 && fits && pattern_is_packed(kernel, access, axis, width) ? bit : 0;
        variant->still |= pattern_is_still(kernel, access) ? bit : 0;
    }
}

static uint32_t bit_of(const Instruction *user) {
    return user->access < 0 ? 0 : UINT32_C(1) << user->access;
}

// Marks the loads that kernels/run.cuh takes, `rows` positions at once.
static void find_runs(const Kernel *kernel, Variant *variant, int rows) {
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *user = &kernel->instructions[i];
        const Access *access = pattern_of_elements(kernel, i);
        if (!access ||
            (variant->method == METHOD_SHORT ? !loads_short_run(kernel, user, variant->width)
                                             : pattern_is_still(kernel, access)))
            continue;
        variant->crosswise |= bit_of(user);
        variant->packed &= ~bit_of(user);
        if (is_narrow_load(user) &&
            pattern_runs_are_aligned(kernel, access, (int64_t)rows * variant->width))
            variant->packed |= bit_of(user);
    }
}

// What a thread's loads of one pack take.
typedef struct {
    size_t bytes, registers;
} Loads;

static Loads count_loads(const Kernel *kernel, const Variant *variant) {
    Loads loads = {0};
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *load = &kernel->instructions[i];
        if (load->code != CODE_LOAD || load->scope != SCOPE_ELEMENT ||
            variant->still & bit_of(load))
            continue;
        const size_t size = dtype_size(load->dtype);
        const size_t count = variant->broadcast & bit_of(load) ? 1 : variant->width;
        const bool is_whole = variant->unit & bit_of(load) && count * size % 4 == 0;
        loads.bytes += count * size;
        loads.registers +=
            is_whole ? count * size / 4 + (size < 4 && !(variant->packed & bit_of(load)) ? 2 : 0)
                     : count * ((size + 3) / 4);
    }
    return loads;
}

static int choose_unroll(const Kernel *kernel, const Variant *variant) {
    // Bytes in flight for each thread. A map has its stores in flight too, a stencil's loads are
    // mostly of the same bytes, and a chained scan's tiles are few if they are large.
    const size_t wanted[] = {
        [METHOD_MAP] = 32,  [METHOD_TILE] = 128,    [METHOD_ROW] = 64,  [METHOD_COLUMN] = 64,
        [METHOD_SHORT] = 0, [METHOD_RESIDENT] = 64, [METHOD_SCAN] = 64, [METHOD_CHAIN] = 128,
    };
    const Loads loads = count_loads(kernel, variant);
    const int cost = kernel_element_cost(kernel) * variant->width;
    // Pairs are bound by their arithmetic, so the loop's own instructions count too.
    const int budget =
        UNROLL_BUDGET * (variant->method == METHOD_COLUMN && method_pairs_up(kernel) ? 2 : 1);
    const int most = !loads.bytes ? 2 : variant->method == METHOD_RESIDENT ? 8 : 16;
    int unroll = 1;
    while (unroll < most && loads.bytes * (size_t)unroll < wanted[variant->method] &&
           2 * (size_t)unroll * loads.registers <= LOAD_REGISTERS && 2 * unroll * cost <= budget)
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
        if (kernel_loads_along(kernel, load, variant->fast_axis - 1) &&
            (staged += (size_t)side * (size_t)(side + 1) * dtype_size(load->dtype)) <= SHARED_BYTES)
            variant->crosswise |= bit_of(load);
    }
    variant->span = (uint16_t)(variant->crosswise ? side : 2 * TILE_SIDE);
    if (variant->crosswise)
        variant->unroll = (uint8_t)(side * side / BLOCK_THREADS);
}

// Rows stay in registers if they fit, and are many enough to be worth the longer compile.
static void choose_holding(const Kernel *kernel, Variant *variant) {
    const int64_t length = kernel_inner_count(kernel);
    const int held = length <= (int64_t)BLOCK_THREADS * HELD_PACKS * variant->width
                         ? HELD_PACKS
                         : 2 * HELD_PACKS;
    if (variant->width > 1 && length % variant->width == 0 &&
        length <= (int64_t)BLOCK_THREADS * held * variant->width &&
        length >= (int64_t)2 * held * variant->width &&
        kernel_outer_count(kernel) * length >= LARGE_ELEMENTS &&
        count_loads(kernel, variant).registers * (size_t)held <= LOAD_REGISTERS &&
        kernel_element_cost(kernel) * variant->width * held <= 2 * UNROLL_BUDGET)
        variant->span = variant->unroll = (uint8_t)held;
}

static Variant choose_for_sort(const Kernel *kernel, Method method) {
    const bool is_light =
        dtype_size(kernel->instructions[0].dtype) <= 4 && !kernel_find(kernel, CODE_SORT)->op;
    return (Variant){
        .method = (uint8_t)method, .unroll = (uint8_t)(is_light ? 24 : 16), .resident_blocks = 3};
}

Variant variant_choose(const Kernel *kernel) {
    const Method method = method_choose(kernel);
    if (method == METHOD_MERGE || method == METHOD_RADIX)
        return choose_for_sort(kernel, method);
    const bool packs_results = method == METHOD_COLUMN || method == METHOD_SHORT;
    Variant variant = {
        .span = (uint16_t)(method == METHOD_SHORT ? kernel_inner_count(kernel) : 0),
        .method = (uint8_t)method,
        .outer_axes = (uint8_t)kernel->outer_axes,
        .inner_axes = (uint8_t)kernel->inner_axes,
        .fast_axis = (uint8_t)(kernel->outer_axes - 1 + (packs_results ? 0 : kernel->inner_axes)),
        .wide_indices = needs_wide_indices(kernel),
    };
    const bool in_runs = method == METHOD_COLUMN && has_column_runs(kernel);
    variant.width =
        (uint8_t)(in_runs ? kernel->extents[variant.fast_axis] : choose_width(kernel, &variant));
    find_masks(kernel, &variant);
    variant.unroll =
        (uint8_t)(in_runs ? choose_run_rows(kernel, &variant) : choose_unroll(kernel, &variant));
    if (in_runs || method == METHOD_SHORT)
        find_runs(kernel, &variant, in_runs ? variant.unroll : variant.span);
    if (method == METHOD_TILE)
        choose_tile(kernel, &variant);
    if (method == METHOD_RESIDENT)
        choose_holding(kernel, &variant);
    // Four blocks on a multiprocessor leave each thread 64 registers, three 85, and two 128.
    const size_t states = variant_state_bytes(kernel) * (packs_results ? variant.width : 1);
    const bool heavy = kernel_element_cost(kernel) * variant.width > HEAVY_PACK ||
                       states > (size_t)4 * REDUCER_STATE_BYTES ||
                       kernel->access_count > MANY_ACCESSES;
    const bool middling = method == METHOD_CHAIN ||
                          (method == METHOD_RESIDENT && variant.span > HELD_PACKS) ||
                          states >= (size_t)4 * REDUCER_STATE_BYTES;
    variant.resident_blocks = (uint8_t)(heavy ? 2 : middling ? 3 : 4);
    return variant;
}
