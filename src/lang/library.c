#include "lang/library.h"

#include "lang/linking.h"
#include "lang/liveness.h"

#include <stdlib.h>

typedef struct ParsedFile {
    const Unit *_Atomic unit;
    Context context; // holds the unit
} ParsedFile;

bool library_open(Library *library, const OpTable *table, Error *error) {
    *library =
        (Library){table, PTHREAD_MUTEX_INITIALIZER, calloc(library_file_count, sizeof(ParsedFile))};
    return library->files || FAIL_HOST_MEMORY(error);
}

void library_close(Library *library) {
    for (size_t i = 0; library->files && i < library_file_count; i++)
        if (library->files[i].unit)
            context_finish(&library->files[i].context);
    free(library->files);
    library->files = NULL;
}

size_t library_find(Span module) {
    size_t file = 0;
    while (file < library_file_count &&
           !span_equal(module, library_span(library_files[file].module)))
        file++;
    return file;
}

static void parse(const Library *library, const LibraryFile *source, ParsedFile *parsed,
                  Error *error) {
    Context *context = &parsed->context;
    context_init(context);
    const Unit *unit = unit_resolve(
        context, library->table, parse_source(context, library_span(source->text), SOURCE_LIBRARY),
        SOURCE_LIBRARY, library_span(source->module));
    if (unit && liveness_analyse(context, unit) &&
        linking_find_constants(context, library->table, unit)) {
        parsed->unit = unit;
        return;
    }
    const Error *cause = &context->error;
    if (cause->kind == ERROR_SYNTAX)
        error_set(error, ERROR_INTERNAL, "%.*s, line %d: %s",
                  SPAN_PRINT(library_span(source->module)), cause->line, cause->message);
    error_set(error, cause->kind, "%s", cause->message);
    context_finish(context);
}

const Unit *library_load(Library *library, size_t file, Error *error) {
    ParsedFile *parsed = &library->files[file];
    if (!parsed->unit) {
        pthread_mutex_lock(&library->mutex);
        if (!parsed->unit)
            parse(library, &library_files[file], parsed, error);
        pthread_mutex_unlock(&library->mutex);
    }
    return parsed->unit;
}
