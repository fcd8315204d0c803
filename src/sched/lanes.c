#include "sched/lanes.h"

#include <utlist.h>

typedef struct Waiter {
    struct Waiter *prev, *next;
    pthread_cond_t served;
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

static void leave_queue(Lanes *lanes, bool brief, Waiter *waiter) {
    DL_DELETE(lanes->queues[brief], waiter);
    lanes->waiting--;
}

static Lane *wait_in_queue(Lanes *lanes, Context *context, bool brief) {
    if (lanes->waiting >= lanes->depth && context->progress.kernels == 0) {
        error_set(&context->error, ERROR_BUSY,
                  "%s is busy and its queue of %d requests is full; try again shortly",
                  lanes->lanes[0]->device->name, lanes->depth);
        return NULL;
    }
    Waiter waiter = {.served = PTHREAD_COND_INITIALIZER};
    DL_APPEND(lanes->queues[brief], &waiter);
    lanes->waiting++;
    while (!waiter.lane && context_wait(context, &waiter.served, &lanes->mutex)) {
    }
    if (!waiter.lane)
        leave_queue(lanes, brief, &waiter);
    pthread_cond_destroy(&waiter.served);
    return waiter.lane;
}

Lane *lanes_acquire(Lanes *lanes, Context *context, bool brief) {
    Lane *lane = NULL;
    pthread_mutex_lock(&lanes->mutex);
    for (int i = brief ? 0 : BRIEF_LANES; !lane && i < (brief ? BRIEF_LANES : LANES); i++)
        if (!lanes->taken[i]) {
            lanes->taken[i] = true;
            lane = lanes->lanes[i];
        }
    if (!lane)
        lane = wait_in_queue(lanes, context, brief);
    pthread_mutex_unlock(&lanes->mutex);
    return lane;
}

void lanes_release(Lanes *lanes, Lane *lane) {
    int index = 0;
    while (index < LANES - 1 && lanes->lanes[index] != lane)
        index++;
    pthread_mutex_lock(&lanes->mutex);
    Waiter *first = lanes->queues[index < BRIEF_LANES];
    if (first) {
        leave_queue(lanes, index < BRIEF_LANES, first);
        first->lane = lane;
        pthread_cond_signal(&first->served);
    }
    lanes->taken[index] = first != NULL;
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
