// Opens a GPU as a device: its table of functions, its properties, its memory and its compiler.
#include "backend/cuda/choice.h"
#include "backend/cuda/maths.h"
#include "backend/cuda/module.h"
#include "backend/cuda/stream/lane.h"
#include "backend/cuda/tape/reader.h"
#include "base/log.h"

#include <stdio.h>
#include <stdlib.h>

static void close_lane(Lane *lane) {
    Error ignored = {0};
    gpu_enter((Gpu *)lane->device, &ignored);
    gpu_close_maths((GpuLane *)lane);
    gpu_lane_close(lane);
}

static bool wait_for_lane(Lane *lane, Context *context, bool brief) {
    const bool ok = gpu_wait(lane, context, brief);
    return gpu_finish_calls((GpuLane *)lane, &context->error) && ok;
}

static void close_device(Device *device) {
    Gpu *gpu = (Gpu *)device;
    Error ignored = {0};
    gpu_enter(gpu, &ignored);
    reader_finish_early(gpu);
    specialists_close(gpu->specialists);
    launcher_close(gpu->launcher);
    cache_finish(&gpu->cache);
    gpu_close_memory(gpu);
    pthread_mutex_destroy(&gpu->mutex);
    free(gpu);
}

static bool describe(Gpu *gpu, Error *error) {
    struct cudaDeviceProp properties;
    cudaError_t status = cudaGetDeviceProperties(&properties, gpu->index);
    if (status == cudaSuccess)
        status =
            cudaDeviceGetAttribute(&gpu->has_watchdog, cudaDevAttrKernelExecTimeout, gpu->index);
    if (status == cudaSuccess)
        status = cudaDeviceGetAttribute(&gpu->double_ratio,
                                        cudaDevAttrSingleToDoublePrecisionPerfRatio, gpu->index);
    if (!gpu_check(gpu, status, "read its properties", error))
        return false;
    Device *device = &gpu->device;
    snprintf(device->model, sizeof device->model, "%.127s", properties.name);
    device->compute_capability = properties.major * 10 + properties.minor;
    device->processors = properties.multiProcessorCount;
    device->memory_total = properties.totalGlobalMem;
    return true;
}

static Gpu *create(Cuda *cuda, int index, Error *error) {
    static const Backend backend = {
        .kind = "cuda",
        .close = close_device,
        .lane_open = gpu_lane_open,
        .lane_close = close_lane,
        .allocate = gpu_allocate,
        .free = gpu_free,
        .reserved = gpu_reserved,
        .trim = gpu_trim,
        .prepare = gpu_prepare,
        .identify = gpu_identify,
        .still_suits = gpu_still_suits,
        .begin_capture = gpu_begin_capture,
        .end_capture = gpu_end_capture,
        .launch_captured = gpu_launch_captured,
        .begin = gpu_begin,
        .launch = gpu_launch,
        .wait = wait_for_lane,
        .supports_call = gpu_supports_call,
        .call_library = gpu_call_library,
        .stage_take = gpu_stage_take,
        .stage_return = gpu_stage_return,
        .stage_copy = gpu_stage_copy,
        .stage_wait = gpu_stage_wait,
        .reaches = gpu_reaches,
        .copy_from = gpu_copy_from,
    };
    Gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu) {
        (void)FAIL_HOST_MEMORY(error);
        return NULL;
    }
    gpu->device.backend = &backend;
    gpu->index = index;
    gpu->cuda = cuda;
    gpu->has_tape = !cuda_options(cuda)->tape || strcmp(cuda_options(cuda)->tape, "off") != 0;
    snprintf(gpu->device.name, sizeof gpu->device.name, "cuda:%d", index);
    pthread_mutex_init(&gpu->mutex, NULL);
    cache_init(&gpu->cache, CACHE_KERNELS, gpu_unload, gpu);
    gpu->driver = cuda_driver(cuda, error);
    if (gpu->driver && gpu_enter(gpu, error) && describe(gpu, error) &&
        gpu_open_memory(gpu, error)) {
        gpu->launcher = launcher_open(gpu);
        gpu->specialists = specialists_open(gpu);
        return gpu;
    }
    close_device(&gpu->device);
    return NULL;
}

// A toolkit that cannot serve this GPU is reported at the start, not by the first request.
static Gpu *open_examined(Cuda *cuda, int index, Examination *examination) {
    const Survey *survey = cuda_survey(cuda);
    Diagnosis *diagnosis = &examination->diagnosis;
    Error error = {0};
    if (!diagnose_gpu(survey, cuda_runtime(), index, diagnosis))
        return NULL;
    Gpu *gpu = create(cuda, index, &error);
    if (!gpu) {
        diagnose_refusal(&error, diagnosis);
        return NULL;
    }
    examination->has_pool = gpu->pool != NULL;
    if (choose_compiler(cuda, gpu, &gpu->compiler, &examination->compilers)) {
        memcpy(examination->target, gpu->compiler.target, sizeof examination->target);
        return gpu;
    }
    close_device(&gpu->device);
    diagnose_compiler(survey, index, &examination->compilers, cuda_options(cuda)->architecture,
                      diagnosis);
    return NULL;
}

bool cuda_examine(Cuda *cuda, int index, Examination *examination) {
    *examination = (Examination){0};
    if (index < 0) {
        Compiler compiler;
        const bool ok = choose_compiler(cuda, NULL, &compiler, &examination->compilers);
        if (ok)
            memcpy(examination->target, compiler.target, sizeof examination->target);
        return ok;
    }
    Gpu *gpu = open_examined(cuda, index, examination);
    if (gpu)
        close_device(&gpu->device);
    return !examination->diagnosis.problem[0];
}

static void warn_of_path(const Gpu *gpu, const Copies *compilers) {
    const Copy *first = compilers->items, *chosen = first;
    while (!chosen->chosen)
        chosen++;
    if (cuda_options(gpu->cuda)->path && !chosen->folder->is_named)
        log_write(LOG_WARNING, "%s uses %s, since --cuda-path has no NVRTC%s%s", gpu->device.name,
                  chosen->path.text, first->folder->is_named ? " that suits it: " : "",
                  first->folder->is_named ? first->reason : "");
}

Device *cuda_open_device(Cuda *cuda, int index, Error *error) {
    Examination examination = {0};
    Gpu *gpu = open_examined(cuda, index, &examination);
    if (gpu)
        warn_of_path(gpu, &examination.compilers);
    else
        diagnosis_fail(&examination.diagnosis, error);
    if (gpu && gpu->has_tape)
        reader_start_early(gpu);
    free(examination.compilers.items);
    return (Device *)gpu;
}
