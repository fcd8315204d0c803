// The requests, the same for every transport. A transport decodes, calls these, and encodes.
//
// Every request has a context of the caller's, which holds whatever the reply points to. A request
// that fails has changed nothing.
#ifndef ARRAYD_SERVICE_SERVICE_H
#define ARRAYD_SERVICE_SERVICE_H

#include "ops/table.h"
#include "sched/scheduler.h"
#include "store/store.h"

typedef struct {
    SchedulerOptions scheduler;
    int64_t timeout_ms; // of a program that gives none; 0 is none
} ServiceOptions;

typedef struct {
    ServiceOptions options;
    OpTable ops;
    Scheduler scheduler;
    Store *store;
    atomic_bool stopping; // cancels every request
} Service;

Service *service_open(const ServiceOptions *options, Error *error);

// After every request has finished.
void service_close(Service *service);

void service_begin_request(Service *service, Context *context);

// False, with the reason, while the service is stopping or a device has failed.
bool service_check_ready(Service *service, Error *error);

// Whether an array may be stored under it.
bool service_check_name(Span name, Error *error);

// Sets the error for a name or id that is not stored, and is false.
bool service_refuse_ref(Service *service, Span ref, Error *error);

bool service_describe(Service *service, Context *context, Span ref, Stored *stored);
bool service_delete(Service *service, Context *context, Span ref, Stored *deleted);

enum { SERVICE_PAGE_SIZE = 1000, SERVICE_MAX_PAGE_SIZE = 10000 };

typedef struct {
    Stored *arrays;
    size_t count;
    const char *next_page_token; // NULL on the last page
} Page;

// A `page_size` of 0 is the default.
bool service_list(Service *service, Context *context, Span page_token, int64_t page_size,
                  Page *page);

#endif
