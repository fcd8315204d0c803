// Finds or compiles a kernel's code, and launches it.
#include "backend/cuda/emit.h"
#include "backend/cuda/geometry.h"
#include "backend/cuda/module.h"
#include "backend/cuda/stream/lane.h"
#include "backend/cuda/tape/reader.h"
#include "backend/cuda/tuning.h"
#include "backend/device.h"

#include <xxhash.h>

enum {
    MAX_GRID_HEIGHT = 65535,
    LOOP_AFTER_KERNELS = 32, // a request that has launched so many is taken to be in a loop
};

typedef struct {
    Gpu *gpu;
    const Kernel *kernel;
    const Compiled *compiled; // NULL for a kernel that goes on a tape
    Variant variant;
    Steps steps; // of that kernel; only the operations in use are allocated
} Prepared;

static bool build(void *argument, Context *context, Compiled *compiled) {
    const Prepared *prepared = argument;
    Text source = {0};
    emit_kernel(&source, prepared->kernel, &prepared->variant);
    return gpu_build(prepared->gpu, context, &source, compiled);
}

typedef struct {
    char bytes[sizeof(Variant) + KERNEL_MAX_INSTRUCTIONS * sizeof(Instruction)];
} Key;

static Span write_key(Key *key, const Kernel *kernel, const Variant *variant) {
    const size_t code_bytes = (size_t)kernel->instruction_count * sizeof(Instruction);
    memcpy(key->bytes, variant, sizeof *variant);
    memcpy(key->bytes + sizeof *variant, kernel->instructions, code_bytes);
    return (Span){key->bytes, sizeof *variant + code_bytes};
}

static bool suits_tape(const Gpu *gpu, const Kernel *kernel) {
    return gpu->has_tape && tape_fits(kernel);
}

uint64_t gpu_identify(const Device *device, const Kernel *kernel) {
    Steps steps;
    if (suits_tape((const Gpu *)device, kernel) && steps_translate(kernel, &steps))
        return 0;
    const Variant variant = tuning_choose_variant(kernel);
    Key key;
    const Span name = write_key(&key, kernel, &variant);
    return XXH3_64bits(name.data, name.length);
}

const void *gpu_prepare(Device *device, Context *context, const Kernel *kernel) {
    Steps steps;
    const bool is_small = suits_tape((Gpu *)device, kernel) && steps_translate(kernel, &steps);
    const size_t step_bytes =
        is_small ? offsetof(Steps, operations) + (size_t)steps.operation_count * sizeof(u64) : 0;
    Prepared *prepared = context_reserve(context, 1, offsetof(Prepared, steps) + step_bytes);
    if (!prepared)
        return NULL;
    prepared->gpu = (Gpu *)device;
    prepared->kernel = kernel;
    prepared->compiled = NULL;
    memcpy(&prepared->steps, &steps, step_bytes);
    if (is_small)
        return reader_require(prepared->gpu, context) ? prepared : NULL;
    prepared->variant = tuning_choose_variant(kernel);
    Key key;
    const Span name = write_key(&key, kernel, &prepared->variant);
    prepared->compiled = cache_get(&prepared->gpu->cache, context, name, build, prepared);
    return prepared->compiled ? prepared : NULL;
}

bool gpu_still_suits(const void *handle) {
    const Prepared *prepared = handle;
    const bool fits = suits_tape(prepared->gpu, prepared->kernel);
    if (fits || !prepared->compiled)
        return fits && !prepared->compiled;
    const Variant variant = tuning_choose_variant(prepared->kernel);
    return memcmp(&variant, &prepared->variant, sizeof variant) == 0;
}

// Granlund and Montgomery's division by multiplication, for dividends below 2^(bits - 1).
static Axis make_axis(int64_t extent, int bits) {
    const int shift = log2_up(extent);
    const UnsignedInteger excess = (uint64_t)((INT64_C(1) << shift) - extent);
    return (Axis){extent, (u64)((excess << bits) / (uint64_t)extent + 1), shift};
}

_Static_assert(sizeof(Launch) <= KERNEL_LAUNCH_WORDS * sizeof(uint64_t), "Launch is too large");

