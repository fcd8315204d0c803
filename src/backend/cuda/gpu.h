// One GPU, as the files of this folder share it.
//
// CUDA keeps a current device for each thread, and requests move between devices. So every entry
// into this folder calls gpu_enter before any other CUDA function.
#ifndef ARRAYD_BACKEND_CUDA_GPU_H
#define ARRAYD_BACKEND_CUDA_GPU_H

#include "backend/cuda/cache.h"
#include "backend/cuda/compiler.h"

#include <cuda_runtime_api.h>

enum {
    GPU_TICKETS = 4096,          // the most tiles that a split reduction may have
    GPU_SCRATCH_BYTES = 2 << 20, // partial states beyond this come from the pool
};

typedef struct GpuStage {
    Stage stage;
    cudaStream_t stream;
    struct GpuStage *next;
} GpuStage;

typedef struct {
    Device device;
    int index;
    const Cuda *cuda;
    const Driver *driver;
    Compiler compiler;
    Cache cache;
    cudaMemPool_t pool;        // NULL where the device has no memory pools
    cudaStream_t housekeeping; // orders what is allocated and freed without a lane
    pthread_mutex_t mutex;     // guards the idle stages
    GpuStage *idle_stages;
    int idle_stage_count;
} Gpu;

typedef struct {
    Lane lane;
    cudaStream_t stream;
    struct GpuMaths *maths; // NULL until the first library call
    cudaEvent_t began, ended;
    u32 *tickets; // and after them the scratch
} GpuLane;

bool gpu_enter(Gpu *gpu, Error *error);

// True on success. Otherwise sets the error, and marks the device as broken if that is for good.
bool gpu_check(Gpu *gpu, cudaError_t status, const char *action, Error *error);
bool gpu_check_driver(Gpu *gpu, CUresult status, const char *action, Error *error);

// Waits until the lane is idle, and stops its kernels if the context is interrupted.
bool gpu_watch(const GpuLane *lane, Context *context);

// Launches a grid of `blocks` by `splits`, with the kernel's one argument.
bool gpu_start(const GpuLane *lane, const Compiled *compiled, int64_t blocks, int64_t splits,
               void *arguments, Error *error);
bool gpu_sort(Lane *lane, Context *context, const Kernel *kernel, const Compiled *compiled,
              void *const *addresses);

// The backend's functions; backend.h has their contracts.
bool gpu_open_memory(Gpu *gpu, Error *error);
void gpu_close_memory(Gpu *gpu);
void *gpu_allocate(Device *device, Lane *lane, size_t bytes, Error *error);
void gpu_free(Device *device, Lane *lane, void *memory, size_t bytes);
size_t gpu_reserved(Device *device);
Stage *gpu_stage_take(Device *device, Error *error);
void gpu_stage_return(Device *device, Stage *stage);
bool gpu_stage_copy(Device *device, Stage *stage, CopyDirection direction, void *memory,
                    size_t bytes, Error *error);
bool gpu_stage_wait(Device *device, Stage *stage, Error *error);

Lane *gpu_lane_open(Device *device, bool urgent, Error *error);
void gpu_lane_close(Lane *lane);
bool gpu_begin(Lane *lane, Context *context);
bool gpu_wait(Lane *lane, Context *context, bool brief);

const void *gpu_prepare(Device *device, Context *context, const Kernel *kernel);
bool gpu_launch(Lane *lane, Context *context, const Kernel *kernel, const void *prepared,
                void *const *addresses);
void gpu_unload(void *gpu, void *module);

#endif
