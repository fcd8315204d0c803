// A lane is a stream with its tickets and scratch, its signals and its pinned result slot.
#include "backend/cuda/stream/lane.h"

#include "backend/device.h"
#include "base/clock.h"

#include <stdlib.h>
#include <utlist.h>

// A wait spins for this long. After that it sleeps between looks, for a small part of the time so
// far. Linux adds 50 microseconds or more to a sleep, which must be such a part too.
#define SPIN_TIME (8 * MILLISECOND)
#define LONGEST_NAP MILLISECOND

// A kernel that fails announces nothing, so after this long the driver is asked.
#define ANNOUNCEMENT_TIME (MILLISECOND / 4)

static cudaError_t create_parts(GpuLane *lane, bool urgent) {
    int lowest, highest;
    cudaError_t status = cudaDeviceGetStreamPriorityRange(&lowest, &highest);
    if (status == cudaSuccess)
        status = cudaStreamCreateWithPriority(&lane->stream, cudaStreamNonBlocking,
                                              urgent ? highest : lowest);
    if (status == cudaSuccess)
        status = cudaEventCreate(&lane->began);
    if (status == cudaSuccess)
        status = cudaEventCreate(&lane->ended);
    if (status == cudaSuccess)
        status = cudaHostAlloc((void **)&lane->lane.slot, LANE_SLOT_BYTES + sizeof(Signals),
                               cudaHostAllocMapped);
    if (status == cudaSuccess && lane->lane.slot)
        memset(lane->lane.slot + LANE_SLOT_BYTES, 0, sizeof(Signals));
    if (status == cudaSuccess)
        status = cudaMalloc((void **)&lane->tickets, GPU_TICKETS * sizeof(u32) + GPU_SCRATCH_BYTES);
    if (status == cudaSuccess)
        status = cudaMemsetAsync(lane->tickets, 0, GPU_TICKETS * sizeof(u32), lane->stream);
    return status;
}

Lane *gpu_lane_open(Device *device, bool urgent, Error *error) {
    Gpu *gpu = (Gpu *)device;
    GpuLane *lane = calloc(1, sizeof *lane);
    if (!lane) {
        (void)FAIL_HOST_MEMORY(error);
        return NULL;
    }
    lane->lane.device = device;
    if (!gpu_enter(gpu, error) ||
        !gpu_check(gpu, create_parts(lane, urgent), "create a lane", error)) {
        gpu_lane_close(&lane->lane);
        return NULL;
    }
    lane->lane.signals = (Signals *)(lane->lane.slot + LANE_SLOT_BYTES);
    pthread_mutex_lock(&gpu->mutex);
    LL_PREPEND(gpu->lanes, lane);
    pthread_mutex_unlock(&gpu->mutex);
    return &lane->lane;
}

void gpu_lane_close(Lane *lane) {
    GpuLane *own = (GpuLane *)lane;
    Gpu *gpu = (Gpu *)lane->device;
    pthread_mutex_lock(&gpu->mutex);
    if (lane->signals)
        LL_DELETE(gpu->lanes, own);
    pthread_mutex_unlock(&gpu->mutex);
    gpu_enter(gpu, &(Error){0});
    cudaFree(own->tickets);
    if (lane->slot)
        cudaFreeHost(lane->slot);
    if (own->ended)
        cudaEventDestroy(own->ended);
    if (own->began)
        cudaEventDestroy(own->began);
    if (own->stream)
        cudaStreamDestroy(own->stream);
    free(own);
}

bool gpu_begin(Lane *lane, Context *context) {
    Gpu *gpu = (Gpu *)lane->device;
    const GpuLane *own = (GpuLane *)lane;
    return !context->progress.timed || (gpu_enter(gpu, &context->error) &&
                                        gpu_check(gpu, cudaEventRecord(own->began, own->stream),
                                                  "start a timer", &context->error));
}

bool gpu_watch(GpuLane *lane, Context *context) {
    gpu_drain(lane, &context->error);
    const int64_t began = clock_now();
    cudaError_t status;
    while ((status = cudaStreamQuery(lane->stream)) == cudaErrorNotReady) {
        const int64_t waited = clock_now() - began;
        if (waited > SPIN_TIME)
            clock_sleep(MIN(waited / 256, LONGEST_NAP));
    }
    return gpu_check((Gpu *)lane->lane.device, status, "run a kernel", &context->error) &&
           context_check(context);
}

static bool hear_announcement(const Signals *signals) {
    for (const int64_t began = clock_now(); clock_now() - began < ANNOUNCEMENT_TIME;)
        if (__atomic_load_n(&signals->finished, __ATOMIC_ACQUIRE))
            return true;
    return false;
}

static bool ask_driver(Lane *lane, Context *context, bool brief) {
    Gpu *gpu = (Gpu *)lane->device;
    GpuLane *own = (GpuLane *)lane;
    const bool timed = context->progress.timed && !context_failed(context) &&
                       cudaEventRecord(own->ended, own->stream) == cudaSuccess;
    const bool ok =
        brief ? gpu_check(gpu, cudaStreamSynchronize(own->stream), "run a kernel", &context->error)
              : gpu_watch(own, context);
    float milliseconds;
    if (timed && cudaEventElapsedTime(&milliseconds, own->began, own->ended) == cudaSuccess)
        context->progress.device_ms += milliseconds;
    return ok;
}

// The lane is idle, so any other may use its spare blocks.
static void pass_on_spares(GpuLane *lane) {
    for (MemoryBlock block; block_cache_evict(&lane->spares, 0, &block);)
        device_keep_idle(lane->lane.device, block);
}

bool gpu_wait(Lane *lane, Context *context, bool brief) {
    GpuLane *own = (GpuLane *)lane;
    const bool has_entered = gpu_enter((Gpu *)lane->device, &context->error);
    gpu_end_tape(own, brief && !context->progress.timed);
    const bool was_launched = gpu_drain(own, &context->error);
    if (own->launcher)
        launcher_return(own->launcher);
    own->launcher = NULL;
    own->launches = 0;
    own->refusal = CUDA_SUCCESS;
    const bool listens =
        was_launched && own->announcer == ANNOUNCER_LATEST && !context->progress.timed;
    const bool ok = (listens && hear_announcement(lane->signals)) ||
                    (has_entered && ask_driver(lane, context, brief));
    own->announcer = ANNOUNCER_NONE;
    lane->signals->finished = 0;
    pass_on_spares(own);
    specialists_let_go(&own->specialists);
    return ok && !context_failed(context);
}
