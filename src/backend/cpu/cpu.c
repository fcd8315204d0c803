#include "backend/cpu/cpu.h"

#include "backend/cpu/library.h"
#include "backend/cpu/schedule.h"
#include "backend/cpu/small.h"
#include "backend/cpu/sort.h"
#include "backend/cpu/tiling.h"
#include "base/clock.h"
#include "base/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

// From this size, memory is mapped with huge pages, which fault in many times faster.
enum { LARGE_BYTES = 4 << 20 };

typedef struct {
    Device device;
    Workers *workers;
} CpuDevice;

// Kernels run inside launch, so a lane holds only its results.
typedef struct {
    Lane lane;
    Signals signals;
    int64_t began;
    SmallScratch *scratch; // NULL until its first small kernel
    Scalar slot[LANE_SLOT_BYTES / sizeof(Scalar)];
} CpuLane;

static void close_device(Device *device) {
    CpuDevice *cpu = (CpuDevice *)device;
    workers_close(cpu->workers);
    free(cpu);
}

static Lane *open_lane(Device *device, bool urgent, Error *error) {
    (void)urgent;
    // The pages of the slot stay untouched until they are used.
    CpuLane *lane = malloc(sizeof *lane);
    if (!lane) {
        (void)FAIL_HOST_MEMORY(error);
        return NULL;
    }
    memset(lane, 0, offsetof(CpuLane, slot));
    lane->lane = (Lane){device, &lane->signals, (unsigned char *)lane->slot};
    return &lane->lane;
}

static void close_lane(Lane *lane) {
    free(((CpuLane *)lane)->scratch);
    free(lane);
}

static void *allocate(Device *device, Lane *lane, size_t bytes, Error *error) {
    (void)device, (void)lane, (void)error;
    void *memory;
    if (bytes < LARGE_BYTES)
        return posix_memalign(&memory, 64, bytes) == 0 ? memory : NULL;
    memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

static void release(Device *device, Lane *lane, void *memory, size_t bytes) {
    (void)device, (void)lane;
    if (bytes < LARGE_BYTES)
        free(memory);
    else
        munmap(memory, bytes);
}

typedef struct {
    const Kernel *kernel;
    const Routine *routines[TILING_MAX_PARTS + 1]; // up to a NULL; none for a small kernel
    SmallStep steps[];                             // of that
} Prepared;

static const void *prepare(Device *device, Context *context, const Kernel *kernel) {
    (void)device;
    const size_t steps = small_fits(kernel) ? (size_t)kernel->instruction_count : 0;
    Prepared *prepared = context_allocate(context, 1, sizeof *prepared + steps * sizeof(SmallStep));
    if (!prepared)
        return NULL;
    prepared->kernel = kernel;
    if (steps > 0 && small_prepare(kernel, prepared->steps))
        return prepared;
    Kernel *parts =
        tiling_applies(kernel) ? context_allocate(context, TILING_MAX_PARTS, sizeof *parts) : NULL;
    const int count = parts ? tiling_split(kernel, parts) : 1;
    for (int i = 0; i < count; i++)
        prepared->routines[i] = routine_create(context, parts ? &parts[i] : kernel);
    return context_failed(context) ? NULL : prepared;
}

// A routine has its kernel's extents and offsets built in.
static bool still_suits(const void *handle) {
    const Prepared *prepared = handle;
    return !prepared->routines[0] && small_fits(prepared->kernel);
}

static bool begin(Lane *lane, Context *context) {
    (void)context;
    ((CpuLane *)lane)->began = clock_now();
    return true;
}

static bool launch(Lane *lane, Context *context, const Kernel *kernel, const void *handle,
                   void *const *addresses) {
    const Prepared *prepared = handle;
    if (!prepared->routines[0]) {
        SmallScratch **scratch = &((CpuLane *)lane)->scratch;
        if (!*scratch && !(*scratch = aligned_alloc(_Alignof(SmallScratch), sizeof **scratch)))
            return FAIL_HOST_MEMORY(&context->error);
        small_run(kernel, prepared->steps, addresses, *scratch);
        return true;
    }
    Workers *workers = ((CpuDevice *)lane->device)->workers;
    if (kernel_schedule(kernel) == SCHEDULE_SORT)
        return sort_run(workers, lane, context, kernel, addresses);
    for (const Routine *const *routine = prepared->routines; *routine; routine++)
        if (!schedule_run(workers, lane, context, *routine, addresses))
            return false;
    return true;
}

static bool call_library(Lane *lane, Context *context, const LibraryCall *call) {
    return cpu_call_library(((CpuDevice *)lane->device)->workers, lane, context, call);
}

static bool wait_for_lane(Lane *lane, Context *context, bool brief) {
    (void)brief;
    context->progress.device_ms += (double)(clock_now() - ((CpuLane *)lane)->began) / MILLISECOND;
    return true;
}

Device *cpu_open(int index, int sharing, int threads, Error *error) {
    static const Backend backend = {
        .kind = "cpu",
        .synchronous = true,
        .close = close_device,
        .lane_open = open_lane,
        .lane_close = close_lane,
        .allocate = allocate,
        .free = release,
        .prepare = prepare,
        .still_suits = still_suits,
        .begin = begin,
        .launch = launch,
        .wait = wait_for_lane,
        .supports_call = cpu_supports_call,
        .call_library = call_library,
    };
    CpuDevice *cpu = calloc(1, sizeof *cpu);
    if (!cpu) {
        (void)FAIL_HOST_MEMORY(error);
        return NULL;
    }
    Device *device = &cpu->device;
    device->backend = &backend;
    device->processors = threads ? threads : MAX(1, machine_core_count() / sharing);
    device->memory_total = machine_memory_bytes() / (size_t)sharing;
    snprintf(device->name, sizeof device->name, "cpu:%d", index);
    snprintf(device->model, sizeof device->model, "CPU (%s, %d thread%s)",
             loops_for_this_processor()->instruction_set, device->processors,
             device->processors == 1 ? "" : "s");
    cpu->workers = workers_open(device->processors - 1, error);
    if (!cpu->workers) {
        free(cpu);
        return NULL;
    }
    return device;
}
