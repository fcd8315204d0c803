#include "backend/cuda/geometry.h"

#include "backend/cuda/pattern.h"
#include "backend/cuda/tuning.h"
#include "kernels/launch.h"

enum {
    MAX_LOOPING_BLOCKS = 1 << 16, // a reduction's blocks take further tiles in a loop
    PACKS_PER_THREAD = 16,        // a row gets more than a warp only when each thread has this much
    KEPT_PACKS_PER_THREAD = 8, // the same where the rows of all resident threads must fit the cache
    UNALIGNED_PACKS_PER_THREAD = 5, // within a warp
    MOST_IN_TABLE_ROW = 8,          // more threads would share too few of their loads
    LINE_BYTES = 128,
    WHOLE_ROW_PACKS = 48,    // the most that a column reduction keeps in one tile
    PARTIALS_PER_THREAD = 4, // the most that it merges without teams
    SEGMENT_ROUNDS = 8,      // a scan's columns are split only into segments of so many rounds
};

// The elements that one launch may take. A scatter's may all queue for one address.
static int64_t count_affordable(const Kernel *kernel, int64_t work) {
    return MAX(1,
               work / kernel_element_cost(kernel) / (kernel_find(kernel, CODE_SCATTER) ? 32 : 1));
}

// Splits the reduced positions until the blocks fill the GPU once, but no further than leaves each
// thread a few rounds of its loop.
static int64_t choose_splits(int64_t tiles, int64_t rounds, int64_t resident, int tickets) {
    if (tiles > tickets)
        return 1;
    // Tiles that fill the GPU unevenly would leave it part idle at the end: make them smaller.
    const int64_t splits = tiles <= resident && resident % tiles * 8 <= resident
                               ? resident / tiles
                               : divide_up(4 * resident, tiles);
    return MAX(1, MIN(splits, rounds / 2));
}

// A thread takes several of a short row's elements, but packs only where four neighbours do too.
static Geometry for_scan(const Kernel *kernel, const Variant *variant) {
    const int64_t packs = kernel_inner_count(kernel) / variant->width;
    int64_t group = 1;
    while (group < WARP && group * (variant->width > 1 && group < 4 ? 1 : variant->unroll) < packs)
        group *= 2;
    return (Geometry){divide_up(kernel_outer_count(kernel) * group, BLOCK_THREADS), 1, group};
}

// Even tiles of up to `widest` packs, in segments until there are as many blocks as `wanted`, and
// none has more elements than `most`.
static Geometry cut_columns(const Kernel *kernel, const Variant *variant, int64_t widest,
                            int64_t wanted, int64_t most) {
    const int64_t columns = kernel_outer_count(kernel), length = kernel_inner_count(kernel);
    Geometry geometry = {.blocks = divide_up(columns / variant->width, widest)};
    geometry.group = divide_up(columns / variant->width, geometry.blocks);
    const int64_t round = BLOCK_THREADS / geometry.group * variant->unroll;
    const int64_t needed = divide_up(length * geometry.group * variant->width, most);
    const int64_t segments =
        MIN(MAX(wanted / geometry.blocks, needed), length / round / SEGMENT_ROUNDS);
    geometry.piece = divide_up(divide_up(length, MAX(1, segments)), round) * round;
    geometry.splits = divide_up(length, geometry.piece);
    geometry.partial_bytes =
        (size_t)(columns * (geometry.splits - 1)) * variant_state_bytes(kernel);
    return geometry;
}

// Segments read the data twice, so narrow tiles are better if they keep enough of the GPU busy.
// Unaligned ones share the sectors at their edges, and are twice as wide.
static Geometry for_column_scan(const Kernel *kernel, const Variant *variant, int64_t resident,
                                int64_t affordable) {
    const int64_t packs = kernel_outer_count(kernel) / variant->width;
    const int64_t most = divide_up(affordable, resident);
    const int64_t bytes = variant->width * pattern_main_size(kernel);
    int64_t group = (bytes < PACK_BYTES ? 2 : 1) * LINE_BYTES / bytes;
    while (group < BLOCK_THREADS &&
           (2 * packs / group > resident ||
            BLOCK_THREADS / group * variant->unroll > kernel_inner_count(kernel)))
        group *= 2;
    const Geometry whole = cut_columns(kernel, variant, group, 0, most);
    const Geometry split = cut_columns(kernel, variant, BLOCK_THREADS, resident, most);
    return whole.splits > 1 || split.blocks * split.splits > 3 * whole.blocks ? split : whole;
}

// kernels/chain.cuh has two slots for each tile, and a mark for each word.
static Geometry for_chain(const Kernel *kernel, const Variant *variant) {
    const int64_t packs = kernel_inner_count(kernel) / variant->width;
    const int64_t blocks =
        kernel_outer_count(kernel) * divide_up(packs, (int64_t)BLOCK_THREADS * variant->unroll);
    return (Geometry){blocks, 1, .partial_bytes = (size_t)blocks * 4 * variant_state_bytes(kernel)};
}

