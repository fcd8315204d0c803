// What is known of a text of steps before it runs: which names each step reads, and until when each
// name is needed. See steps.h.
#ifndef ARRAYD_LANG_STEPS_PLAN_H
#define ARRAYD_LANG_STEPS_PLAN_H

#include "lang/scope.h"
#include "lang/steps/rolling.h"

enum { NO_SLOT = -1, NO_FAILURE = -1 };

typedef struct {
    Variable *variable;
    size_t last_step; // SIZE_MAX if it is kept
    int reads, view_reads;

    // While the steps run.
    int slot;    // or NO_SLOT
    int failure; // that lost it, or NO_FAILURE
    int line;    // of the step that defined it
    bool is_written;
    int size;      // of its formula, down to what is in memory
    size_t widest; // the bytes of the largest array in memory beneath it
} StepName;

typedef struct {
    StepName *name;
    bool is_view; // it is read through `strided`
} Mention;

typedef struct {
    Syntax *definition, *write; // the second may be NULL
    StepName *target;
    Mention *mentions; // those of the definition's expression come first
    size_t definition_mentions, mention_count;
    Unit *loop; // see RolledLoop; mostly NULL
} Step;

typedef struct {
    Unit *unit;
    Step *steps;
    size_t count;
    StepName *names;
} StepPlan;

// The plan is in the arena.
bool step_plan_create(Context *context, const OpTable *table, const Rolled *rolled, StepPlan *plan);

// NULL if no step mentions it. Call it before any name is given a slot.
StepName *step_plan_find(const StepPlan *plan, Span name);

#endif
