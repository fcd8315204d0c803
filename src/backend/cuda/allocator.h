// Stream-ordered device memory for a GPU without memory pools. cudaFree waits for the whole device
// and cudaMalloc is slow beside a kernel, so freed blocks are kept for requests of about their
// size.
//
// Invariants: a block that a stream freed goes to that stream at once, and elsewhere only after the
// stream has passed the free. The caller has made the device current.
#ifndef ARRAYD_BACKEND_CUDA_ALLOCATOR_H
#define ARRAYD_BACKEND_CUDA_ALLOCATOR_H

#include "base/table.h"

#include <cuda_runtime_api.h>
#include <pthread.h>

enum { ALLOCATOR_IDLE_BLOCKS = 1024 };

// Starts as {0}.
typedef struct {
    pthread_mutex_t mutex;
    Table blocks;                // all of them, by address
    struct AllocatorBlock *idle; // a ring, from the latest freed
    size_t idle_count, reserved;
} Allocator;

// With a NULL stream these take effect at once. Idle blocks go back to the driver as far as is
// needed to hold no more than `limit` bytes, and all of them before an allocation fails.
cudaError_t allocator_take(Allocator *allocator, cudaStream_t stream, size_t bytes, size_t limit,
                           void **memory);
cudaError_t allocator_return(Allocator *allocator, cudaStream_t stream, void *memory);

// Gives idle blocks back, the oldest first, until it holds `most` bytes or none is idle.
void allocator_trim(Allocator *allocator, size_t most);

// In use or idle.
size_t allocator_reserved(Allocator *allocator);

#endif