// The blocks of a scan have about equal shares of its elements.
static Geometry slice_scan(Geometry geometry, const Kernel *kernel, int64_t affordable) {
    const int64_t elements = kernel_outer_count(kernel) * kernel_inner_count(kernel);
    geometry.tiles = geometry.blocks * geometry.splits;
    geometry.slice = divide_up(geometry.tiles, divide_up(elements, affordable));
    return geometry;
}

static Geometry for_map(const Kernel *kernel, const Variant *variant, int64_t affordable) {
    const int64_t results = kernel_outer_count(kernel), length = kernel_inner_count(kernel);
    const int64_t share = (int64_t)BLOCK_THREADS * variant->width * variant->unroll;
    Geometry geometry = {.splits = 1, .piece = length, .tiles = divide_up(results, share)};
    if (variant->method == METHOD_TILE) {
        const int64_t width = kernel->extents[variant->fast_axis],
                      height = kernel->extents[variant->fast_axis - 1];
        geometry.tiles = results / width / height * divide_up(width, variant->span) *
                         divide_up(height, share / variant->span);
    }
    geometry.blocks = geometry.slice = MIN(geometry.tiles, divide_up(affordable, share * length));
    return geometry;
}

// Threads that load a row in unaligned pieces, and more so those that store it so, waste what they
// leave of each sector.
static int64_t count_fewest_in_row(const Variant *variant, bool aligned, int64_t packs) {
    const bool is_kept = variant->method == METHOD_RESIDENT;
    if (is_kept && packs < 4 && !aligned)
        return 1;
    if (aligned || packs < (variant->width == PACK_BYTES ? BYTE_PACKS_FOR_FOUR : 16))
        return 2;
    return is_kept && packs >= 32 ? 8 : 4;
}

// Where loads run both ways, a block takes many rows at once, if that keeps enough of the GPU busy.
static int64_t count_most_in_row(const Kernel *kernel, int64_t resident) {
    for (int64_t group = BOTH_WAYS_GROUP; group <= WARP; group *= 2)
        if (5 * kernel_outer_count(kernel) * group >= resident * BLOCK_THREADS)
            return pattern_loads_both_ways(kernel, kernel->outer_axes - 1) ? group : BLOCK_THREADS;
    return BLOCK_THREADS;
}

// Up to a warp, more threads to a row make its loads contiguous, at the price of merging their
// states. Beyond that they help only where rows are long, or too few to fill the GPU.
static int64_t choose_row_group(const Kernel *kernel, const Variant *variant, int64_t resident) {
    const int64_t packs = kernel_inner_count(kernel) / variant->width;
    const int64_t rows = kernel_outer_count(kernel);
    const bool is_kept = variant->method == METHOD_RESIDENT;
    if (!is_kept && kernel_inner_count(kernel) <= KERNEL_LONGEST_IN_ORDER)
        return 1;
    if (kernel_is_table(kernel))
        return 1 << log2_up(MIN(MOST_IN_TABLE_ROW, divide_up(resident * BLOCK_THREADS / 2, rows)));
    const bool aligned = variant_is_aligned(kernel, variant);
    const int64_t kept = KEPT_PACKS_PER_THREAD * MAX(1, 2 / variant->width);
    const int64_t in_block = is_kept ? kept : PACKS_PER_THREAD;
    const int64_t in_warp = !is_kept && !aligned && variant->width > 1 ? UNALIGNED_PACKS_PER_THREAD
                            : is_kept || variant_state_bytes(kernel) <= sizeof(double)
                                ? KEPT_PACKS_PER_THREAD
                                : PACKS_PER_THREAD;
    const int64_t fewest = count_fewest_in_row(variant, aligned, packs);
    const int64_t most = is_kept ? BLOCK_THREADS : count_most_in_row(kernel, resident);
    int64_t group = 1;
    while (group < most && group < packs &&
           (group < fewest || (variant->span && group * variant->span < packs) ||
            rows <= resident * BLOCK_THREADS / (2 * group) ||
            2 * group * (group < WARP ? in_warp : in_block) <= packs))
        group *= 2;
    return group;
}