// Lays out the words of `Arguments` in kernels/access.cuh.
static void pack_arguments(uint64_t *words, const Launch *launch, const Prepared *prepared,
                           void *const *addresses) {
    const Kernel *kernel = prepared->kernel;
    const int axes = kernel->outer_axes + kernel->inner_axes;
    memcpy(words, launch, sizeof *launch);
    words += sizeof *launch / sizeof *words;
    for (int i = 0; i < axes; i++, words += sizeof(Axis) / sizeof *words) {
        const Axis axis = make_axis(kernel->extents[i], prepared->variant.wide_indices ? 64 : 32);
        memcpy(words, &axis, sizeof axis);
    }
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *user = &kernel->instructions[i];
        if (user->access == KERNEL_UNUSED)
            continue;
        const uint64_t offset = (uint64_t)kernel->accesses[user->access].offset;
        const bool in_memory = user->code != CODE_INDEX && user->code != CODE_RANDOM;
        words[user->access] =
            in_memory ? (uintptr_t)addresses[user->access] + offset * dtype_size(user->dtype)
                      : offset;
    }
    words += kernel->access_count;
    for (int i = 0; i < kernel->access_count; i++, words += axes)
        memcpy(words, kernel->accesses[i].strides, (size_t)axes * sizeof *words);
    const size_t loop_bytes = (size_t)kernel->loop_axes * sizeof *words;
    memcpy(words, kernel->trips, loop_bytes);
    words += kernel->loop_axes;
    for (int i = 0; i < kernel->access_count; i++, words += kernel->loop_axes)
        memcpy(words, kernel->accesses[i].steps, loop_bytes);
    words[0] = 0;
    memcpy(words, kernel->scalars, (size_t)kernel->scalar_words * sizeof *words);
}

static bool launch_grid(GpuLane *lane, Error *error, const Prepared *prepared, int64_t blocks,
                        int64_t splits, const Launch *launch, void *const *addresses) {
    QueuedLaunch *queued = gpu_reserve_launch(lane);
    queued->function = prepared->compiled->function;
    queued->blocks = (unsigned)blocks;
    queued->splits = (unsigned)splits;
    queued->threads = BLOCK_THREADS;
    pack_arguments(queued->words, launch, prepared, addresses);
    return gpu_submit_launch(lane, queued, error);
}

// Whether a tiled map loads one array both along and across its stores, in square planes.
static bool is_mirrored(const Prepared *prepared, void *const *addresses) {
    const Variant *variant = &prepared->variant;
    const int64_t *extents = prepared->kernel->extents + variant->fast_axis;
    const int loads = prepared->kernel->access_count - 1;
    for (int across = 0; across < loads && extents[0] == extents[-1]; across++)
        for (int along = 0; along < loads && variant->crosswise >> across & 1; along++)
            if (variant->unit >> along & 1 && addresses[along] == addresses[across])
                return true;
    return false;
}

static bool launch_pieces(GpuLane *lane, Context *context, const Prepared *prepared,
                          const Geometry *geometry, Launch launch, void *const *addresses) {
    const int64_t length = kernel_inner_count(prepared->kernel);
    for (;;) {
        launch.end_tile = MIN(launch.first_tile + geometry->slice, geometry->tiles);
        launch.inner_end = MIN(launch.inner_begin + geometry->piece, length);
        const bool ends_rows = launch.inner_end == length;
        launch.is_last = ends_rows;
        if (!launch_grid(lane, &context->error, prepared,
                         MIN(geometry->blocks, launch.end_tile - launch.first_tile),
                         geometry->splits, &launch, addresses))
            return false;
        if (ends_rows && launch.end_tile == geometry->tiles)
            return true;
        if (!gpu_watch(lane, context))
            return false;
        launch.inner_begin = ends_rows ? 0 : launch.inner_end;
        launch.first_tile = ends_rows ? launch.end_tile : launch.first_tile;
    }
}

// Launches a scan's blocks in the first `segments`, in their order and a slice at a time.
static bool launch_scan(GpuLane *lane, Context *context, const Prepared *prepared,
                        const Geometry *geometry, int64_t segments, Launch launch,
                        void *const *addresses) {
    const int64_t across = MIN(geometry->blocks, geometry->slice);
    const int64_t down = MIN(geometry->slice / across, MAX_GRID_HEIGHT);
    const bool is_cut = geometry->slice < geometry->tiles;
    for (launch.first_segment = 0; launch.first_segment < segments; launch.first_segment += down)
        for (launch.first_tile = 0; launch.first_tile < geometry->blocks;
             launch.first_tile += across)
            if (!launch_grid(lane, &context->error, prepared,
                             MIN(across, geometry->blocks - launch.first_tile),
                             MIN(down, segments - launch.first_segment), &launch, addresses) ||
                (is_cut && !gpu_watch(lane, context)))
                return false;
    return true;
}

