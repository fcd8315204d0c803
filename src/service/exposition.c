#include "service/exposition.h"

#include "backend/device.h"
#include "base/clock.h"
#include "store/disk/folder.h"

#include <stdio.h>

static double seconds(int64_t nanoseconds) {
    return (double)nanoseconds / SECOND;
}

// A name that ends in _total is a counter's.
static void introduce(Text *out, const char *name, const char *help) {
    text_format(out, "# HELP arrayd_%s %s\n# TYPE arrayd_%s %s\n", name, help, name,
                strstr(name, "_total") ? "counter" : "gauge");
}

// No value of a label here needs an escape.
static void write_sample(Text *out, const char *name, const char *label, const char *text,
                         double value) {
    text_format(out, "arrayd_%s{%s=\"%s\"} %.15g\n", name, label, text, value);
}

static void write_requests(Text *out, const Metrics *metrics) {
    introduce(out, "requests_total", "Requests that have ended, failed ones too.");
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++)
        for (Action action = 0; action < ACTION_COUNT; action++)
            if (channel != CHANNEL_JOB || action == ACTION_EVAL || action == ACTION_CALL)
                text_format(out, "arrayd_requests_total{transport=\"%s\",operation=\"%s\"} %.15g\n",
                            channel_name(channel), action_info(action)->name,
                            (double)metrics->requests[channel][action]);
    introduce(out, "errors_total", "Requests that failed.");
    int64_t errors = 0;
    for (ErrorKind kind = ERROR_NONE + 1; kind < ERROR_KIND_COUNT; kind++) {
        const char *code = error_info(kind)->code;
        errors += metrics->errors[kind];
        if (kind + 1 < ERROR_KIND_COUNT && strcmp(code, error_info(kind + 1)->code) == 0)
            continue;
        write_sample(out, "errors_total", "code", code, (double)errors);
        errors = 0;
    }
}

static void write_durations(Text *out, const Metrics *metrics) {
    text_add(out, "# HELP arrayd_request_duration_seconds From a request's start to its end.\n"
                  "# TYPE arrayd_request_duration_seconds histogram\n");
    for (Action action = 0; action < ACTION_COUNT; action++) {
        const char *name = action_info(action)->name;
        double total = 0;
        for (int bucket = 0; bucket < METRICS_BUCKETS; bucket++) {
            char bound[16] = "+Inf";
            if (bucket < METRICS_BUCKETS - 1)
                snprintf(bound, sizeof bound, "%g", metrics_bounds[bucket]);
            total += (double)metrics->durations[action][bucket];
            text_format(
                out, "arrayd_request_duration_seconds_bucket{operation=\"%s\",le=\"%s\"} %.15g\n",
                name, bound, total);
        }
        write_sample(out, "request_duration_seconds_sum", "operation", name,
                     seconds(metrics->duration_sums[action]));
        write_sample(out, "request_duration_seconds_count", "operation", name, total);
    }
}

typedef struct {
    const char *name, *help;
    double value;
} Figure;

static void write_totals(Text *out, Service *service) {
    const Metrics *metrics = &service->metrics;
    const Depot *depot = &service->depot;
    const Figure figures[] = {
        {"ready", "1 while /readyz succeeds.", service_check_ready(service, &(Error){0})},
        {"requests_active", "Programs, transfers and changes under way.", service->active},
        {"jobs_running", "Async programs under way.", service->jobs.running},
        {"queue_wait_seconds_total", "Time waited for a turn on a device.",
         seconds(metrics->queued_time)},
        {"run_seconds_total", "Time of the turns on devices.", seconds(metrics->lane_time)},
        {"compile_seconds_total", "Time spent compiling kernels.", seconds(metrics->compile_time)},
        {"kernels_total", "Kernels launched.", (double)metrics->kernels},
        {"iterations_replayed_total", "Iterations of loops that were replayed.",
         (double)metrics->replayed},
        {"kernel_compiles_total", "Kernels compiled.", (double)metrics->compiled},
        {"kernel_cache_hits_total", "Kernels that were found compiled.",
         (double)metrics->cache_hits},
        {"host_memory_used_bytes", "What --host-memory-limit counts.",
         (double)host_memory_used(&service->host)},
        {"host_memory_limit_bytes", "The most that it may be.", (double)service->host.limit},
        {"spilled_bytes", "Host memory in arrays that left their devices.",
         (double)depot->spilled_bytes},
        {"spills_total", "Arrays that left a full device.", (double)depot->spills},
        {"restores_total", "Arrays brought from the host or the disk.", (double)depot->restores},
        {"expired_arrays_total", "Arrays whose leases ran out.", (double)depot->expiries},
        {"damaged_files_total", "Reports of damaged files in the data folder.",
         depot->disk ? (double)depot->disk->damaged_files : 0},
    };
    for (const Figure *figure = figures; figure < figures + COUNT_OF(figures); figure++) {
        introduce(out, figure->name, figure->help);
        text_format(out, "arrayd_%s %.15g\n", figure->name, figure->value);
    }
}

