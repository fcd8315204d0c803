// A few freed blocks of a device's memory, kept for the next allocation of the same size. Programs
// that run again and again ask for the same sizes, and the system's allocator is slow beside a
// kernel. Blocks in a device's cache are idle, so any lane may use one at once.
#ifndef ARRAYD_BACKEND_BLOCK_CACHE_H
#define ARRAYD_BACKEND_BLOCK_CACHE_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

enum { BLOCK_CACHE_SIZE = 48 };

typedef struct {
    void *memory;
    size_t bytes;
} MemoryBlock;

// Starts as {0}.
typedef struct {
    pthread_mutex_t mutex;
    size_t bytes;
    int count;
    MemoryBlock blocks[BLOCK_CACHE_SIZE]; // the oldest first
} BlockCache;

// NULL if it has no block of that size.
void *block_cache_take(BlockCache *cache, size_t bytes);

// Returns the oldest block if that had to make room; otherwise one without memory.
MemoryBlock block_cache_put(BlockCache *cache, MemoryBlock block);

// Takes the oldest block off if the cache holds more than `most` bytes.
bool block_cache_evict(BlockCache *cache, size_t most, MemoryBlock *evicted);

size_t block_cache_bytes(BlockCache *cache);

#endif
