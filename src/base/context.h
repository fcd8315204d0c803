// What belongs to one request. It goes to every allocation and launch, which is how deadlines,
// cancellation and memory limits reach the lower layers.
//
// One thread owns a context. Others may only call context_interrupted on it.
#ifndef ARRAYD_BASE_CONTEXT_H
#define ARRAYD_BASE_CONTEXT_H

#include "base/arena.h"
#include "base/error.h"
#include "base/span.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

// The most host memory that a request's syntax tree, values and graph may take.
#define CONTEXT_MAX_ARENA_BYTES ((size_t)1 << 30)

// The device memory that a request has allocated and not yet freed.
typedef struct {
    size_t held, peak;
    size_t limit; // 0: only the device's own limit applies
    // Optional: called when a device is full. True means that it freed something, so try again.
    bool (*reclaim)(void *owner, const void *device, size_t bytes);
    void *owner;
} MemoryAccount;

typedef struct {
    bool timed; // measure device_ms
    int64_t kernels, compiled;
    double device_ms;
} Progress;

typedef struct {
    Error error;
    Arena arena;
    int64_t started, deadline; // by clock_now; a deadline of 0 is none
    const atomic_bool *cancel; // borrowed; may be NULL
    MemoryAccount memory;
    Progress progress;
    struct Deferred *deferred;
} Context;

void context_init(Context *context);

// Runs the deferred calls, the latest first, and frees the arena.
void context_finish(Context *context);

// The deadline counts from context_init.
void context_set_timeout(Context *context, int64_t milliseconds);

bool context_interrupted(const Context *context);

// False, with the error set, if the request has failed, was cancelled or is out of time.
bool context_check(Context *context);

// Waits on `condition` for a short while, then is context_check. Call it in a loop.
bool context_wait(Context *context, pthread_cond_t *condition, pthread_mutex_t *mutex);

// Zeroed memory for `count` items that lasts until context_finish, or NULL with the error set.
void *context_allocate(Context *context, size_t count, size_t size);

// Makes room for one more item in an arena array that holds `count` and was grown only by this
// function. Returns the array, perhaps moved, or NULL with the error set.
void *context_grow(Context *context, void *items, size_t count, size_t size);

// A NUL-terminated copy in the arena; `data` is NULL on failure.
Span context_copy(Context *context, Span span);

// Has context_finish call release(object). On failure it is called at once.
bool context_defer(Context *context, void (*release)(void *), void *object);

static inline bool context_failed(const Context *context) {
    return error_failed(&context->error);
}

#endif
