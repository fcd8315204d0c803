// How a loop goes on from its latest recorded iterations.
#ifndef ARRAYD_GRAPH_REPLAY_TREND_H
#define ARRAYD_GRAPH_REPLAY_TREND_H

#include "graph/run/recording.h"

// A load and a store of one launch that are in the same block, and move against each other.
typedef struct {
    const Kernel *kernel;
    const Instruction *load, *store;
} Hazard;

// It starts as {0}, and keeps its lists in the recording's memory.
typedef struct {
    int64_t iterations; // so many more keep all their margins
    bool changes_sizes, moves_state;
    Pointers fields; // of the recording: those that change
    Words steps;     // by which they do
    Words hazards;   // the bytes of each Hazard
} Trend;

// False unless the latest iterations show how the next ones go. `state` is as at recording_end.
bool trend_find(Trend *trend, const Graph *graph, const Recording *recording,
                const Pointers *state);

// Moves the recording's numbers on by so many iterations, or back.
static inline void trend_advance(const Trend *trend, int64_t iterations) {
    for (size_t i = 0; i < trend->fields.count; i++)
        *(int64_t *)trend->fields.items[i] += iterations * trend->steps.items[i];
}

// By how much one of the recording's numbers changes in an iteration.
int64_t trend_step_of(const Trend *trend, const int64_t *field);

// Whether the launches that write in place still may, with the numbers as they are now.
bool trend_is_safe(const Trend *trend);

#endif