static bool launch_column_scan(GpuLane *lane, Context *context, const Prepared *prepared,
                               const Geometry *geometry, Launch launch, void *const *addresses) {
    launch.segment = geometry->piece;
    launch.pass = SCAN_TOTAL;
    if (!launch_scan(lane, context, prepared, geometry, geometry->splits - 1, launch, addresses))
        return false;
    launch.pass = SCAN_WRITE;
    return launch_scan(lane, context, prepared, geometry, geometry->splits, launch, addresses);
}

static bool launch_by_method(GpuLane *lane, Context *context, const Prepared *prepared,
                             const Geometry *geometry, Launch launch, void *const *addresses) {
    switch (prepared->variant.method) {
    case METHOD_SCAN:
        return launch_scan(lane, context, prepared, geometry, 1, launch, addresses);
    case METHOD_COLUMN_SCAN:
        return launch_column_scan(lane, context, prepared, geometry, launch, addresses);
    case METHOD_CHAIN:
        launch.tiles = geometry->blocks / launch.outer_count;
        return gpu_clear(lane, launch.partials, geometry->partial_bytes, &context->error) &&
               launch_scan(lane, context, prepared, geometry, 1, launch, addresses);
    case METHOD_TILE:
        launch.mirrored = is_mirrored(prepared, addresses);
        return launch_pieces(lane, context, prepared, geometry, launch, addresses);
    default:
        return launch_pieces(lane, context, prepared, geometry, launch, addresses);
    }
}

// A lone block whose result the host is waiting for.
static bool should_announce(const Lane *lane, const Kernel *kernel, const Geometry *geometry,
                            void *const *addresses) {
    return geometry->blocks * geometry->splits == 1 && geometry->tiles <= 1 &&
           geometry->carried_bytes == 0 &&
           (uintptr_t)addresses[kernel->access_count - 1] - (uintptr_t)lane->slot < LANE_SLOT_BYTES;
}

static bool uses_doubles(const Kernel *kernel) {
    for (int i = 0; i < kernel->instruction_count; i++)
        if (kernel->instructions[i].scope == SCOPE_ELEMENT &&
            dtype_part(kernel->instructions[i].dtype) == DTYPE_FLOAT64)
            return true;
    return false;
}

bool gpu_launch(Lane *lane, Context *context, const Kernel *kernel, const void *handle,
                void *const *addresses) {
    const Prepared *prepared = handle;
    const Variant *variant = &prepared->variant;
    GpuLane *own = (GpuLane *)lane;
    const bool was_announced = own->announcer != ANNOUNCER_NONE;
    own->is_in_loop = context->progress.kernels > LOOP_AFTER_KERNELS && !lane->is_indivisible;
    if (!gpu_enter(prepared->gpu, &context->error))
        return false;
    if (!prepared->compiled)
        return gpu_put_on_tape(own, kernel, &prepared->steps, addresses, &context->error);
    if (variant_sorts(variant))
        return gpu_sort(lane, context, kernel, variant, prepared->compiled, addresses);
    const int64_t resident = (int64_t)lane->device->processors * variant->resident_blocks;
    const int64_t work =
        lane->is_indivisible ? INT64_MAX / 2 : gpu_launch_work(prepared->gpu, uses_doubles(kernel));
    const Geometry geometry = geometry_choose(kernel, variant, resident, GPU_TICKETS, work);
    const size_t partial_bytes = (geometry.partial_bytes + 15) / 16 * 16,
                 bytes = partial_bytes + geometry.carried_bytes;
    const bool pooled = bytes > GPU_SCRATCH_BYTES;
    char *scratch = pooled ? device_allocate(lane->device, lane, context, bytes)
                           : (char *)(own->tickets + GPU_TICKETS);
    if (!scratch)
        return false;
    const Launch launch = {.outer_count = kernel_outer_count(kernel),
                           .inner_end = kernel_inner_count(kernel),
                           .carried = geometry.carried_bytes ? scratch + partial_bytes : NULL,
                           .group = geometry.group,
                           .team_bits = geometry.team_bits,
                           .partials = scratch,
                           .tickets = own->tickets,
                           .signals = lane->signals,
                           .announces = !was_announced &&
                                        should_announce(lane, kernel, &geometry, addresses)};
    const bool ok = launch_by_method(own, context, prepared, &geometry, launch, addresses);
    if (ok && launch.announces)
        own->announcer = ANNOUNCER_LATEST;
    if (pooled)
        device_free(lane->device, lane, context, scratch, bytes);
    return ok;
}
