#include "base/context.h"

#include "base/clock.h"
#include "base/thread.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdlib.h>

// How long a waiting request may take to notice that it was cancelled.
#define CANCEL_INTERVAL (50 * MILLISECOND)

enum {
    ARENA_STEP_BYTES = 16 << 10, // in which the arena's growth is counted
    TRIMMED_ARENA_BYTES = 1 << 20,
    // A deferred call outside the arena, with the small object that it releases.
    DEFERRED_BYTES = 160,
};

typedef struct Deferred {
    struct Deferred *next;
    void (*release)(void *);
    void *object;
    bool sweepable; // and then it is not in the arena
} Deferred;

void context_init(Context *context) {
    *context = (Context){.started = clock_now()};
}

void context_init_within(Context *context, const Context *whole) {
    *context = (Context){.started = whole->started,
                         .deadline = whole->deadline,
                         .cancel = whole->cancel,
                         .halt = whole->halt,
                         .caller = whole->caller,
                         .memory.reclaim = whole->memory.reclaim,
                         .host.share = whole->host.share};
}

void context_add_progress(Context *whole, const Context *part) {
    Progress *total = &whole->progress;
    total->kernels += part->progress.kernels;
    total->replayed += part->progress.replayed;
    total->compiled += part->progress.compiled;
    total->cache_hits += part->progress.cache_hits;
    total->compile_ms += part->progress.compile_ms;
    total->queued_time += part->progress.queued_time;
    total->lane_time += part->progress.lane_time;
}

static void run_deferred(Context *context, Deferred **link) {
    Deferred *call = *link;
    *link = call->next;
    call->release(call->object);
    if (call->sweepable) {
        free(call);
        context_refund(context, DEFERRED_BYTES);
    }
}

typedef struct {
    Arena arena;
    LateFree late;
} AbandonedArena;

// malloc keeps all that lies beneath a chunk that is in use, which may be the whole arena.
static void *free_abandoned(void *argument) {
    AbandonedArena *abandoned = argument;
    arena_free(&abandoned->arena);
    malloc_trim(0);
    host_finish_late_free(abandoned->late);
    free(abandoned);
    return NULL;
}

// A vast arena is left to a thread of its own, so that the reply need not wait. But a request that
// found no memory needs some for its reply.
static void free_arena(Context *context) {
    AbandonedArena *abandoned =
        arena_is_vast(&context->arena) && context->error.kind != ERROR_MEMORY
            ? malloc(sizeof *abandoned)
            : NULL;
    if (abandoned) {
        *abandoned = (AbandonedArena){
            context->arena, host_account_remove_late(&context->host, context->arena_bytes)};
        context->arena = (Arena){0};
        if (!thread_start_detached(free_abandoned, abandoned))
            free_abandoned(abandoned);
    } else {
        arena_free(&context->arena);
        host_account_remove(&context->host, context->arena_bytes);
        // Large requests can follow one another faster than the periodic trim comes.
        if (context->arena_bytes > TRIMMED_ARENA_BYTES && context->host.share &&
            context->host.share->memory)
            host_memory_trim(context->host.share->memory);
    }
    context->arena_bytes = 0;
}

void context_finish(Context *context) {
    while (context->deferred)
        run_deferred(context, &context->deferred);
    context_refund(context, context->charged_bytes);
    context->output = (Span){0};
    free_arena(context);
}

void context_set_timeout(Context *context, int64_t milliseconds) {
    const bool endless = milliseconds <= 0 || milliseconds > INT64_MAX / 2 / MILLISECOND;
    context->deadline = endless ? 0 : context->started + milliseconds * MILLISECOND;
}

Interruptions context_suspend(Context *context) {
    const Interruptions suspended = {context->deadline, context->cancel, context->halt};
    context_resume(context, (Interruptions){0});
    return suspended;
}

void context_resume(Context *context, Interruptions suspended) {
    context->deadline = suspended.deadline;
    context->cancel = suspended.cancel;
    context->halt = suspended.halt;
}

static bool cancelled(const Context *context) {
    return context->cancel && atomic_load_explicit(context->cancel, memory_order_relaxed);
}

static const Error *halted(const Context *context) {
    return context->halt ? atomic_load(context->halt) : NULL;
}

bool context_interrupted(const Context *context) {
    return cancelled(context) || halted(context) ||
           (context->deadline && clock_has_reached(context->deadline));
}

bool context_check(Context *context) {
    if (!context_interrupted(context))
        return !context_failed(context);
    const Error *reason = halted(context);
    if (reason)
        return FAIL(&context->error, reason->kind, "%s", reason->message);
    if (cancelled(context))
        return FAIL(&context->error, ERROR_CANCELLED, "the request was cancelled");
    return FAIL(&context->error, ERROR_DEADLINE,
                "the request ran past its deadline of %" PRId64 " ms; raise timeout_ms",
                (context->deadline - context->started) / MILLISECOND);
}

bool context_wait(Context *context, pthread_cond_t *condition, pthread_mutex_t *mutex) {
    int64_t until = clock_now() + CANCEL_INTERVAL;
    if (context->deadline && context->deadline < until)
        until = context->deadline;
    clock_wait(condition, mutex, until);
    return context_check(context);
}

bool context_pause(Context *context) {
    return !context->pause.call || context->pause.call(context->pause.owner);
}

