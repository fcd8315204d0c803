// One GPU, as the files of this folder share it.
//
// CUDA keeps a current device for each thread, and requests move between devices. So every entry
// into this folder calls gpu_enter before any other CUDA function.
#ifndef ARRAYD_BACKEND_CUDA_GPU_H
#define ARRAYD_BACKEND_CUDA_GPU_H

#include "backend/cuda/allocator.h"
#include "backend/cuda/cache.h"
#include "backend/cuda/compiler.h"

#include <cuda_runtime_api.h>

enum { GPU_MOST_PEERS = 64 };
enum { PATH_UNTRIED, PATH_OPEN, PATH_CLOSED };

typedef struct GpuStage {
    Stage stage;
    cudaStream_t stream;
    struct GpuStage *next;
} GpuStage;

typedef struct {
    Device device;
    int index;
    int has_watchdog; // which limits the time of a launch, as a GPU with a display has
    int double_ratio; // the speed of float32 over that of float64
    Cuda *cuda;
    const Driver *driver;
    Compiler compiler;
    Cache cache;
    bool has_tape;
    const Compiled *_Atomic tape_reader; // NULL until it is loaded
    pthread_t early_thread;              // which loads it
    bool has_early_thread;
    struct Specialists *specialists; // may be NULL
    struct Launcher *launcher;       // may be NULL
    cudaMemPool_t pool;              // NULL where the allocator serves in its place
    Allocator allocator;
    cudaStream_t housekeeping; // orders what is allocated and freed without a lane
    pthread_mutex_t mutex;     // guards the lanes and the idle stages
    struct GpuLane *lanes;
    GpuStage *idle_stages;
    int idle_stage_count;
    _Atomic int paths[GPU_MOST_PEERS]; // to the memory of each other GPU
} Gpu;

bool gpu_enter(Gpu *gpu, Error *error);

// The additions that one launch may take, which is some milliseconds of this GPU's work. Between
// launches other kernels run and deadlines are checked.
int64_t gpu_launch_work(const Gpu *gpu, bool in_doubles);

// True on success. Otherwise sets the error, and marks the device as broken if that is for good.
bool gpu_check(Gpu *gpu, cudaError_t status, const char *action, Error *error);
bool gpu_check_driver(Gpu *gpu, CUresult status, const char *action, Error *error);

// The backend's functions; backend.h has their contracts.
bool gpu_open_memory(Gpu *gpu, Error *error);
void gpu_close_memory(Gpu *gpu);
void *gpu_allocate(Device *device, Lane *lane, size_t bytes, Error *error);
void gpu_free(Device *device, Lane *lane, void *memory, size_t bytes);
size_t gpu_reserved(Device *device);
void gpu_trim(Device *device);
Stage *gpu_stage_take(Device *device, Error *error);
void gpu_stage_return(Device *device, Stage *stage);
bool gpu_stage_copy(Device *device, Stage *stage, CopyDirection direction, void *memory,
                    size_t bytes, Error *error);
bool gpu_stage_wait(Device *device, Stage *stage, Error *error);
bool gpu_reaches(Device *device, const Device *source);
bool gpu_copy_from(Device *device, Context *context, void *to, const Device *source,
                   const void *from, size_t bytes);

#endif
