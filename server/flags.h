// One row for each flag. The parser, the environment and --help all come from these rows.
#ifndef ARRAYD_SERVER_FLAGS_H
#define ARRAYD_SERVER_FLAGS_H

#include <stddef.h>

typedef enum {
    FLAG_HEADING, // no flag: its help opens a group
    FLAG_TEXT,
    FLAG_SWITCH,
    FLAG_CHOICE,   // an int: the place of a word among the placeholder's
    FLAG_COUNT,    // an int
    FLAG_POSITIVE, // the same, above 0
    FLAG_TIME,     // an int64_t
    FLAG_SIZE,     // above 0
    FLAG_ANY_SIZE,
} FlagType;

typedef struct {
    const char *name, *placeholder, *fallback;
    FlagType type;
    size_t offset; // in Options
    const char *help;
    const char *guesses; // other names that a user may try for it, separated by spaces
} Flag;

extern const Flag flags[];
extern const size_t flag_count;

#endif
