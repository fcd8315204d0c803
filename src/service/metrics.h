// What the server counts.
#ifndef ARRAYD_SERVICE_METRICS_H
#define ARRAYD_SERVICE_METRICS_H

#include "base/context.h"
#include "service/action.h"

enum { METRICS_BUCKETS = 15 };

// Of the durations, in seconds. The last bucket has no bound.
extern const double metrics_bounds[METRICS_BUCKETS - 1];

typedef _Atomic int64_t Counter;

// Starts as {0}. Times are in nanoseconds.
typedef struct {
    Counter requests[CHANNEL_COUNT][ACTION_COUNT];
    Counter errors[ERROR_KIND_COUNT];
    Counter durations[ACTION_COUNT][METRICS_BUCKETS], duration_sums[ACTION_COUNT];
    Counter kernels, replayed, compiled, cache_hits, compile_time, queued_time, lane_time;
} Metrics;

// Of a request that has ended.
void metrics_record(Metrics *metrics, Channel channel, Action action, const Context *context,
                    int64_t duration);

#endif
