// Iterations that share no element which one of them writes can run side by side: each kernel gets
// one more axis, which counts them.
#ifndef ARRAYD_GRAPH_REPLAY_ABREAST_H
#define ARRAYD_GRAPH_REPLAY_ABREAST_H

#include "graph/replay/trend.h"

enum { ABREAST_FEWEST = 4 };

// The elements of the largest kernel, or 0 if iterations of this form never go side by side.
int64_t abreast_measure(const Recording *recording, const Trend *trend);

// How many of up to `most` iterations can, from the one that the recording's numbers describe. It
// is 1 for fewer than ABREAST_FEWEST.
int64_t abreast_count(const Recording *recording, const Trend *trend, int64_t most);

// The kernel for `count` of them. A block that is not the state's has a part for each.
void abreast_widen(Kernel *wide, const Recording *recording, const Trend *trend,
                   const RecordedLaunch *launch, int64_t count);

#endif
