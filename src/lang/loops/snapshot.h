// All that a loop's next iteration can read, in a form that leaves out where it lies in memory and
// what its arrays hold. Two iterations that begin with equal snapshots do the same.
#ifndef ARRAYD_LANG_LOOPS_SNAPSHOT_H
#define ARRAYD_LANG_LOOPS_SNAPSHOT_H

#include "base/words.h"
#include "lang/machine.h"

// It starts as {0}, and may be taken again and again.
typedef struct {
    Words words;
    Pointers state; // a node for each buffer on the device, in the order in which it was met
    // The counts of random draws are left out too. They are Integers, which go on in fixed steps.
    Pointers counters;
    Words counts;
} Snapshot;

// False if the next iteration reads a lazy array, or too many values. `marks` counts down, and
// starts as 0.
bool snapshot_take(Snapshot *snapshot, Context *memory, Machine *machine, const Syntax *loop,
                   int64_t *marks);

#endif
