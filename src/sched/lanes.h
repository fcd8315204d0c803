// A device's lanes, and the queue for them.
//
// Invariants:
// - Brief batches have lanes of their own, so long ones cannot starve them.
// - Each of the two queues is served in the order of arrival: a freed lane goes straight to the
// first.
// - Once `depth` requests wait for a device, the next is refused at once, unless it has run kernels
//   already: a loop queues again and again, and is not failed halfway for that.
#ifndef ARRAYD_SCHED_LANES_H
#define ARRAYD_SCHED_LANES_H

#include "backend/backend.h"

enum { BRIEF_LANES = 8, LONG_LANES = 4, LANES = BRIEF_LANES + LONG_LANES };

typedef struct {
    pthread_mutex_t mutex;
    Lane *lanes[LANES]; // the brief ones first
    bool taken[LANES];
    struct Waiter *queues[2]; // for long and for brief batches
    int waiting, depth;
} Lanes;

// Close it even if this fails.
bool lanes_open(Lanes *lanes, Device *device, int depth, Error *error);
void lanes_close(Lanes *lanes);

// Fails if the queue is full, or the context is interrupted while it waits.
Lane *lanes_acquire(Lanes *lanes, Context *context, bool brief);
void lanes_release(Lanes *lanes, Lane *lane);

void lanes_count(Lanes *lanes, int *running, int *waiting);

#endif
