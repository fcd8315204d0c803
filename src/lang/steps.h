// Runs a text of steps, each of which takes effect whole or not at all.
//
// A step is one line: `name = expression`, and perhaps after a `;` one statement that writes into
// that name's array. Each name has an array of its own, in row-major order. A step that fails does
// not end the others. If its write failed, the name keeps the expression's value. Otherwise the
// name is lost, and so the steps that read it fail.
#ifndef ARRAYD_LANG_STEPS_H
#define ARRAYD_LANG_STEPS_H

#include "lang/interpreter.h"

enum {
    STEPS_MAX_COUNT = 1 << 16, // and so many names may be kept
    STEPS_MAX_FAILURES = 16,   // later ones count as the last of these
};

typedef struct {
    Error error;
    int input; // the one that had no value, or -1
} StepFailure;

// A write that was left out, or a kept name that has no value.
typedef struct {
    int32_t place; // the write's line, or the name's position
    uint8_t failure;
    bool is_lost;
} Casualty;

typedef struct {
    StepFailure *failures;
    Casualty *casualties;
    size_t failure_count, casualty_count;
} StepReport;

typedef struct {
    Span name;
    Array array;     // the context holds its buffer, which is NULL if the name is lost
    bool is_written; // by its step
} KeptName;

typedef struct Steps Steps;

// The program is open, and its inputs have their names. NULL on failure. Otherwise the context may
// be swept from here on, and nothing fails as a whole: each error goes into the report.
Steps *steps_load(Program *program, Span text, KeptName *kept, size_t kept_count,
                  StepReport *report);

// Call it for each input, once the earlier ones have theirs. An absent value loses the name to the
// context's error.
void steps_give(Steps *steps, size_t input, Value value);

// Each step has the whole of `timeout_ms`. No kernel is in flight afterwards.
void steps_run(Steps *steps, int64_t timeout_ms);

// Loses to the context's error each kept name that `is_written` as given.
void steps_lose_kept(Steps *steps, bool is_written);

#endif
