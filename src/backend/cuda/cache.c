#include "backend/cuda/cache.h"

#include <stdlib.h>
#include <utlist.h>

typedef struct CacheEntry {
    Compiled compiled;
    struct CacheEntry *prev, *next; // in the idle list while it has no holder
    Cache *cache;
    TableEntry *slot;
    int holders;
    bool ready;
} CacheEntry;

void cache_init(Cache *cache, size_t capacity, void (*unload)(void *, void *), void *owner) {
    *cache = (Cache){.capacity = capacity, .unload = unload, .owner = owner};
    pthread_mutex_init(&cache->mutex, NULL);
    pthread_cond_init(&cache->built, NULL);
}

static void destroy_entry(CacheEntry *entry) {
    entry->cache->unload(entry->cache->owner, entry->compiled.module);
    free(entry);
}

void cache_finish(Cache *cache) {
    table_clear(&cache->entries, free);
    pthread_cond_destroy(&cache->built);
    pthread_mutex_destroy(&cache->mutex);
}

static void remove_from_idle(Cache *cache, CacheEntry *entry) {
    DL_DELETE(cache->idle, entry);
}

static void let_go(void *held) {
    CacheEntry *entry = held, *evicted = NULL;
    Cache *cache = entry->cache;
    pthread_mutex_lock(&cache->mutex);
    if (--entry->holders == 0)
        DL_APPEND(cache->idle, entry);
    if (cache->idle && table_count(&cache->entries) > cache->capacity) {
        evicted = cache->idle;
        remove_from_idle(cache, evicted);
        table_remove(&cache->entries, evicted->slot);
    }
    pthread_mutex_unlock(&cache->mutex);
    if (evicted)
        destroy_entry(evicted);
}

// Called and returns with the mutex held, but does not hold it while it builds.
static CacheEntry *build_entry(Cache *cache, Context *context, Span key, CacheBuilder build,
                               void *argument) {
    CacheEntry *entry = calloc(1, sizeof *entry);
    if (!entry || !(entry->slot = table_add(&cache->entries, key, entry))) {
        free(entry);
        (void)FAIL_HOST_MEMORY(&context->error);
        return NULL;
    }
    entry->cache = cache;
    entry->holders = 1;
    pthread_mutex_unlock(&cache->mutex);
    const bool ok = build(argument, context, &entry->compiled);
    pthread_mutex_lock(&cache->mutex);
    pthread_cond_broadcast(&cache->built);
    entry->ready = ok;
    if (ok)
        return entry;
    table_remove(&cache->entries, entry->slot);
    free(entry);
    return NULL;
}

static void hold_entry(Cache *cache, Context *context, CacheEntry *entry) {
    if (entry->holders++ == 0)
        remove_from_idle(cache, entry);
    context->progress.cache_hits++;
}

const Compiled *cache_get(Cache *cache, Context *context, Span key, CacheBuilder build,
                          void *argument) {
    pthread_mutex_lock(&cache->mutex);
    CacheEntry *entry = table_get(&cache->entries, key);
    bool in_time = true;
    if (!entry || !entry->ready) {
        pthread_mutex_unlock(&cache->mutex);
        in_time = context_pause(context);
        pthread_mutex_lock(&cache->mutex);
        while (in_time && (entry = table_get(&cache->entries, key)) && !entry->ready)
            in_time = context_wait(context, &cache->built, &cache->mutex);
    }
    if (!in_time)
        entry = NULL;
    else if (!entry)
        entry = build_entry(cache, context, key, build, argument);
    else
        hold_entry(cache, context, entry);
    pthread_mutex_unlock(&cache->mutex);
    return entry && context_defer(context, let_go, entry) ? &entry->compiled : NULL;
}

const Compiled *cache_pin(const Compiled *held) {
    CacheEntry *entry = (CacheEntry *)held;
    pthread_mutex_lock(&entry->cache->mutex);
    entry->holders++;
    pthread_mutex_unlock(&entry->cache->mutex);
    return held;
}
