// Decides when a loop's iterations are recorded, and has the later ones replayed.
//
// A replay gives the carried numbers and arrays their new values, but not the variables that each
// iteration assigns before it reads them. So it always stops short of an iteration that goes the
// same way, and the interpreter assigns them in that one.
#ifndef ARRAYD_LANG_LOOPS_REPETITION_H
#define ARRAYD_LANG_LOOPS_REPETITION_H

#include "lang/machine.h"

// Of one run of a loop.
typedef struct {
    Machine *machine;
    const Syntax *loop;
    Value iterator;       // None for a `while`
    int64_t done;         // iterations, the replayed ones too
    int64_t next_attempt; // at recording; INT64_MAX for a loop that is never replayed
    int64_t interval;     // until the attempt after that
    int recorded;         // iterations of this attempt so far
    bool shows_progress, has_replayed;
} Repetition;

Repetition repetition_open(Machine *machine, const Syntax *loop, Value iterator);

// Whether repetition_between is about to look at the arrays, which must then be computed.
static inline bool repetition_is_due(const Repetition *repetition) {
    return repetition->recorded > 0 ||
           repetition->done == repetition->next_attempt + (repetition->next_attempt == 0);
}

// Call before each iteration, once the collector has ended the one before it.
bool repetition_between(Repetition *repetition);

// Call once a `for` has assigned its variable.
void repetition_trace_counter(const Repetition *self);

void repetition_close(Repetition *self);

#endif
