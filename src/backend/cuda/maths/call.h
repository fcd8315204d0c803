// What the files of this folder share.
//
// Handles and plans belong to one lane and are bound to its stream, so no two threads use one at
// once. Each is made by the first call that needs it. Workspaces are allocated for each call, and
// count against the memory limit.
#ifndef ARRAYD_BACKEND_CUDA_MATHS_CALL_H
#define ARRAYD_BACKEND_CUDA_MATHS_CALL_H

#include "backend/cuda/maths.h"

#include <library_types.h>

enum {
    GPU_CALL_BLOCKS = 4,
    GPU_NOTED_STATUSES = 64,
    // Batched routines take at most this many matrices at a time, and up to this order.
    GPU_BATCH_ITEMS = 1 << 15,
    GPU_BATCH_ORDER = 256,
};

typedef struct GpuMaths {
    // Each is NULL until its library has been opened for the lane.
    struct Blas *blas;
    struct Solver *solver;
    struct Planner *planner;

    // Of the calls that have not been waited for.
    double seconds_ahead; // by library_step_seconds
    int *statuses;        // GPU_NOTED_STATUSES of pinned memory, or NULL
    int status_count;
} GpuMaths;

typedef struct {
    Gpu *gpu;
    GpuLane *lane;
    Context *context;
    Error *error; // the context's
    const LibraryCall *call;
    int block_count;
    MemoryBlock blocks[GPU_CALL_BLOCKS];
} GpuCall;

// Device memory until the call ends, at most GPU_CALL_BLOCKS times. `bytes` may be 0.
void *gpu_call_scratch(GpuCall *on, size_t bytes);

// Frees that memory now, in the lane's order.
void gpu_call_free_scratch(GpuCall *on);

// For a batched routine: the address of each item of an array, in device memory.
void **gpu_call_addresses(GpuCall *on, int array);

// How many matrices to take between two looks at the deadline; and the same for a library.
int64_t gpu_items_at_once(const GpuCall *on);
int64_t gpu_batch_items(const GpuCall *on);

// Before the part of a batch that begins at `item`: waits for the lane and looks at the deadline.
// After the last part it does nothing.
bool gpu_call_between(GpuCall *on, int64_t item);

// Has the next wait fail if the item's status is negative. This does not wait for it.
bool gpu_call_note_status(GpuCall *on, int64_t item);

// A zeroed struct of `bytes` that begins with the library's table of symbols. The caller frees it.
void *gpu_call_open(GpuCall *on, const Library *library, size_t bytes);

// For the status of any of the libraries, where 0 is success.
bool gpu_call_check(GpuCall *on, const char *library, int status, bool is_out_of_memory);

// For the status of the call that creates a handle.
bool gpu_call_started(GpuCall *on, const char *library, int status);

// Call once a handle or a plan has been made. The libraries upload their tables on the default
// stream, which a lane's stream does not wait for.
bool gpu_call_await_setup(GpuCall *on);

cudaDataType gpu_data_type(DType dtype);

// Calls the one of four functions in `table` that takes the dtype.
#define BY_DTYPE(dtype, table, s, d, c, z, ...)                                                    \
    ((dtype) == DTYPE_FLOAT32     ? (table)->s(__VA_ARGS__)                                        \
     : (dtype) == DTYPE_FLOAT64   ? (table)->d(__VA_ARGS__)                                        \
     : (dtype) == DTYPE_COMPLEX64 ? (table)->c(__VA_ARGS__)                                        \
                                  : (table)->z(__VA_ARGS__))

// The same for functions whose names differ only in the letter for the dtype.
#define EACH_DTYPE(X, prefix, name)                                                                \
    X(prefix##S##name) X(prefix##D##name) X(prefix##C##name) X(prefix##Z##name)
#define TYPED_CALL(dtype, table, prefix, name, ...)                                                \
    BY_DTYPE(dtype, table, prefix##S##name, prefix##D##name, prefix##C##name, prefix##Z##name,     \
             __VA_ARGS__)

bool gpu_multiply(GpuCall *on);
bool gpu_batched_lu(GpuCall *on); // LIBRARY_LU and LIBRARY_LU_SOLVE
bool gpu_small_lu(GpuCall *on);   // likewise
bool gpu_factor(GpuCall *on);
bool gpu_fourier(GpuCall *on);
bool gpu_can_transform(const LibraryCall *call, Error *reason);

// Each accepts NULL.
void gpu_close_blas(struct Blas *blas);
void gpu_close_solver(struct Solver *solver);
void gpu_close_planner(struct Planner *planner);

static inline bool gpu_is_batched(const LibraryCall *call) {
    return call->batch > 1 && call->n <= GPU_BATCH_ORDER;
}

#endif
