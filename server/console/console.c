#include "server/console/console.h"

const ConsoleFile *console_find(Span name) {
    for (const ConsoleFile *file = console_files; file->name; file++)
        if (span_is(name.length > 0 ? name : span_of("index.html"), file->name))
            return file;
    return NULL;
}

const char *console_media_type(const ConsoleFile *file) {
    const char *ending = strrchr(file->name, '.');
    return strcmp(ending, ".html") == 0  ? "text/html; charset=utf-8"
           : strcmp(ending, ".css") == 0 ? "text/css; charset=utf-8"
           : strcmp(ending, ".js") == 0  ? "text/javascript; charset=utf-8"
                                         : "image/svg+xml";
}
