// Splits each step's text into what may differ between the iterations of a loop, and the rest. It
// is some ten times as quick as the parser, and checks nothing that the parser would.
#ifndef ARRAYD_LANG_STEPS_LINES_H
#define ARRAYD_LANG_STEPS_LINES_H

#include "lang/interpreter.h"
#include "lang/steps/report.h"

// An integer, or the name of a step or an input.
typedef struct {
    Span text;
    bool is_name;
    int64_t value; // of a name, its line; the inputs' count down from -1
} StepField;

typedef struct {
    Span text;
    const StepField *fields; // the first is the name that it defines
    int field_count;
    int form;       // the first line that is the same but for the fields
    int next_alike; // the next such line, or 0
    int last_use;   // of its name; INT_MAX if that is kept
    bool writes;
} StepLine;

typedef struct {
    StepLine *lines;
    int count;
    const Given *inputs;
    size_t input_count;
    bool *are_written; // for each input, whether a step writes into its copy
} StepLines;

// The caller sets the inputs. False, perhaps with no error, for a text that is not plainly steps,
// or has a name that begins with an underscore or is defined twice.
bool lines_read(StepLines *lines, Context *context, Span text, const KeptName *kept,
                size_t kept_count);

#endif
