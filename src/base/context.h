// What belongs to one request. It goes to every allocation and launch, which is how deadlines,
// cancellation and memory limits reach the lower layers.
//
// One thread owns a context. Others may only call context_interrupted on it, and read the atomic
// members of its progress.
//
// What a context holds, in its arena or by a deferred call, lasts until it finishes, with one
// exception: between two statements of a program, a sweep takes what the program made and can no
// longer reach.
#ifndef ARRAYD_BASE_CONTEXT_H
#define ARRAYD_BASE_CONTEXT_H

#include "base/arena.h"
#include "base/error.h"
#include "base/span.h"
#include "base/tenant.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

// The most host memory that a request's syntax tree, values and graph may take.
#define CONTEXT_MAX_ARENA_BYTES ((size_t)1 << 30)

struct Context;
struct Device;

// The device memory that a request has allocated and not yet freed.
typedef struct {
    size_t held, peak;
    bool is_paid; // its tenant is charged for these bytes already
    // Optional: called when a device is full. True means that it freed something, so try again.
    bool (*reclaim)(struct Context *context, struct Device *device, size_t bytes);
} MemoryAccount;

typedef struct {
    bool timed; // measure device_ms
    _Atomic int64_t kernels;
    // Of the outermost loop that is running: its iterations so far, and their count or 0.
    _Atomic int64_t steps_done, steps;
    int64_t replayed; // iterations of any loop
    int64_t compiled;
    int64_t cache_hits; // kernels that were found compiled, in memory or on disk
    double device_ms, compile_ms;
    int64_t queued_time, lane_time; // spent waiting for lanes, and holding them
} Progress;

typedef struct Context {
    Error error;
    Arena arena;
    int64_t started, deadline; // by clock_now; a deadline of 0 is none
    const atomic_bool *cancel; // borrowed; may be NULL
    // Borrowed; may be NULL. Once it points to an error, the request fails with that.
    const Error *_Atomic const *halt;
    Caller caller;      // without a tenant, no quota applies
    bool is_patient;    // it waits even in a queue that is full
    bool has_committed; // it has changed what is stored
    MemoryAccount memory;
    HostAccount host;
    size_t arena_bytes, charged_bytes; // the parts of `host` that end when the context finishes
    Progress progress;
    Span output; // what the program has printed so far, in the arena; the interpreter sets it
    struct Deferred *deferred;
    // Set while the request has a lane between its steps; the call gives that up.
    struct {
        bool (*call)(void *owner);
        void *owner;
    } pause;
    // Optional: a backend calls it before each compile.
    struct {
        void (*call)(void *owner, struct Device *device);
        void *owner;
    } before_compile;
} Context;

void context_init(Context *context);

// For a part of a request whose holdings end sooner. It has the same caller and ends with it.
void context_init_within(Context *context, const Context *whole);

// Counts the work of such a part as the whole's.
void context_add_progress(Context *whole, const Context *part);

// Runs the deferred calls, the latest first, and frees the arena.
void context_finish(Context *context);

// The deadline counts from context_init.
void context_set_timeout(Context *context, int64_t milliseconds);

typedef struct {
    int64_t deadline;
    const atomic_bool *cancel;
    const Error *_Atomic const *halt;
} Interruptions;

// Between these two, no deadline or cancellation stops the request.
Interruptions context_suspend(Context *context);
void context_resume(Context *context, Interruptions suspended);

bool context_interrupted(const Context *context);

// False, with the error set, if the request has failed, was cancelled or is out of time.
bool context_check(Context *context);

// Waits on `condition` for a short while, then is context_check. Call it in a loop.
bool context_wait(Context *context, pthread_cond_t *condition, pthread_mutex_t *mutex);

// Call before anything that may take long, such as a compile or a queue. It waits for the kernels
// that the request has in flight, and is false if they failed.
bool context_pause(Context *context);

// Counts host memory that the request takes outside of its arena, until it is refunded or the
// context finishes. False, with the error set, if the namespace has no room for it.
bool context_charge(Context *context, size_t bytes);
void context_refund(Context *context, size_t bytes);

// Zeroed memory for `count` items in the arena, or NULL with the error set.
void *context_allocate(Context *context, size_t count, size_t size);

// The same but not cleared, for a caller that writes before it reads.
void *context_reserve_anew(Context *context, size_t count, size_t size);
static inline void *context_reserve(Context *context, size_t count, size_t size) {
    Arena *arena = &context->arena;
    const size_t bytes = arena_round_up(count * size);
    // What is small, fits the open block and has been counted needs no more checks.
    if ((count | size) >> 16 || bytes > arena->left ||
        arena->footprint - arena->left + bytes > context->arena_bytes)
        return context_reserve_anew(context, count, size);
    arena->next += bytes;
    arena->left -= bytes;
    return arena->next - bytes;
}

// False, with the error that allocating them would give, if the items could never fit in an arena.
bool context_check_room(Context *context, size_t count, size_t size);

// Makes room for one more item in an arena array that holds `count` and was grown only by this
// function. Returns the array, perhaps moved, or NULL with the error set.
void *context_grow(Context *context, void *items, size_t count, size_t size);

// A NUL-terminated copy in the arena; `data` is NULL on failure.
Span context_copy(Context *context, Span span);

// Has context_finish call release(object). On failure it is called at once.
bool context_defer(Context *context, void (*release)(void *), void *object);

// Addresses. It starts as {0}, and grows in the arena.
typedef struct {
    void **items;
    size_t count, capacity;
} Pointers;

bool context_grow_list(Context *context, Pointers *list);

static inline bool context_push(Context *context, Pointers *list, const void *pointer) {
    if (list->count == list->capacity && !context_grow_list(context, list))
        return false;
    list->items[list->count++] = (void *)pointer;
    return true;
}

// Lets context_sweep take what is allocated or deferred from now on.
void context_allow_sweeps(Context *context);

// Of that, frees the allocations that none of the `kept` addresses lies in, but for a few that
// share their pages, and runs each deferred call whose object is not among them. It sorts the list.
void context_sweep(Context *context, Pointers *kept);

static inline bool context_failed(const Context *context) {
    return error_failed(&context->error);
}

#endif
