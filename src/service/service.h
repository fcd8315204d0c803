// The requests, the same for every transport. A transport decodes, calls these, and encodes.
//
// Every request has a context of the caller's, which holds whatever the reply points to. A request
// that fails has changed nothing. It sees only the store of its context's caller.
#ifndef ARRAYD_SERVICE_SERVICE_H
#define ARRAYD_SERVICE_SERVICE_H

#include "lang/library.h"
#include "lang/recent.h"
#include "sched/scheduler.h"
#include "service/metrics.h"
#include "service/tokens.h"

// Its strings are borrowed.
typedef struct {
    SchedulerOptions scheduler;
    DepotOptions depot;
    const char *tokens;       // a file; with NULL everyone is the admin of the namespace "default"
    size_t host_memory_limit; // 0 is a part of the machine's
    int64_t timeout_ms;       // of a program that gives none; 0 is none
    int max_jobs;             // that run in each namespace
} ServiceOptions;

// For jobs.c.
typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    Table by_id;
    atomic_int running;
} Jobs;

// For workspaces.c.
typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    Table by_name;
    struct Workspace *running;
    int64_t next_expiry;
} Workspaces;

typedef struct Service {
    ServiceOptions options;
    OpTable ops;
    Library library;
    RecentPrograms recent;
    Scheduler scheduler;
    HostMemory host;
    Depot depot;
    Tokens tokens;
    Caller anonymous; // has no role where there are tokens
    Jobs jobs;
    Workspaces workspaces;
    Metrics metrics;
    _Atomic uint64_t next_request;

    atomic_bool draining; // new work is refused
    atomic_int active;    // requests that a drain waits for
    const Error *_Atomic halt;
    Error halt_reason;
} Service;

// Fails every request under way with this reason. One thread calls it; the first reason stays.
void service_halt(Service *service, const Error *reason);

// A transport calls ticket_open instead.
void service_begin_request(Service *service, Context *context);

// False, with the reason, once a device has failed.
bool service_check_devices(Service *service, Error *error);

// The same, and also while the service drains.
bool service_check_ready(Service *service, Error *error);

// `deed` names what is refused.
bool service_check_role(Context *context, Role least, const char *deed);

#endif
