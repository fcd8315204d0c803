// Which variables may still be read at each statement, before they are assigned again.
#ifndef ARRAYD_LANG_LIVENESS_H
#define ARRAYD_LANG_LIVENESS_H

#include "lang/syntax.h"

// Of one function's locals, or of the program's variables. Those beyond the first so many are in
// every set, which costs fusion and memory but never a result.
enum { LIVENESS_SLOTS = 256 };

typedef struct {
    uint64_t bits[LIVENESS_SLOTS / 64];
} Slots;

typedef struct Liveness {
    Slots during, after;
    // Of a loop: what is live between two iterations, and of that what the next one may read.
    Slots between, repeated;
    bool knows_repeated;
} Liveness;

// Gives every statement of a resolved program its `liveness`.
bool liveness_analyse(Context *context, Syntax *program);

static inline bool slots_hold(const Slots *slots, int slot) {
    return slot >= LIVENESS_SLOTS || slots->bits[slot / 64] >> slot % 64 & 1;
}

#endif
