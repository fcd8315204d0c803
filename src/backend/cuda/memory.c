// Device memory from the driver's pool or allocator.h, and pinned host memory for copies.
#include "backend/cuda/gpu.h"
#include "backend/cuda/stream/lane.h"

#include <stdlib.h>

// Pinning takes about a millisecond, so this many stages are kept for the next transfers.
enum { MAX_IDLE_STAGES = 48 };

// The driver's pool adds a third to a launch, which shows beside kernels over so few bytes.
enum { MAX_SPARE_BYTES = 64 << 10 };

// Pools came with CUDA 11.2. An older driver refuses even the question whether a GPU has them.
enum { FIRST_DRIVER_WITH_POOLS = 11020 };

bool gpu_open_memory(Gpu *gpu, Error *error) {
    int has_pools = 0;
    if (!gpu_check(gpu, cudaStreamCreateWithFlags(&gpu->housekeeping, cudaStreamNonBlocking),
                   "create a stream", error))
        return false;
    if (cuda_survey(gpu->cuda)->version >= FIRST_DRIVER_WITH_POOLS &&
        !gpu_check(gpu,
                   cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, gpu->index),
                   "ask for memory pools", error))
        return false;
    const char *allocator = cuda_options(gpu->cuda)->allocator;
    if (!has_pools || (allocator && strcmp(allocator, "caching") == 0))
        return true;
    // Freed memory stays in the pool. A lane never waits for another one to reuse its memory.
    uint64_t keep_all = UINT64_MAX;
    int no = 0;
    cudaError_t status = cudaDeviceGetDefaultMemPool(&gpu->pool, gpu->index);
    if (status == cudaSuccess)
        status = cudaMemPoolSetAttribute(gpu->pool, cudaMemPoolAttrReleaseThreshold, &keep_all);
    if (status == cudaSuccess)
        status = cudaMemPoolSetAttribute(gpu->pool, cudaMemPoolReuseAllowInternalDependencies, &no);
    return gpu_check(gpu, status, "set up the memory pool", error);
}

static void destroy_stage(GpuStage *stage) {
    if (stage->stream)
        cudaStreamDestroy(stage->stream);
    if (stage->stage.bytes)
        cudaFreeHost(stage->stage.bytes);
    free(stage);
}

void gpu_close_memory(Gpu *gpu) {
    for (GpuStage *stage = gpu->idle_stages, *next; stage; stage = next) {
        next = stage->next;
        destroy_stage(stage);
    }
    allocator_trim(&gpu->allocator, 0);
    if (gpu->housekeeping) {
        cudaStreamSynchronize(gpu->housekeeping);
        cudaStreamDestroy(gpu->housekeeping);
    }
}

static cudaStream_t stream_of(Lane *lane, cudaStream_t otherwise) {
    return lane ? gpu_stream((GpuLane *)lane) : otherwise;
}

// The pool keeps what a stream has freed until the host has synchronised with that stream, and
// lanes mostly learn of their end in other ways. A lane that is at work is not waited for.
static cudaError_t trim_pool(Gpu *gpu, cudaStream_t own) {
    pthread_mutex_lock(&gpu->mutex);
    for (const GpuLane *lane = gpu->lanes; lane; lane = lane->next)
        if (cudaStreamQuery(lane->stream) == cudaSuccess)
            cudaStreamSynchronize(lane->stream);
    pthread_mutex_unlock(&gpu->mutex);
    cudaError_t status = cudaStreamSynchronize(own);
    if (status == cudaSuccess)
        status = cudaStreamSynchronize(gpu->housekeeping);
    return status == cudaSuccess ? cudaMemPoolTrimTo(gpu->pool, 0) : status;
}

static cudaError_t allocate_pooled(Gpu *gpu, cudaStream_t stream, size_t bytes, void **memory) {
    const cudaError_t status = cudaMallocAsync(memory, bytes, stream);
    if (status != cudaErrorMemoryAllocation)
        return status;
    // Frees that are still queued, or the pool's own fragments, may be what is missing.
    cudaGetLastError();
    trim_pool(gpu, stream);
    return cudaMallocAsync(memory, bytes, stream);
}

static void give_back(Gpu *gpu, Lane *lane, void *memory) {
    Error ignored = {0};
    if (gpu_enter(gpu, &ignored))
        gpu_check(gpu,
                  gpu->pool ? cudaFreeAsync(memory, stream_of(lane, gpu->housekeeping))
                            : allocator_return(&gpu->allocator, stream_of(lane, NULL), memory),
                  "free memory", &ignored);
}

