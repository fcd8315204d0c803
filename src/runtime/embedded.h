// library/ as the build embeds it, with an index of its functions' names. It has offsets in place
// of pointers, so starting the server touches none of it.
#ifndef ARRAYD_RUNTIME_EMBEDDED_H
#define ARRAYD_RUNTIME_EMBEDDED_H

#include "base/span.h"

#include <stdint.h>

// A part of library_text. Only a name has no NUL after it.
typedef struct {
    uint32_t start, length;
} LibraryText;

typedef struct {
    LibraryText module; // as an import names it
    LibraryText text, family;
} LibraryFile;

// The members of an Op, from a definition's signature and docstring.
typedef struct {
    LibraryText names, parameters, help;
    int rule, file, flags;
} LibraryRow;

typedef struct {
    LibraryText name;
    uint32_t row;
} LibraryName;

extern const char library_text[];
extern const LibraryFile library_files[];
extern const LibraryRow library_rows[];
extern const LibraryName library_names[];
extern const size_t library_file_count, library_row_count, library_name_count;

// An open hash table of the names' numbers from 1. Its size is a power of 2.
extern const uint16_t library_slots[];
extern const size_t library_slot_count;

static inline Span library_span(LibraryText text) {
    return (Span){library_text + text.start, text.length};
}

// The same for a name however it is cut in two.
static inline uint32_t name_hash(Span prefix, Span name) {
    uint32_t hash = 0;
    for (size_t i = 0; i < prefix.length; i++)
        hash = hash * 33 + (unsigned char)prefix.data[i];
    for (size_t i = 0; i < name.length; i++)
        hash = hash * 33 + (unsigned char)name.data[i];
    return hash * 0x9E3779B1U >> 16;
}

#endif
