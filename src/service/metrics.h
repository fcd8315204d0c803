// What the server counts, and its exposition in Prometheus's text format.
#ifndef ARRAYD_SERVICE_METRICS_H
#define ARRAYD_SERVICE_METRICS_H

#include "base/context.h"
#include "base/text.h"
#include "service/action.h"

#define METRICS_MEDIA_TYPE "text/plain; version=0.0.4; charset=utf-8"

enum { METRICS_BUCKETS = 15 };

typedef _Atomic int64_t Counter;

// Starts as {0}. Times are in nanoseconds.
typedef struct {
    Counter requests[CHANNEL_COUNT][ACTION_COUNT];
    Counter errors[ERROR_KIND_COUNT];
    Counter durations[ACTION_COUNT][METRICS_BUCKETS], duration_sums[ACTION_COUNT];
    Counter kernels, compiled, cache_hits, compile_time, queued_time, lane_time;
} Metrics;

// Of a request that has ended.
void metrics_record(Metrics *metrics, Channel channel, Action action, const Context *context,
                    int64_t duration);

struct Service;

// Only an admin is shown other namespaces than their own.
void metrics_write(struct Service *service, const Caller *caller, Text *out);

#endif