void *gpu_allocate(Device *device, Lane *lane, size_t bytes, Error *error) {
    Gpu *gpu = (Gpu *)device;
    void *memory = lane ? block_cache_take(&((GpuLane *)lane)->spares, bytes) : NULL;
    if (memory || !gpu_enter(gpu, error))
        return memory;
    // Kernels read narrow neighbours as the aligned words that hold them, padding and all.
    const size_t padded = (bytes + 3) / 4 * 4;
    // An allocation may overtake the launches that the stream does not have yet.
    cudaStream_t stream = lane ? ((GpuLane *)lane)->stream : gpu->housekeeping;
    cudaError_t status = gpu->pool ? allocate_pooled(gpu, stream, padded, &memory)
                                   : allocator_take(&gpu->allocator, lane ? stream : NULL, padded,
                                                    device->memory_limit, &memory);
    if (status == cudaErrorMemoryAllocation) {
        cudaGetLastError();
        return NULL;
    }
    const bool allocated = status == cudaSuccess, has_padding = padded > bytes && bytes > 4;
    if (allocated && has_padding)
        status = cudaMemsetAsync((char *)memory + bytes, 0, padded - bytes, stream);
    if (status == cudaSuccess && !lane && (gpu->pool || has_padding))
        status = cudaStreamSynchronize(stream);
    if (allocated && status != cudaSuccess)
        give_back(gpu, lane, memory);
    return gpu_check(gpu, status, "allocate memory", error) ? memory : NULL;
}

void gpu_free(Device *device, Lane *lane, void *memory, size_t bytes) {
    if (lane && bytes <= MAX_SPARE_BYTES)
        memory = block_cache_put(&((GpuLane *)lane)->spares, (MemoryBlock){memory, bytes}).memory;
    if (memory)
        give_back((Gpu *)device, lane, memory);
}

size_t gpu_reserved(Device *device) {
    Gpu *gpu = (Gpu *)device;
    Error ignored = {0};
    uint64_t bytes = allocator_reserved(&gpu->allocator);
    if (gpu->pool && gpu_enter(gpu, &ignored))
        gpu_check(gpu,
                  cudaMemPoolGetAttribute(gpu->pool, cudaMemPoolAttrReservedMemCurrent, &bytes),
                  "measure the memory pool", &ignored);
    return bytes;
}

void gpu_trim(Device *device) {
    Gpu *gpu = (Gpu *)device;
    Error ignored = {0};
    if (!gpu_enter(gpu, &ignored))
        return;
    if (gpu->pool)
        gpu_check(gpu, trim_pool(gpu, gpu->housekeeping), "free memory", &ignored);
    else
        allocator_trim(&gpu->allocator, 0);
}

Stage *gpu_stage_take(Device *device, Error *error) {
    Gpu *gpu = (Gpu *)device;
    pthread_mutex_lock(&gpu->mutex);
    GpuStage *stage = gpu->idle_stages;
    if (stage) {
        gpu->idle_stages = stage->next;
        gpu->idle_stage_count--;
    }
    pthread_mutex_unlock(&gpu->mutex);
    if (stage)
        return &stage->stage;

    if (!(stage = calloc(1, sizeof *stage))) {
        (void)FAIL_HOST_MEMORY(error);
        return NULL;
    }
    if (gpu_enter(gpu, error) &&
        gpu_check(gpu, cudaStreamCreateWithFlags(&stage->stream, cudaStreamNonBlocking),
                  "create a stream", error) &&
        gpu_check(gpu, cudaHostAlloc((void **)&stage->stage.bytes, STAGE_BYTES, 0),
                  "pin host memory", error))
        return &stage->stage;
    destroy_stage(stage);
    return NULL;
}

void gpu_stage_return(Device *device, Stage *stage) {
    Gpu *gpu = (Gpu *)device;
    GpuStage *own = (GpuStage *)stage;
    pthread_mutex_lock(&gpu->mutex);
    const bool kept = gpu->idle_stage_count < MAX_IDLE_STAGES;
    if (kept) {
        own->next = gpu->idle_stages;
        gpu->idle_stages = own;
        gpu->idle_stage_count++;
    }
    pthread_mutex_unlock(&gpu->mutex);
    if (!kept) {
        Error ignored = {0};
        gpu_enter(gpu, &ignored);
        destroy_stage(own);
    }
}

bool gpu_stage_copy(Device *device, Stage *stage, CopyDirection direction, void *memory,
                    size_t bytes, Error *error) {
    Gpu *gpu = (Gpu *)device;
    if (!gpu_enter(gpu, error))
        return false;
    cudaStream_t stream = ((GpuStage *)stage)->stream;
    const cudaError_t status =
        direction == COPY_TO_DEVICE
            ? cudaMemcpyAsync(memory, stage->bytes, bytes, cudaMemcpyHostToDevice, stream)
            : cudaMemcpyAsync(stage->bytes, memory, bytes, cudaMemcpyDeviceToHost, stream);
    return gpu_check(gpu, status, "copy memory", error);
}

bool gpu_stage_wait(Device *device, Stage *stage, Error *error) {
    Gpu *gpu = (Gpu *)device;
    return gpu_enter(gpu, error) &&
           gpu_check(gpu, cudaStreamSynchronize(((GpuStage *)stage)->stream), "copy memory", error);
}
