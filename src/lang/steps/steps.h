// Runs a text of steps, each of which takes effect whole or not at all.
//
// A step is one line: `name = expression`, and perhaps after a `;` one statement that writes into
// that name's array. Each name has an array of its own, in row-major order. A step that fails does
// not end the others. If its write failed, the name keeps the expression's value. Otherwise the
// name is lost, and so the steps that read it fail.
#ifndef ARRAYD_LANG_STEPS_STEPS_H
#define ARRAYD_LANG_STEPS_STEPS_H

#include "lang/steps/rolling.h"

typedef struct Steps Steps;

// The program is open, and its inputs have their names. NULL on failure. Otherwise the context may
// be swept from here on, and nothing fails as a whole: each error goes into the report.
Steps *steps_load(Program *program, Span text, KeptName *kept, size_t kept_count,
                  StepReport *report);

// The same for a trial, which ends at the first failure, and may leave any array half written. It
// needs no wait between two steps.
Steps *steps_load_trial(Program *program, const Rolled *rolled, KeptName *kept, size_t kept_count,
                        StepReport *report);

// Call it for each input, once the earlier ones have theirs. An absent value loses the name to the
// context's error.
void steps_give(Steps *steps, size_t input, Value value);

// Each step has the whole of `timeout_ms`. No kernel is in flight afterwards.
void steps_run(Steps *steps, int64_t timeout_ms);

#endif
