// The CPU's memory. Large blocks are mapped with huge pages, and a few freed ones are kept, since
// faulting in fresh pages costs more than most kernels do.
#ifndef ARRAYD_BACKEND_CPU_POOL_H
#define ARRAYD_BACKEND_CPU_POOL_H

#include <pthread.h>
#include <stddef.h>

enum { POOL_MAX_KEPT = 8 };

typedef struct {
    void *memory;
    size_t bytes;
} PoolBlock;

typedef struct {
    pthread_mutex_t mutex;
    size_t reserved; // in use or kept
    size_t kept_bytes;
    int kept_count;
    PoolBlock kept[POOL_MAX_KEPT]; // the oldest first
} Pool;

void pool_init(Pool *pool);
void pool_finish(Pool *pool);

// Kept blocks are given up as needed to stay within `limit`, and never take more than an eighth.
void *pool_allocate(Pool *pool, size_t bytes, size_t limit);
void pool_free(Pool *pool, void *memory, size_t bytes, size_t limit);
size_t pool_reserved(Pool *pool);

#endif
