// Compiled kernels by key, in memory.
//
// Invariants: a key is built by one request at a time, and only requests for that key wait for it.
// An entry that a request holds is never evicted. A failed build leaves no entry.
#ifndef ARRAYD_BACKEND_CUDA_CACHE_H
#define ARRAYD_BACKEND_CUDA_CACHE_H

#include "base/context.h"
#include "base/table.h"

enum { CACHE_KERNELS = 4096 };

typedef struct {
    void *module, *function;
} Compiled;

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t built;
    Table entries;
    struct CacheEntry *idle; // the least recently used first
    size_t capacity;
    void (*unload)(void *owner, void *module);
    void *owner;
} Cache;

typedef bool (*CacheBuilder)(void *argument, Context *context, Compiled *compiled);

void cache_init(Cache *cache, size_t capacity, void (*unload)(void *, void *), void *owner);
// Leaves the modules loaded: the process is ending, and unloading waits for the GPU each time.
void cache_finish(Cache *cache);

// The kernel for `key`, built if need be. The context holds it, and pauses before it waits or
// builds.
const Compiled *cache_get(Cache *cache, Context *context, Span key, CacheBuilder build,
                          void *argument);

// Keeps a kernel that the caller holds for as long as the cache lasts, and returns it.
const Compiled *cache_pin(const Compiled *held);

#endif
