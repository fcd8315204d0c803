// Chooses one of an archive's members as their keys go by: the one asked for, or the only one.
#ifndef ARRAYD_FORMAT_KEYS_H
#define ARRAYD_FORMAT_KEYS_H

#include "base/error.h"
#include "base/suggestion.h"

// Starts as {{.wanted = key}}, whose `data` is NULL if none was asked for.
typedef struct {
    Suggestion nearest;
    size_t count, matches, listed;
    char list[320]; // of the first keys, for a message
} KeyChoice;

// Whether this is the member to read, should keys_finish agree.
bool keys_offer(KeyChoice *choice, Span key);

// An error unless exactly one member fits.
bool keys_finish(const KeyChoice *choice, Error *error);

#endif
