#include "backend/cuda/gpu.h"

#include "backend/cuda/lane.h"
#include "backend/cuda/maths.h"
#include "base/log.h"

#include <stdio.h>
#include <stdlib.h>

// After these, every later call in the process fails too. The runtime and the driver agree on them.
static bool is_sticky(int status) {
    return status == 226 || status == 700 || status == 702 || status == 710 ||
           (status >= 714 && status <= 719) || status == 721 || status == 810 || status == 911;
}

static bool report(Gpu *gpu, int status, const char *action, const char *reason, Error *error) {
    cudaGetLastError();
    if (!is_sticky(status))
        return FAIL(error, status == cudaErrorMemoryAllocation ? ERROR_MEMORY : ERROR_INTERNAL,
                    "%s: cannot %s: %s (CUDA error %d)", gpu->device.name, action, reason, status);
    if (!atomic_exchange(&gpu->device.broken, true))
        log_write(LOG_ERROR, "%s has failed and needs a restart of arrayd: %s (CUDA error %d)",
                  gpu->device.name, reason, status);
    return FAIL(error, ERROR_UNAVAILABLE, "%s has failed: %s (CUDA error %d); restart arrayd",
                gpu->device.name, reason, status);
}

bool gpu_check(Gpu *gpu, cudaError_t status, const char *action, Error *error) {
    return status == cudaSuccess ||
           report(gpu, (int)status, action, cudaGetErrorString(status), error);
}

bool gpu_check_driver(Gpu *gpu, CUresult status, const char *action, Error *error) {
    if (status == CUDA_SUCCESS)
        return true;
    const char *reason = NULL;
    gpu->driver->cuGetErrorString(status, &reason);
    return report(gpu, (int)status, action, reason ? reason : "unknown error", error);
}

bool gpu_enter(Gpu *gpu, Error *error) {
    if (!gpu_check(gpu, cudaSetDevice(gpu->index), "select the device", error))
        return false;
#if CUDART_VERSION < 12000
    // Before CUDA 12, selecting a device did not give the thread its context.
    return gpu_check(gpu, cudaFree(NULL), "select the device", error);
#else
    return true;
#endif
}

static void close_device(Device *device) {
    Gpu *gpu = (Gpu *)device;
    Error ignored = {0};
    gpu_enter(gpu, &ignored);
    cache_finish(&gpu->cache);
    gpu_close_memory(gpu);
    pthread_mutex_destroy(&gpu->mutex);
    free(gpu);
}

static bool describe(Gpu *gpu, Error *error) {
    struct cudaDeviceProp properties;
    if (!gpu_check(gpu, cudaGetDeviceProperties(&properties, gpu->index), "read its properties",
                   error))
        return false;
    Device *device = &gpu->device;
    snprintf(device->model, sizeof device->model, "%.127s", properties.name);
    device->compute_capability = properties.major * 10 + properties.minor;
    device->processors = properties.multiProcessorCount;
    device->memory_total = properties.totalGlobalMem;
    return true;
}

// A toolkit that cannot serve this GPU is reported at the start, not by the first request. This
// also takes the compiler's own start-up out of that request.
static bool try_compiler(Gpu *gpu, Error *error) {
    Text image = {0};
    CUmodule module = NULL;
    const bool ok =
        compiler_compile(&gpu->compiler, "extern \"C\" __global__ void run() {}", &image, error) &&
        gpu_check_driver(gpu, gpu->driver->cuModuleLoadData(&module, image.data),
                         "load a kernel from this NVRTC", error);
    if (ok)
        gpu->driver->cuModuleUnload(module);
    text_free(&image);
    return ok;
}

Device *cuda_open_device(Cuda *cuda, int index, Error *error) {
    static const Backend backend = {
        .kind = "cuda",
        .close = close_device,
        .lane_open = gpu_lane_open,
        .lane_close = gpu_lane_close,
        .allocate = gpu_allocate,
        .free = gpu_free,
        .reserved = gpu_reserved,
        .prepare = gpu_prepare,
        .begin = gpu_begin,
        .launch = gpu_launch,
        .wait = gpu_wait,
        .call_library = gpu_call_library,
        .stage_take = gpu_stage_take,
        .stage_return = gpu_stage_return,
        .stage_copy = gpu_stage_copy,
        .stage_wait = gpu_stage_wait,
    };
    Gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu) {
        (void)FAIL_HOST_MEMORY(error);
        return NULL;
    }
    gpu->device.backend = &backend;
    gpu->index = index;
    gpu->cuda = cuda;
    snprintf(gpu->device.name, sizeof gpu->device.name, "cuda:%d", index);
    pthread_mutex_init(&gpu->mutex, NULL);
    cache_init(&gpu->cache, CACHE_KERNELS, gpu_unload, gpu);
    gpu->driver = cuda_driver(cuda, error);
    if (gpu->driver && gpu_enter(gpu, error) && describe(gpu, error) &&
        compiler_init(&gpu->compiler, cuda, gpu->device.compute_capability, error) &&
        gpu_open_memory(gpu, error) && try_compiler(gpu, error))
        return &gpu->device;
    close_device(&gpu->device);
    return NULL;
}
