#include "backend/cuda/allocator.h"

#include <stdint.h>
#include <stdlib.h>
#include <utlist.h>

// The driver's own steps, so rounding to them wastes nothing more.
enum { SMALL_STEP = 512, LARGE_STEP = 2 << 20 };

typedef struct AllocatorBlock {
    struct AllocatorBlock *prev, *next;
    TableEntry *slot;
    void *memory;
    size_t bytes;
    cudaStream_t stream; // whose kernels may still use it; or NULL
    cudaEvent_t freed;   // in that stream
} Block;

static Span key_of(void *const *memory) {
    return (Span){(const char *)memory, sizeof *memory};
}

static bool is_usable(Block *block, cudaStream_t stream) {
    if (block->stream && block->stream != stream && cudaEventQuery(block->freed) == cudaSuccess)
        block->stream = NULL;
    return !block->stream || block->stream == stream;
}

static void remove_from_idle(Allocator *allocator, Block *block) {
    CDL_DELETE(allocator->idle, block);
    allocator->idle_count--;
}

// The smallest that wastes no more than an eighth.
static Block *take_idle(Allocator *allocator, cudaStream_t stream, size_t bytes) {
    Block *best = NULL;
    size_t most = bytes + bytes / 8;
    pthread_mutex_lock(&allocator->mutex);
    Block *block = allocator->idle;
    for (size_t i = 0; i < allocator->idle_count && most >= bytes; i++, block = block->next)
        if (block->bytes >= bytes && block->bytes <= most && is_usable(block, stream)) {
            best = block;
            most = block->bytes - 1;
        }
    if (best)
        remove_from_idle(allocator, best);
    pthread_mutex_unlock(&allocator->mutex);
    return best;
}

// This may wait for the device, so it is never called with the mutex held.
static void destroy(Block *block) {
    if (block->stream)
        cudaEventSynchronize(block->freed);
    if (block->freed)
        cudaEventDestroy(block->freed);
    cudaFree(block->memory);
    free(block);
}

void allocator_trim(Allocator *allocator, size_t most) {
    for (;;) {
        pthread_mutex_lock(&allocator->mutex);
        const bool over =
            allocator->reserved > most || allocator->idle_count > ALLOCATOR_IDLE_BLOCKS;
        Block *oldest = over && allocator->idle ? allocator->idle->prev : NULL;
        if (oldest) {
            remove_from_idle(allocator, oldest);
            table_remove(&allocator->blocks, oldest->slot);
            allocator->reserved -= oldest->bytes;
        }
        pthread_mutex_unlock(&allocator->mutex);
        if (!oldest)
            return;
        destroy(oldest);
    }
}

static cudaError_t create(Allocator *allocator, size_t bytes, void **memory) {
    Block *block = calloc(1, sizeof *block);
    cudaError_t status = block ? cudaMalloc(&block->memory, bytes) : cudaErrorMemoryAllocation;
    if (status != cudaSuccess) {
        free(block);
        return status;
    }
    *memory = block->memory;
    block->bytes = bytes;
    pthread_mutex_lock(&allocator->mutex);
    const bool listed = (block->slot = table_add(&allocator->blocks, key_of(memory), block));
    allocator->reserved += listed ? bytes : 0;
    pthread_mutex_unlock(&allocator->mutex);
    if (!listed)
        destroy(block);
    return listed ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t allocator_take(Allocator *allocator, cudaStream_t stream, size_t bytes, size_t limit,
                           void **memory) {
    const size_t step = bytes > LARGE_STEP / 2 ? LARGE_STEP : SMALL_STEP;
    bytes = (bytes + step - 1) / step * step;
    const Block *block = take_idle(allocator, stream, bytes);
    if (block) {
        *memory = block->memory;
        return cudaSuccess;
    }
    allocator_trim(allocator, limit > bytes ? limit - bytes : 0);
    const cudaError_t status = create(allocator, bytes, memory);
    if (status != cudaErrorMemoryAllocation)
        return status;
    cudaGetLastError();
    allocator_trim(allocator, 0);
    return create(allocator, bytes, memory);
}

cudaError_t allocator_return(Allocator *allocator, cudaStream_t stream, void *memory) {
    pthread_mutex_lock(&allocator->mutex);
    Block *block = table_get(&allocator->blocks, key_of(&memory));
    pthread_mutex_unlock(&allocator->mutex);
    cudaError_t status = cudaSuccess;
    if (stream && !block->freed)
        status = cudaEventCreateWithFlags(&block->freed, cudaEventDisableTiming);
    if (stream && status == cudaSuccess)
        status = cudaEventRecord(block->freed, stream);
    // Without an event, only waiting makes the block safe for others.
    block->stream = status == cudaSuccess ? stream : NULL;
    if (status != cudaSuccess)
        status = cudaStreamSynchronize(stream);
    pthread_mutex_lock(&allocator->mutex);
    CDL_PREPEND(allocator->idle, block);
    const bool crowded = ++allocator->idle_count > ALLOCATOR_IDLE_BLOCKS;
    pthread_mutex_unlock(&allocator->mutex);
    if (crowded)
        allocator_trim(allocator, SIZE_MAX);
    return status;
}

size_t allocator_reserved(Allocator *allocator) {
    pthread_mutex_lock(&allocator->mutex);
    const size_t bytes = allocator->reserved;
    pthread_mutex_unlock(&allocator->mutex);
    return bytes;
}
