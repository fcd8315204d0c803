#include "graph/replay/pool.h"

#include "backend/device.h"

void pool_open(Pool *pool, Graph *graph, const Recording *recording, const Pointers *state) {
    pool->graph = graph;
    pool->recording = recording;
    pool->spare_count = 0;
    for (int i = 0; i < recording->block_count; i++) {
        const Buffer *buffer =
            i < recording->state_count ? ((Node *)state->items[i])->buffer : NULL;
        pool->blocks[i] = buffer ? (MemoryBlock){buffer->data, buffer->bytes} : (MemoryBlock){0};
    }
}

// The lowest address is chosen, so that the same state leads to the same launches.
bool pool_take(Pool *pool, int block, size_t bytes) {
    MemoryBlock *chosen = NULL;
    for (MemoryBlock *spare = pool->spares; spare < pool->spares + pool->spare_count; spare++)
        if (spare->bytes == bytes &&
            (!chosen || (uintptr_t)spare->memory < (uintptr_t)chosen->memory))
            chosen = spare;
    Graph *graph = pool->graph;
    if (chosen) {
        pool->blocks[block] = *chosen;
        *chosen = pool->spares[--pool->spare_count];
    } else {
        pool->blocks[block] = (MemoryBlock){
            device_allocate(graph->device, graph->batch.lane, graph->context, bytes), bytes};
    }
    return pool->blocks[block].memory != NULL;
}

void pool_give(Pool *pool, int block) {
    if (pool->blocks[block].memory)
        pool->spares[pool->spare_count++] = pool->blocks[block];
    pool->blocks[block].memory = NULL;
}

void pool_end_iteration(Pool *pool) {
    const Recording *recording = pool->recording;
    MemoryBlock next[RECORDING_MAX_BLOCKS];
    for (int i = 0; i < recording->state_count; i++) {
        next[i] = pool->blocks[recording->next_state[i]];
        pool->blocks[recording->next_state[i]].memory = NULL;
    }
    for (int i = 0; i < recording->block_count; i++)
        pool_give(pool, i);
    for (int i = 0; i < recording->state_count; i++)
        pool->blocks[i] = next[i];
}

void pool_trim(Pool *pool) {
    Graph *graph = pool->graph;
    while (pool->spare_count > 0) {
        const MemoryBlock spare = pool->spares[--pool->spare_count];
        device_free(graph->device, graph->batch.lane, graph->context, spare.memory, spare.bytes);
    }
}

// After a failure part way, a buffer may be left without memory. One that has not moved is not
// written to, since other requests may share it.
void pool_close(Pool *pool, const Pointers *state) {
    for (int i = 0; i < pool->recording->block_count; i++) {
        Buffer *buffer =
            i < pool->recording->state_count ? ((Node *)state->items[i])->buffer : NULL;
        if (!buffer)
            pool_give(pool, i);
        else if (buffer->data != pool->blocks[i].memory)
            buffer->data = pool->blocks[i].memory;
    }
    pool_trim(pool);
}