static bool refuse_size(Context *context) {
    return FAIL(&context->error, ERROR_TOO_LARGE,
                "the program needs more than %zu MiB for its Python values; keep bulk data in "
                "arrays",
                CONTEXT_MAX_ARENA_BYTES >> 20);
}

bool context_charge(Context *context, size_t bytes) {
    if (!host_account_add(&context->host, bytes, &context->error))
        return false;
    context->charged_bytes += bytes;
    return true;
}

void context_refund(Context *context, size_t bytes) {
    context->charged_bytes -= bytes;
    host_account_remove(&context->host, bytes);
}

static bool fits_arena(size_t count, size_t size) {
    size_t bytes;
    return !__builtin_mul_overflow(count, size, &bytes) && bytes <= CONTEXT_MAX_ARENA_BYTES;
}

bool context_check_room(Context *context, size_t count, size_t size) {
    return fits_arena(count, size)
               ? host_share_check(context->host.share, count * size, &context->error)
               : refuse_size(context);
}

// Makes the account cover the arena with `more` bytes in it. The unused end of a block is not
// counted, since its pages have not been touched.
static bool count_arena(Context *context, size_t more) {
    const size_t needed = context->arena.footprint - context->arena.left + more;
    if (needed <= context->arena_bytes)
        return true;
    const size_t bytes = needed + ARENA_STEP_BYTES;
    if (!host_account_add(&context->host, bytes - context->arena_bytes, &context->error))
        return false;
    context->arena_bytes = bytes;
    return true;
}

void *context_reserve_anew(Context *context, size_t count, size_t size) {
    if (!fits_arena(count, size) ||
        context->arena.total - context->arena.left + count * size > CONTEXT_MAX_ARENA_BYTES) {
        refuse_size(context);
        return NULL;
    }
    if (!count_arena(context, count * size))
        return NULL;
    void *memory = arena_allocate(&context->arena, count * size);
    if (!memory)
        (void)FAIL_HOST_MEMORY(&context->error);
    return memory;
}

void *context_allocate(Context *context, size_t count, size_t size) {
    void *memory = context_reserve(context, count, size);
    return memory ? memset(memory, 0, arena_round_up(count * size)) : NULL;
}

void *context_grow(Context *context, void *items, size_t count, size_t size) {
    // The capacity is implied: 4, then each power of two.
    const bool full = count == 0 || (count >= 4 && (count & (count - 1)) == 0);
    if (!full)
        return items;
    void *larger = context_allocate(context, count ? count * 2 : 4, size);
    if (larger && count)
        memcpy(larger, items, count * size);
    return larger;
}

Span context_copy(Context *context, Span span) {
    char *copy = context_allocate(context, span.length + 1, 1);
    if (!copy)
        return (Span){0};
    if (span.length)
        memcpy(copy, span.data, span.length);
    return (Span){copy, span.length};
}

bool context_defer(Context *context, void (*release)(void *), void *object) {
    const bool sweepable = context->arena.sweepable;
    Deferred *call = !sweepable ? context_allocate(context, 1, sizeof *call)
                     : context_charge(context, DEFERRED_BYTES) ? malloc(sizeof *call)
                                                               : NULL;
    if (!call) {
        release(object);
        return FAIL_HOST_MEMORY(&context->error);
    }
    *call = (Deferred){context->deferred, release, object, sweepable};
    context->deferred = call;
    return true;
}

bool context_grow_list(Context *context, Pointers *list) {
    const size_t capacity = list->capacity ? 2 * list->capacity : 16;
    void **items = context_reserve(context, capacity, sizeof *items);
    if (!items)
        return false;
    if (list->count > 0)
        memcpy(items, list->items, list->count * sizeof *items);
    list->items = items;
    list->capacity = capacity;
    return true;
}

void context_allow_sweeps(Context *context) {
    context->arena.sweepable = true;
}

static int compare_addresses(const void *a, const void *b) {
    const uintptr_t x = (uintptr_t) * (void *const *)a, y = (uintptr_t) * (void *const *)b;
    return (x > y) - (x < y);
}

// Whether one of the sorted addresses lies in the `bytes` from `start`, or the list itself does.
static bool is_kept(const void *argument, const void *start, size_t bytes) {
    const Pointers *kept = argument;
    size_t low = 0;
    for (size_t high = kept->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if ((uintptr_t)kept->items[middle] < (uintptr_t)start)
            low = middle + 1;
        else
            high = middle;
    }
    return (uintptr_t)kept->items - (uintptr_t)start < bytes ||
           (low < kept->count && (uintptr_t)kept->items[low] - (uintptr_t)start < bytes);
}

void context_sweep(Context *context, Pointers *kept) {
    if (kept->count > 0)
        qsort(kept->items, kept->count, sizeof *kept->items, compare_addresses);
    for (Deferred **link = &context->deferred; *link && (*link)->sweepable;)
        if (is_kept(kept, (*link)->object, 1))
            link = &(*link)->next;
        else
            run_deferred(context, link);
    arena_sweep(&context->arena, is_kept, kept);
    const size_t bytes = context->arena.footprint - context->arena.left + ARENA_STEP_BYTES;
    if (bytes < context->arena_bytes) {
        host_account_remove(&context->host, context->arena_bytes - bytes);
        context->arena_bytes = bytes;
    }
}