// A few columns are one tile, since two would each fetch the sectors that they share. Very many
// make wide tiles, whose threads each take more rows.
static int64_t choose_column_group(const Kernel *kernel, const Variant *variant, int64_t packs,
                                   int64_t resident) {
    const int64_t length = kernel_inner_count(kernel);
    if (length <= KERNEL_LONGEST_IN_ORDER)
        return BLOCK_THREADS;
    if (kernel_is_table(kernel))
        return length < 4 * BLOCK_THREADS ? 4 : 1;
    const int64_t abreast = divide_up(kernel->extents[variant->fast_axis], variant->width);
    const int64_t widest = packs <= WHOLE_ROW_PACKS ? packs : WARP;
    int64_t group = abreast <= 4 * WARP && packs == abreast
                        ? divide_up(abreast, divide_up(abreast, widest))
                        : MIN(abreast, widest);
    if (group > BOTH_WAYS_GROUP && pattern_loads_both_ways(kernel, kernel->outer_axes - 1))
        group = BOTH_WAYS_GROUP;
    while (2 * group <= BLOCK_THREADS &&
           BLOCK_THREADS / group * (packs / group >= 8 * resident ? 64 : 2 * variant->unroll) >
               length)
        group *= 2;
    return group;
}

// A thread waits for each partial state that it merges, so the parts of a tile form teams where
// each of the block's `layers` would have more than a few.
static int64_t choose_team_bits(const Geometry *geometry, int64_t layers, int tickets) {
    const int64_t bits = log2_up(geometry->splits);
    const int64_t half = (bits + 1) / 2, teams = divide_up(geometry->splits, INT64_C(1) << half);
    return geometry->splits > PARTIALS_PER_THREAD * layers &&
                   geometry->slice * (teams + 1) <= tickets
               ? half
               : bits;
}

static Geometry for_reduction(const Kernel *kernel, const Variant *variant, int64_t resident,
                              int tickets, int64_t affordable) {
    const int64_t results = kernel_outer_count(kernel), length = kernel_inner_count(kernel);
    const bool is_kept = variant->method == METHOD_RESIDENT;
    Geometry geometry = {.splits = 1, .piece = length};
    int64_t per_tile, step; // a tile's results, and the positions that it takes with each pack
    if (variant->method == METHOD_COLUMN) {
        const int64_t extent = kernel->extents[variant->fast_axis];
        const int64_t packs = results / extent * divide_up(extent, variant->width);
        geometry.group = choose_column_group(kernel, variant, packs, resident);
        geometry.tiles = divide_up(packs, geometry.group);
        per_tile = geometry.group * variant->width;
        step = BLOCK_THREADS / geometry.group;
    } else {
        geometry.group = choose_row_group(kernel, variant, resident);
        per_tile = BLOCK_THREADS / geometry.group;
        geometry.tiles = divide_up(results, per_tile);
        step = geometry.group * variant->width;
    }
    const int64_t positions = affordable / per_tile;
    // A piece is whole packs, and long enough to keep a block's threads busy.
    const int64_t shortest = (int64_t)BLOCK_THREADS * (per_tile < PACK_BYTES ? PACK_BYTES : 1);
    geometry.slice = MIN(geometry.tiles, (positions / length / resident + 1) * resident);
    if (!is_kept && positions / geometry.slice < length / 2)
        geometry.piece = MIN(length, (positions / geometry.slice / shortest + 1) * shortest);
    if (length > KERNEL_LONGEST_IN_ORDER &&
        (variant->method == METHOD_COLUMN || (!is_kept && per_tile == 1)))
        geometry.splits = choose_splits(geometry.slice, geometry.piece / (step * variant->unroll),
                                        resident, tickets);
    if (variant->method == METHOD_COLUMN)
        geometry.team_bits = choose_team_bits(&geometry, step, tickets);
    const int cached = tuning_cached_rows(kernel, variant);
    geometry.blocks = MIN(geometry.slice, cached ? resident / variant->resident_blocks * cached
                                                 : MAX_LOOPING_BLOCKS);
    const size_t state_bytes = (size_t)(geometry.slice * per_tile) * variant_state_bytes(kernel);
    geometry.carried_bytes = geometry.piece < length ? state_bytes : 0;
    geometry.partial_bytes = geometry.splits > 1 ? state_bytes * (size_t)geometry.splits : 0;
    return geometry;
}

Geometry geometry_choose(const Kernel *kernel, const Variant *variant, int64_t resident,
                         int tickets, int64_t work) {
    const int64_t affordable = count_affordable(kernel, work);
    switch (variant->method) {
    case METHOD_SCAN:
        return slice_scan(for_scan(kernel, variant), kernel, affordable);
    case METHOD_COLUMN_SCAN:
        return slice_scan(for_column_scan(kernel, variant, resident, affordable), kernel,
                          affordable);
    case METHOD_CHAIN:
        return slice_scan(for_chain(kernel, variant), kernel, affordable);
    case METHOD_ROW:
    case METHOD_COLUMN:
    case METHOD_RESIDENT:
        return for_reduction(kernel, variant, resident, tickets, affordable);
    default:
        return for_map(kernel, variant, affordable);
    }
}
