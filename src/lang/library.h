// The files of library/. Each is parsed when a request first needs it, and then shared by all.
#ifndef ARRAYD_LANG_LIBRARY_H
#define ARRAYD_LANG_LIBRARY_H

#include "lang/scope.h"
#include "runtime/embedded.h"

typedef struct {
    const OpTable *table; // borrowed
    pthread_mutex_t mutex;
    struct ParsedFile *files;
} Library;

bool library_open(Library *library, const OpTable *table, Error *error);

// Also after a failed open, or none.
void library_close(Library *library);

// The number of the file that an import names, or library_file_count.
size_t library_find(Span module);

// NULL on failure.
const Unit *library_load(Library *library, size_t file, Error *error);

#endif
