// Fetches the memory of the positions that come next while a thread computes on those it has.
// A processor stalls once it awaits a few dozen cache lines, so they are asked for a few at a time,
// after each step that computes.
#ifndef ARRAYD_BACKEND_CPU_LOOKAHEAD_H
#define ARRAYD_BACKEND_CPU_LOOKAHEAD_H

#include "backend/cpu/routine.h"

// Starts as {0}.
typedef struct {
    struct {
        const char *next;
        size_t lines, share; // that are left, and that go after a step
    } streams[ROUTINE_MAX_STREAMS];
    int count;
} Lookahead;

// Aims at what the `passes`, a bit each, will load and store at these positions, which need not
// exist. It is spread over those passes on as many positions.
void lookahead_aim(Lookahead *lookahead, const Routine *routine, void *const *addresses,
                   unsigned passes, int64_t first, size_t count);

void lookahead_advance(Lookahead *lookahead);

#endif
