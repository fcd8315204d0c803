// Copies between GPUs that can reach each other's memory.
#include "backend/cuda/gpu.h"

// The deadline is seen between two pieces.
enum { PIECE_BYTES = 256 << 20 };

// Lets `gpu`, which is current, reach the memory of `source`.
static bool open_path(Gpu *gpu, const Gpu *source) {
    int can = 0;
    if (cudaDeviceCanAccessPeer(&can, gpu->index, source->index) != cudaSuccess || !can)
        return false;
    const struct cudaMemAccessDesc access = {{.type = cudaMemLocationTypeDevice, .id = gpu->index},
                                             cudaMemAccessFlagsProtReadWrite};
    const cudaError_t status = source->pool ? cudaMemPoolSetAccess(source->pool, &access, 1)
                                            : cudaDeviceEnablePeerAccess(source->index, 0);
    cudaGetLastError();
    return status == cudaSuccess || status == cudaErrorPeerAccessAlreadyEnabled;
}

bool gpu_reaches(Device *device, const Device *source) {
    Gpu *gpu = (Gpu *)device;
    if (source->backend != device->backend || ((const Gpu *)source)->index >= GPU_MOST_PEERS ||
        !gpu_enter(gpu, &(Error){0}))
        return false;
    _Atomic int *path = &gpu->paths[((const Gpu *)source)->index];
    if (*path == PATH_UNTRIED)
        *path = open_path(gpu, (const Gpu *)source) ? PATH_OPEN : PATH_CLOSED;
    return *path == PATH_OPEN;
}

bool gpu_copy_from(Device *device, Context *context, void *to, const Device *source,
                   const void *from, size_t bytes) {
    Gpu *gpu = (Gpu *)device;
    Error *error = &context->error;
    Stage *stage = gpu_stage_take(device, error); // for its stream
    bool ok = stage && gpu_enter(gpu, error);
    for (size_t done = 0; ok && done < bytes; done += PIECE_BYTES)
        ok = context_check(context) &&
             gpu_check(gpu,
                       cudaMemcpyPeerAsync((char *)to + done, gpu->index, (const char *)from + done,
                                           ((const Gpu *)source)->index,
                                           MIN(bytes - done, PIECE_BYTES),
                                           ((GpuStage *)stage)->stream),
                       "copy memory", error) &&
             gpu_stage_wait(device, stage, error);
    if (stage)
        gpu_stage_return(device, stage);
    return ok;
}
