// The memory of a replay. Its blocks are taken and given back in each iteration as they were in the
// recorded one, but go back to the device only at the end.
#ifndef ARRAYD_GRAPH_REPLAY_POOL_H
#define ARRAYD_GRAPH_REPLAY_POOL_H

#include "backend/block_cache.h"
#include "graph/run/recording.h"

typedef struct {
    Graph *graph;
    const Recording *recording;
    int spare_count;
    MemoryBlock blocks[RECORDING_MAX_BLOCKS]; // by the recording's numbers; without memory if free
    MemoryBlock spares[2 * RECORDING_MAX_BLOCKS]; // of single iterations, and of those abreast
} Pool;

// It has the memory of the state's buffers until it is closed, which gives them what they end in.
void pool_open(Pool *pool, Graph *graph, const Recording *recording, const Pointers *state);
void pool_close(Pool *pool, const Pointers *state);

// The graph has a lane.
bool pool_take(Pool *pool, int block, size_t bytes);
void pool_give(Pool *pool, int block);

// The blocks in which the state has ended become those in which it begins, and the others are free.
void pool_end_iteration(Pool *pool);

// Gives the free blocks back to the device.
void pool_trim(Pool *pool);

#endif
