// Short programs that have run lately, ready to run again. Services send the same text over and
// over, and reading it is a sixth of a small request's work.
//
// A request takes its program out, and puts it back when it finishes, so no two share one.
#ifndef ARRAYD_LANG_RECENT_H
#define ARRAYD_LANG_RECENT_H

#include "lang/scope.h"

enum { RECENT_PROGRAMS = 64, RECENT_MAX_BYTES = 4096 };

// Starts as {0}.
typedef struct {
    struct RecentProgram *_Atomic slots[RECENT_PROGRAMS];
} RecentPrograms;

// The program of a text of up to RECENT_MAX_BYTES, resolved and with its liveness, and with none of
// its variables given. The context holds it. NULL on failure.
Unit *recent_take(RecentPrograms *recent, Context *context, const OpTable *table, Span text);

// Once no request is running.
void recent_close(RecentPrograms *recent);

#endif