// Only a sanitizer's runtime defines it.
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

// Under a sanitizer, most resident memory is the sanitizer's own.
static void write_sanitized_heap(Text *out) {
    if (!__sanitizer_get_current_allocated_bytes)
        return;
    introduce(out, "sanitized_heap_bytes", "Allocated and not yet freed.");
    text_format(out, "arrayd_sanitized_heap_bytes %zu\n",
                __sanitizer_get_current_allocated_bytes());
}

// `name` is NULL after the last.
static Figure device_figure(ScheduledDevice *scheduled, int index) {
    Device *device = scheduled->device;
    int running, queued;
    lanes_count(&scheduled->lanes, &running, &queued);
    const Figure figures[] = {
        {"device_memory_used_bytes", "In arrays.", (double)device->memory_used},
        {"device_memory_reserved_bytes", "In arrays or kept for reuse.",
         (double)device_reserved(device)},
        {"device_memory_limit_bytes", "The most that may be in arrays.",
         (double)device->memory_limit},
        {"device_running", "Requests that have a turn on the device.", running},
        {"device_queued", "Requests that wait for one.", queued},
        {NULL},
    };
    return figures[index];
}

static void write_devices(Text *out, Scheduler *scheduler) {
    for (int index = 0; device_figure(scheduler->devices, index).name; index++)
        for (int i = 0; i < scheduler->count; i++) {
            const Figure figure = device_figure(&scheduler->devices[i], index);
            if (i == 0)
                introduce(out, figure.name, figure.help);
            write_sample(out, figure.name, "device", scheduler->devices[i].device->name,
                         figure.value);
        }
}

// `name` is NULL after the last.
static Figure namespace_figure(Store *store, int index) {
    Tenant *tenant = (Tenant *)store;
    const Figure figures[] = {
        {"namespace_memory_bytes", "In stored arrays and temporaries: what a quota counts.",
         (double)tenant->bytes},
        {"namespace_host_memory_bytes", "Its part of what --host-memory-limit counts.",
         (double)host_share_used(&tenant->host)},
        {"namespace_arrays", "Stored arrays.", (double)store_count(store)},
        {NULL},
    };
    return figures[index];
}

static void write_namespaces(Text *out, Depot *depot, const Caller *caller) {
    const bool sees_all = caller->role == ROLE_ADMIN || caller->role == ROLE_MONITOR;
    Store *own = (Store *)caller->tenant;
    Figure figure;
    for (int index = 0; (figure = namespace_figure(own, index)).name; index++) {
        introduce(out, figure.name, figure.help);
        for (Store *store = NULL; (store = depot_next(depot, store));)
            if (sees_all || store == own)
                write_sample(out, figure.name, "namespace", ((Tenant *)store)->name,
                             namespace_figure(store, index).value);
    }
}

void metrics_write(Service *service, const Caller *caller, Text *out) {
    write_requests(out, &service->metrics);
    write_durations(out, &service->metrics);
    write_totals(out, service);
    write_sanitized_heap(out);
    write_devices(out, &service->scheduler);
    write_namespaces(out, &service->depot, caller);
}
