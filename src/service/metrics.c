#include "service/metrics.h"

#include "base/clock.h"

const double metrics_bounds[METRICS_BUCKETS - 1] = {
    0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 5, 30, 300};

static void count(Counter *counter, int64_t amount) {
    if (amount)
        atomic_fetch_add_explicit(counter, amount, memory_order_relaxed);
}

void metrics_record(Metrics *metrics, Channel channel, Action action, const Context *context,
                    int64_t duration) {
    const Progress *progress = &context->progress;
    int bucket = 0;
    while (bucket < METRICS_BUCKETS - 1 && (double)duration > metrics_bounds[bucket] * SECOND)
        bucket++;
    count(&metrics->requests[channel][action], 1);
    count(&metrics->errors[context->error.kind], context_failed(context));
    count(&metrics->durations[action][bucket], 1);
    count(&metrics->duration_sums[action], duration);
    count(&metrics->kernels, progress->kernels);
    count(&metrics->replayed, progress->replayed);
    count(&metrics->compiled, progress->compiled);
    count(&metrics->cache_hits, progress->cache_hits);
    count(&metrics->compile_time, (int64_t)(progress->compile_ms * MILLISECOND));
    count(&metrics->queued_time, progress->queued_time);
    count(&metrics->lane_time, progress->lane_time);
}
