// What a text of steps gives: the arrays that are kept, and what has failed.
#ifndef ARRAYD_LANG_STEPS_REPORT_H
#define ARRAYD_LANG_STEPS_REPORT_H

#include "array/buffer.h"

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

// In the arena. Nothing that is added later takes memory.
bool report_open(StepReport *report, Context *context, size_t most_casualties);

// Gives the failure's number.
int report_add_failure(StepReport *report, const Error *error, int input);

void report_add_casualty(StepReport *report, size_t place, int failure, bool is_lost);

#endif
