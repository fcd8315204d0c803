#include "sched/lanes.h"

#include "base/clock.h"

#include <utlist.h>

typedef struct Waiter {
    struct Waiter *next;
    pthread_cond_t served;
    Tenant *tenant;
    bool brief;
    Lane *lane;
} Waiter;

bool lanes_open(Lanes *lanes, Device *device, int depth, Error *error) {
    *lanes = (Lanes){.mutex = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, .depth = depth};
    for (int i = 0; i < LANES; i++)
        if (!(lanes->lanes[i] = device->backend->lane_open(device, i < BRIEF_LANES, error)))
            return false;
    return true;
}

void lanes_close(Lanes *lanes) {
    for (int i = 0; i < LANES && lanes->lanes[i]; i++)
        lanes->lanes[i]->device->backend->lane_close(lanes->lanes[i]);
    pthread_mutex_destroy(&lanes->mutex);
}

static int count_held(const Lanes *lanes, const Tenant *tenant, bool brief) {
    int held = 0;
    for (int i = brief ? 0 : BRIEF_LANES; i < (brief ? BRIEF_LANES : LANES); i++)
        held += lanes->taken[i] && lanes->holders[i] == tenant;
    return held;
}

// A lane that this namespace may take now, or -1.
static int find_free(const Lanes *lanes, const Tenant *tenant, bool brief) {
    for (int i = brief ? 0 : BRIEF_LANES; i < (brief ? BRIEF_LANES : LANES); i++)
        if (!lanes->taken[i])
            return i < BRIEF_LANES + LONG_LANES || count_held(lanes, tenant, brief) == 0 ? i : -1;
    return -1;
}

static Lane *take(Lanes *lanes, int index, const Tenant *tenant) {
    lanes->taken[index] = true;
    lanes->holders[index] = tenant;
    return lanes->lanes[index];
}

static void leave_queue(Lanes *lanes, Waiter *waiter) {
    LL_DELETE(lanes->queue, waiter);
    lanes->waiting--;
}

static bool is_full(const Lanes *lanes, const Tenant *tenant) {
    int own = 0;
    for (const Waiter *waiter = lanes->queue; waiter; waiter = waiter->next)
        own += waiter->tenant == tenant;
    return own >= lanes->depth;
}

static Lane *wait_in_queue(Lanes *lanes, Context *context, bool brief) {
    Waiter waiter = {.served = PTHREAD_COND_INITIALIZER, context->caller.tenant, brief};
    if (lanes->waiting >= lanes->depth && context->progress.kernels == 0 && !context->is_patient &&
        is_full(lanes, waiter.tenant)) {
        error_set(&context->error, ERROR_BUSY,
                  "%s is busy and its queue of %d requests is full; try again shortly",
                  lanes->lanes[0]->device->name, lanes->depth);
        return NULL;
    }
    const int64_t began = clock_now();
    LL_APPEND(lanes->queue, &waiter);
    lanes->waiting++;
    while (!waiter.lane && context_wait(context, &waiter.served, &lanes->mutex)) {
    }
    if (!waiter.lane)
        leave_queue(lanes, &waiter);
    pthread_cond_destroy(&waiter.served);
    context->progress.queued_time += clock_now() - began;
    return waiter.lane;
}

Lane *lanes_acquire(Lanes *lanes, Context *context, bool brief) {
    pthread_mutex_lock(&lanes->mutex);
    const int index = find_free(lanes, context->caller.tenant, brief);
    Lane *lane = index >= 0 ? take(lanes, index, context->caller.tenant)
                            : wait_in_queue(lanes, context, brief);
    pthread_mutex_unlock(&lanes->mutex);
    return lane;
}

// Of two waiters of different namespaces, which then are not NULL.
static bool goes_before(const Lanes *lanes, const Waiter *a, const Waiter *b) {
    const int fewer =
        count_held(lanes, b->tenant, b->brief) - count_held(lanes, a->tenant, a->brief);
    return fewer ? fewer > 0 : a->tenant->served < b->tenant->served;
}

static bool serve_next(Lanes *lanes, bool brief) {
    Waiter *next = NULL;
    for (Waiter *waiter = lanes->queue; waiter; waiter = waiter->next)
        if (waiter->brief == brief &&
            (!next || (waiter->tenant != next->tenant && goes_before(lanes, waiter, next))))
            next = waiter;
    const int index = next ? find_free(lanes, next->tenant, brief) : -1;
    if (index < 0)
        return false;
    leave_queue(lanes, next);
    next->lane = take(lanes, index, next->tenant);
    if (next->tenant)
        next->tenant->served = clock_now();
    pthread_cond_signal(&next->served);
    return true;
}

void lanes_release(Lanes *lanes, Lane *lane) {
    int index = 0;
    while (index < LANES - 1 && lanes->lanes[index] != lane)
        index++;
    pthread_mutex_lock(&lanes->mutex);
    lanes->taken[index] = false;
    // A spare lane may be free as well, for a holder that has none now.
    if (serve_next(lanes, index < BRIEF_LANES) && index >= BRIEF_LANES)
        serve_next(lanes, false);
    pthread_mutex_unlock(&lanes->mutex);
}

void lanes_count(Lanes *lanes, int *running, int *waiting) {
    pthread_mutex_lock(&lanes->mutex);
    *running = 0;
    for (int i = 0; i < LANES; i++)
        *running += lanes->taken[i];
    *waiting = lanes->waiting;
    pthread_mutex_unlock(&lanes->mutex);
}
