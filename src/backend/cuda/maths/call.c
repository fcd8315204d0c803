#include "backend/cuda/maths/call.h"

#include "backend/device.h"

#include <limits.h>
#include <stdlib.h>

enum {
    LEAST_SCRATCH_BYTES = 256, // no library is given a null workspace
    ADDRESSES_PER_COPY = 4096,
    HALF_CAPABILITY = 70, // from here, products of float16 are summed in float32
    BATCH_LAUNCHES = 8,   // a batched routine's multiplications, in the work of a kernel's launch
};

// What is enqueued cannot be taken back at a deadline, so calls run only this far ahead.
#define MOST_SECONDS_AHEAD 0.25

void *gpu_call_scratch(GpuCall *on, size_t bytes) {
    bytes = MAX(bytes, LEAST_SCRATCH_BYTES);
    void *memory = device_allocate(&on->gpu->device, &on->lane->lane, on->context, bytes);
    if (memory)
        on->blocks[on->block_count++] = (MemoryBlock){memory, bytes};
    return memory;
}

void gpu_call_free_scratch(GpuCall *on) {
    for (const MemoryBlock *block = on->blocks; block < on->blocks + on->block_count; block++)
        device_free(&on->gpu->device, &on->lane->lane, on->context, block->memory, block->bytes);
    on->block_count = 0;
}

// The copies go through the lane's stream, in whose order the scratch was allocated. A copy from
// pageable memory has taken its bytes when it returns.
void **gpu_call_addresses(GpuCall *on, int array) {
    const int64_t batch = on->call->batch;
    void **addresses = gpu_call_scratch(on, (size_t)batch * sizeof(void *));
    for (int64_t first = 0; addresses && first < batch; first += ADDRESSES_PER_COPY) {
        void *piece[ADDRESSES_PER_COPY];
        const int64_t count = MIN(ADDRESSES_PER_COPY, batch - first);
        for (int64_t i = 0; i < count; i++)
            piece[i] = library_item(on->call, array, first + i);
        if (!gpu_check(on->gpu,
                       cudaMemcpyAsync(addresses + first, piece, (size_t)count * sizeof(void *),
                                       cudaMemcpyHostToDevice, on->lane->stream),
                       "copy memory", on->error))
            return NULL;
    }
    return addresses;
}

int64_t gpu_items_at_once(const GpuCall *on) {
    const bool in_doubles = dtype_part(on->call->dtype) == DTYPE_FLOAT64;
    const double work = BATCH_LAUNCHES * (double)gpu_launch_work(on->gpu, in_doubles);
    return (int64_t)MAX(1, work / library_item_work(on->call));
}

int64_t gpu_batch_items(const GpuCall *on) {
    return MIN(GPU_BATCH_ITEMS, gpu_items_at_once(on));
}

bool gpu_finish_calls(GpuLane *lane, Error *error) {
    GpuMaths *maths = lane->maths;
    if (!maths)
        return true;
    int least = 0;
    for (int i = 0; i < maths->status_count; i++)
        least = MIN(least, maths->statuses[i]);
    maths->status_count = 0;
    maths->seconds_ahead = 0;
    return least == 0 ||
           FAIL(error, ERROR_INTERNAL, "cuSOLVER refused argument %d of a factorisation", -least);
}

static bool catch_up(GpuCall *on) {
    return gpu_watch(on->lane, on->context) && gpu_finish_calls(on->lane, on->error);
}

bool gpu_call_between(GpuCall *on, int64_t item) {
    return item >= on->call->batch || catch_up(on);
}

bool gpu_call_note_status(GpuCall *on, int64_t item) {
    GpuMaths *maths = on->lane->maths;
    if (!maths->statuses &&
        !gpu_check(on->gpu,
                   cudaHostAlloc((void **)&maths->statuses, GPU_NOTED_STATUSES * sizeof(int), 0),
                   "allocate pinned memory", on->error))
        return false;
    if (maths->status_count == GPU_NOTED_STATUSES && !catch_up(on))
        return false;
    return gpu_check(on->gpu,
                     cudaMemcpyAsync(&maths->statuses[maths->status_count++],
                                     library_item(on->call, LIBRARY_STATUS, item), sizeof(int),
                                     cudaMemcpyDeviceToHost, on->lane->stream),
                     "copy memory", on->error);
}

void *gpu_call_open(GpuCall *on, const Library *library, size_t bytes) {
    void *table = calloc(1, bytes);
    if (table ? cuda_bind(on->gpu->cuda, library, table, on->error) : FAIL_HOST_MEMORY(on->error))
        return table;
    free(table);
    return NULL;
}

// A library's status hides the error of a kernel, which may be one that only a restart cures.
static bool check_device(GpuCall *on) {
    return gpu_check(on->gpu, cudaStreamSynchronize(on->lane->stream), "run a kernel", on->error);
}

