// A list of strings, such as a table's column names, that never changes once it is made.
#ifndef ARRAYD_FORMAT_NAMES_H
#define ARRAYD_FORMAT_NAMES_H

#include "array/buffer.h"

// {0} is the empty list.
typedef struct {
    size_t count;
    char **items;   // valid UTF-8, each ending in a NUL
    Buffer *buffer; // holds the items; retain it to keep them
} Names;

// The context holds the buffer. Text that is not UTF-8 is taken for Windows-1252.
bool names_make(Context *context, const Span *texts, size_t count, Names *names);

#endif
