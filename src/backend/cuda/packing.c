#include "backend/cuda/packing.h"

#include "backend/cuda/pattern.h"

enum {
    TABLE_WIDTH = 8,  // pairs that share each load of the other side
    SKEWED_PACKS = 4, // a shorter row has too few threads for its edges
    RUN_COLUMNS = 11,
    RUN_ROWS = 1 << 12, // from here a few columns are worth a variant of their own
};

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
    return user->code == CODE_LOAD && user->scope == SCOPE_ELEMENT && !user->loop &&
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
            !(is_narrow_load(user) && !user->loop && pattern_is_run(kernel, access, true)))
            return false;
    }
    return true;
}

// Packs of a half or a quarter of `width` may still be whole and aligned.
static int narrow_to_fit(const Kernel *kernel, const Access *access, int fast_axis, int width) {
    while (width > 1 && (kernel->extents[fast_axis] % width != 0 ||
                         (access && !pattern_is_packed(kernel, access, fast_axis, width))))
        width /= 2;
    return width;
}

static int choose_width(const Kernel *kernel, const Variant *variant) {
    if (kernel_is_table(kernel))
        return TABLE_WIDTH;
    const Method method = variant->method;
    const int64_t extent = kernel->extents[variant->fast_axis];
    const Instruction *main = kernel_main_access(kernel);
    // The alignment of an access that stays in one place along a row does not matter.
    const Access *access = main && !pattern_is_still(kernel, &kernel->accesses[main->access])
                               ? &kernel->accesses[main->access]
                               : NULL;
    int width = method == METHOD_TILE ? 1 : natural_width(kernel, variant->fast_axis);
    if (method == METHOD_SHORT)
        width = limit_short_width(kernel, width);
    // Each element of these packs has a state of its own.
    if (method == METHOD_COLUMN || method_scans(method))
        width = MIN(width, method == METHOD_COLUMN && variant_state_bytes(kernel) <= 8 ? 8 : 4);

    const int axes =
        variant->fast_axis < kernel->outer_axes ? kernel->outer_axes : kernel->inner_axes;
    const bool has_tail = axes == 1 && method != METHOD_SCAN && method != METHOD_COLUMN_SCAN;
    if (!has_tail && method != METHOD_COLUMN && extent % width != 0)
        return narrow_to_fit(kernel, access, variant->fast_axis, width);
    const bool fits = method != METHOD_COLUMN || extent % width == 0;
    if (fits && (!access || pattern_is_packed(kernel, access, variant->fast_axis, width) ||
                 (method == METHOD_SHORT && loads_short_run(kernel, main, width))))
        return width;
    // Unaligned neighbours still share their address and their lines; stored so, they would not
    // fill those lines.
    if (access && (main->code != CODE_LOAD || access->strides[variant->fast_axis] != 1))
        return narrow_to_fit(kernel, access, variant->fast_axis, width);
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
        const uint32_t bit = pattern_bit(user);
        variant->unit |= by_strides && access->strides[axis] == 1 ? bit : 0;
        variant->broadcast |= by_strides && access->strides[axis] == 0 ? bit : 0;
        variant->packed |=
            width > 1 && fits && pattern_is_packed(kernel, access, axis, width) ? bit : 0;
        variant->still |= pattern_is_still(kernel, access) ? bit : 0;
        variant->common |=
            variant->method == METHOD_RESIDENT && pattern_is_common(kernel, access) ? bit : 0;
    }
}

// Long rows that are not whole packs, as kernels/skew.cuh takes them. A product would round by
// where its row lies.
static bool choose_skewed(const Kernel *kernel, Variant *variant) {
    if (variant->method != METHOD_SCAN && variant->method != METHOD_CHAIN)
        return false;
    const int axis = variant->fast_axis, width = MIN(natural_width(kernel, axis), 4);
    const Access *store = &kernel->accesses[kernel->access_count - 1];
    if (kernel->extents[axis] < (int64_t)SKEWED_PACKS * width || store->offset % width != 0 ||
        store->strides[axis] != 1 || pattern_is_packed(kernel, store, axis, width) ||
        kernel_find(kernel, CODE_SCAN)->op == REDUCER_prod || kernel_find(kernel, CODE_RANDOM))
        return false;
    variant->skewed = true;
    variant->width = (uint8_t)width;
    find_masks(kernel, variant);
    variant->packed = 0;
    for (int i = 0; i < kernel->access_count; i++) {
        Access relative = kernel->accesses[i];
        for (int outer = 0; outer < axis; outer++)
            relative.strides[outer] -= store->strides[outer];
        variant->packed |= (uint32_t)pattern_is_packed(kernel, &relative, axis, width) << i;
    }
    return true;
}

bool packing_choose(const Kernel *kernel, Variant *variant) {
    if (choose_skewed(kernel, variant))
        return false;
    const bool in_runs = variant->method == METHOD_COLUMN && has_column_runs(kernel);
    variant->width =
        (uint8_t)(in_runs ? kernel->extents[variant->fast_axis] : choose_width(kernel, variant));
    find_masks(kernel, variant);
    return in_runs;
}

void packing_find_runs(const Kernel *kernel, Variant *variant, int rows) {
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *user = &kernel->instructions[i];
        const Access *access = pattern_of_elements(kernel, i);
        if (!access ||
            (variant->method == METHOD_SHORT ? !loads_short_run(kernel, user, variant->width)
                                             : pattern_is_still(kernel, access)))
            continue;
        variant->crosswise |= pattern_bit(user);
        variant->packed &= ~pattern_bit(user);
        if (is_narrow_load(user) &&
            pattern_runs_are_aligned(kernel, access, (int64_t)rows * variant->width))
            variant->packed |= pattern_bit(user);
    }
}
