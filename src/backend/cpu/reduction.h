// One thread's part in a kernel's reductions: it takes a tile's elements into states, and finishes
// the tile's rows from them.
#ifndef ARRAYD_BACKEND_CPU_REDUCTION_H
#define ARRAYD_BACKEND_CPU_REDUCTION_H

#include "backend/cpu/block.h"
#include "backend/cpu/job.h"

typedef struct {
    const Job *job;
    const Context *context;
    Frame frame;
    unsigned char *totals, *running; // reduction_states_bytes each, borrowed
} Thread;

// A multiple of a cache line.
size_t reduction_states_bytes(const Job *job);

// Leaves in the totals the tile's states over the reduced positions [begin, end), unless the
// context is interrupted.
void reduction_accumulate(Thread *thread, Tile tile, int64_t begin, int64_t end);

// Makes the totals those of `count` copies of earlier totals, which lie one after another.
void reduction_merge(Thread *thread, Tile tile, const unsigned char *partials, int64_t count);

// Runs the pass's row instructions on the totals' results.
void reduction_finish(Thread *thread, Tile tile);

#endif
