// Finds the loops that a text of steps spells out, and writes each as a loop again. The interpreter
// then reads its steps once, and replays most of its iterations.
//
// Steps are iterations of a loop if they differ only in integers that change by fixed amounts, and
// in names that refer equally far back. The first iteration stays as it is, so the rolled text is
// refused wherever the given one would be.
#ifndef ARRAYD_LANG_STEPS_ROLLING_H
#define ARRAYD_LANG_STEPS_ROLLING_H

#include "lang/steps/lines.h"

#define LOOP_ARGUMENTS "_in"

// A program that takes the value of a step in LOOP_ARGUMENTS, and whose result replaces it.
typedef struct {
    size_t step;
    Span text;
} RolledLoop;

typedef struct {
    Span text;
    RolledLoop *loops; // in the order of their steps
    size_t loop_count;
    size_t saved_steps;
} Rolled;

// False, perhaps with no error, if there is no loop. The result is in the arena.
bool rolling_find(Context *context, const StepLines *lines, Rolled *rolled);

#endif
