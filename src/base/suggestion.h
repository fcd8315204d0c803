// Finds, among names offered one by one, the nearest to a name that was mistyped.
#ifndef ARRAYD_BASE_SUGGESTION_H
#define ARRAYD_BASE_SUGGESTION_H

#include "base/span.h"

enum { SUGGESTION_MAX_NAME = 128 };

// Starts as {.wanted = name}.
typedef struct {
    Span wanted;
    size_t distance;
    char text[SUGGESTION_MAX_NAME + 24]; // "; did you mean 'x'?", or empty when nothing is near
} Suggestion;

void suggestion_offer(Suggestion *suggestion, Span candidate);

#endif
