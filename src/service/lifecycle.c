#include "service/lifecycle.h"

#include "backend/device.h"
#include "base/clock.h"
#include "base/machine.h"
#include "base/seed.h"
#include "primitives/families.h"
#include "service/jobs.h"
#include "service/workspaces.h"

#include <stdlib.h>

_Static_assert((int)SCHEDULER_MAX_DEVICES <= (int)DEPOT_MAX_DEVICES, "a store lists each device");

static bool open_callers(Service *service, Error *error) {
    const char *path = service->options.tokens;
    if (path)
        return tokens_load(&service->tokens, path, &service->depot, &service->host, error) &&
               (service->tokens.count > 0 ||
                FAIL(error, ERROR_VALUE, "--tokens: %s has no line of TOKEN NAMESPACE ROLE [QUOTA]",
                     path));
    service->anonymous =
        (Caller){depot_enter(&service->depot, span_of("default"), error), ROLE_ADMIN};
    if (service->anonymous.tenant)
        host_share_join(&service->anonymous.tenant->host, &service->host, true);
    return service->anonymous.tenant != NULL;
}

// CPU devices draw on the same memory as requests and spills, so by default they get what those
// leave. Where the operator has set the limit, results on CPU devices count against it as well.
static bool open_host_memory(Service *service) {
    const ServiceOptions *options = &service->options;
    const Scheduler *scheduler = &service->scheduler;
    size_t cpus = 0;
    for (int i = 0; i < scheduler->count; i++)
        cpus += device_is_cpu(scheduler->devices[i].device);
    const bool has_gpu = cpus < (size_t)scheduler->count;
    const size_t total = machine_memory_bytes(), given = options->host_memory_limit;
    const size_t limit = given ? given : total / (cpus ? 8 : 4);
    host_memory_open(&service->host, limit, given && !has_gpu);
    const size_t spilled = has_gpu || options->depot.spills_cpu ? options->depot.spill_limit : 0;
    const size_t taken = MIN(MIN(limit, total) + MIN(spilled, total), total / 2);
    for (int i = 0; cpus > 0 && !options->scheduler.memory_limit && i < scheduler->count; i++)
        if (device_is_cpu(scheduler->devices[i].device))
            scheduler->devices[i].device->memory_limit -= taken / cpus;
    return true;
}

static bool open_depot(Service *service, Error *error) {
    Depot *depot = &service->depot;
    depot->options = service->options.depot;
    for (int i = 0; i < service->scheduler.count; i++)
        depot->devices[depot->device_count++] = service->scheduler.devices[i].device;
    if (!depot_open(depot, error))
        return false;
    for (Store *store = NULL; (store = depot_next(depot, store));)
        host_share_join(&((Tenant *)store)->host, &service->host, false);
    return true;
}

Service *service_open(const ServiceOptions *options, Error *error) {
    Service *service = calloc(1, sizeof *service);
    if (!service) {
        (void)FAIL_HOST_MEMORY(error);
        return NULL;
    }
    service->options = *options;
    service->tokens = TOKENS_INITIALIZER;
    service->jobs = (Jobs){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    service->workspaces = (Workspaces){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    uint64_t seed;
    if (seed_pick(&seed, error) && op_table_open(&service->ops, op_families, error) &&
        library_open(&service->library, &service->ops, error) &&
        scheduler_open(&service->scheduler, &options->scheduler, error) &&
        open_host_memory(service) && open_depot(service, error) && open_callers(service, error)) {
        service->next_request = seed << 11;
        return service;
    }
    service_close(service);
    return NULL;
}

bool service_is_computing(Service *service) {
    int running = 0, waiting;
    for (int i = 0; i < service->scheduler.count && running == 0; i++)
        lanes_count(&service->scheduler.devices[i].lanes, &running, &waiting);
    return running > 0;
}

void service_close(Service *service) {
    jobs_close(&service->jobs);
    while (service_is_computing(service))
        clock_sleep(MILLISECOND);
    workspaces_close(&service->workspaces);
    host_memory_settle(&service->host);
    tokens_close(&service->tokens);
    depot_close(&service->depot);
    scheduler_close(&service->scheduler);
    recent_close(&service->recent);
    library_close(&service->library);
    op_table_close(&service->ops);
    free(service);
}

void service_keep_house(Service *service) {
    depot_expire(&service->depot);
    jobs_expire(&service->jobs);
    workspaces_keep_house(&service->workspaces);
    scheduler_trim_idle(&service->scheduler);
    host_memory_trim(&service->host);
}