bool gpu_call_check(GpuCall *on, const char *library, int status, bool is_out_of_memory) {
    if (status != 0 && !check_device(on))
        return false;
    if (is_out_of_memory)
        return FAIL(on->error, ERROR_MEMORY,
                    "out of memory on %s: %s found no room for its own state; delete stored arrays "
                    "or lower --memory-limit",
                    on->gpu->device.name, library);
    return status == 0 || FAIL(on->error, ERROR_INTERNAL, "%s: %s failed with status %d",
                               on->gpu->device.name, library, status);
}

bool gpu_call_started(GpuCall *on, const char *library, int status) {
    if (status != 0 && !check_device(on))
        return false;
    return status == 0 ||
           FAIL(on->error, ERROR_UNAVAILABLE,
                "%s: %s cannot start (status %d); the GPU may be full, or the library too new for "
                "it or its driver: name another toolkit with --cuda-path",
                on->gpu->device.name, library, status);
}

bool gpu_call_await_setup(GpuCall *on) {
    return gpu_check(on->gpu, cudaStreamSynchronize(cudaStreamLegacy), "copy memory", on->error);
}

cudaDataType gpu_data_type(DType dtype) {
    static const cudaDataType types[DTYPE_COUNT] = {[DTYPE_FLOAT16] = CUDA_R_16F,
                                                    [DTYPE_FLOAT32] = CUDA_R_32F,
                                                    [DTYPE_FLOAT64] = CUDA_R_64F,
                                                    [DTYPE_COMPLEX64] = CUDA_C_32F,
                                                    [DTYPE_COMPLEX128] = CUDA_C_64F};
    return types[dtype];
}

// A factorisation may leave parts of its results unwritten, and even its status when it succeeds. A
// product or a transform writes all or fails, and clearing would add a pass over memory, so those
// are cleared only at sizes where an index of 32 bits inside the library could wrap.
static bool clear_results(GpuCall *on) {
    const LibraryCall *call = on->call;
    const bool writes_all = call->routine == LIBRARY_MULTIPLY || call->routine == LIBRARY_FOURIER;
    for (const LibraryArray *array = call->arrays; array < call->arrays + LIBRARY_ARRAYS; array++) {
        const size_t bytes = (size_t)(call->batch * array->stride);
        if (array->is_result &&
            (!writes_all || bytes / dtype_size(dtype_part(call->dtype)) > INT_MAX) &&
            !gpu_clear(on->lane, array->data, bytes, on->error))
            return false;
    }
    return true;
}

static bool dispatch(GpuCall *on) {
    const LibraryCall *call = on->call;
    if (call->routine == LIBRARY_MULTIPLY)
        return gpu_multiply(on);
    if (call->routine == LIBRARY_FOURIER)
        return gpu_fourier(on);
    const bool is_lu = call->routine == LIBRARY_LU || call->routine == LIBRARY_LU_SOLVE;
    if (is_lu && library_is_small_stack(call->batch, call->n))
        return gpu_small_lu(on);
    return is_lu && gpu_is_batched(call) ? gpu_batched_lu(on) : gpu_factor(on);
}

bool gpu_supports_call(const Device *device, const LibraryCall *call, Error *reason) {
    if (call->dtype == DTYPE_FLOAT16 && device->compute_capability < HALF_CAPABILITY)
        return FAIL(reason, ERROR_TYPE, "%s has no products of float16", device->name);
    return call->routine != LIBRARY_FOURIER || gpu_can_transform(call, reason);
}

static bool keep_pace(GpuCall *on) {
    GpuMaths *maths = on->lane->maths;
    if (maths->seconds_ahead > MOST_SECONDS_AHEAD && !catch_up(on))
        return false;
    maths->seconds_ahead += library_step_seconds(on->call, true);
    return true;
}

bool gpu_call_library(Lane *lane, Context *context, const LibraryCall *call) {
    GpuCall on = {(Gpu *)lane->device, (GpuLane *)lane, context, &context->error, call};
    if (!on.lane->maths && !(on.lane->maths = calloc(1, sizeof(GpuMaths))))
        return FAIL_HOST_MEMORY(on.error);
    // An earlier kernel's announcement no longer means that the lane is idle.
    if (on.lane->announcer == ANNOUNCER_LATEST)
        on.lane->announcer = ANNOUNCER_EARLIER;
    const bool ok = gpu_enter(on.gpu, on.error) && gpu_drain(on.lane, on.error) && keep_pace(&on) &&
                    clear_results(&on) && dispatch(&on);
    gpu_call_free_scratch(&on);
    return ok;
}

void gpu_close_maths(GpuLane *lane) {
    if (!lane->maths)
        return;
    gpu_close_planner(lane->maths->planner);
    gpu_close_solver(lane->maths->solver);
    gpu_close_blas(lane->maths->blas);
    if (lane->maths->statuses)
        cudaFreeHost(lane->maths->statuses);
    free(lane->maths);
}
