// Makes a loop's further iterations from its recording, without building or planning any node.
#ifndef ARRAYD_GRAPH_REPLAY_REPLAY_H
#define ARRAYD_GRAPH_REPLAY_REPLAY_H

#include "graph/replay/trend.h"

typedef struct {
    Recording *recording;
    Trend *trend;
    const Pointers *state; // as at recording_end; the buffers get the results
    // The values of its NODE_PARAMETERs, so many for each iteration.
    const Scalar *parameters;
    size_t parameter_count;
} Replay;

// Makes up to `count` iterations, and returns their number. It stops early where the host's memory
// needs a sweep, and at an iteration that would have been planned another way. It makes none of a
// loop whose arrays are so large that the host's time does not matter. -1 after a failure.
int64_t replay_run(Graph *graph, const Replay *replay, int64_t count);

#endif
