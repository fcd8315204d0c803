#include "backend/cpu/pool.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

static bool is_large(size_t bytes) {
    return bytes >= (size_t)2 * HUGE_PAGE;
}

static size_t rounded(size_t bytes) {
    const size_t unit = is_large(bytes) ? HUGE_PAGE : 64;
    return (bytes + unit - 1) / unit * unit;
}

static PoolBlock take_kept(Pool *pool, int index) {
    const PoolBlock block = pool->kept[index];
    pool->kept_count--;
    pool->kept_bytes -= block.bytes;
    memmove(&pool->kept[index], &pool->kept[index + 1],
            (size_t)(pool->kept_count - index) * sizeof block);
    return block;
}

static void unmap(Pool *pool, PoolBlock block) {
    munmap(block.memory, block.bytes);
    pool->reserved -= block.bytes;
}

void pool_init(Pool *pool) {
    *pool = (Pool){0};
    pthread_mutex_init(&pool->mutex, NULL);
}

void pool_finish(Pool *pool) {
    while (pool->kept_count > 0)
        unmap(pool, take_kept(pool, 0));
    pthread_mutex_destroy(&pool->mutex);
}

static void *map(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

void *pool_allocate(Pool *pool, size_t bytes, size_t limit) {
    const size_t size = rounded(bytes);
    void *memory = NULL;
    pthread_mutex_lock(&pool->mutex);
    for (int i = pool->kept_count - 1; i >= 0 && !memory; i--)
        if (pool->kept[i].bytes == size && is_large(bytes))
            memory = take_kept(pool, i).memory;
    if (!memory) {
        while (pool->kept_count > 0 && pool->reserved + size > limit)
            unmap(pool, take_kept(pool, 0));
        memory = is_large(bytes) ? map(size) : aligned_alloc(64, size);
        pool->reserved += memory ? size : 0;
    }
    pthread_mutex_unlock(&pool->mutex);
    return memory;
}

void pool_free(Pool *pool, void *memory, size_t bytes, size_t limit) {
    const PoolBlock block = {memory, rounded(bytes)};
    pthread_mutex_lock(&pool->mutex);
    if (!is_large(bytes)) {
        free(memory);
        pool->reserved -= block.bytes;
    } else if (block.bytes > limit / 8) {
        unmap(pool, block);
    } else {
        while (pool->kept_count == POOL_MAX_KEPT || pool->kept_bytes + block.bytes > limit / 8)
            unmap(pool, take_kept(pool, 0));
        pool->kept[pool->kept_count++] = block;
        pool->kept_bytes += block.bytes;
    }
    pthread_mutex_unlock(&pool->mutex);
}

size_t pool_reserved(Pool *pool) {
    pthread_mutex_lock(&pool->mutex);
    const size_t reserved = pool->reserved;
    pthread_mutex_unlock(&pool->mutex);
    return reserved;
}
