// The console: the files of page/, embedded at build time by cmake/embed.cmake. They use only the
// public API.
#ifndef ARRAYD_SERVER_CONSOLE_CONSOLE_H
#define ARRAYD_SERVER_CONSOLE_CONSOLE_H

#include "base/span.h"

// The page runs only its own scripts, calls only its own server, and cannot turn text into markup.
#define CONSOLE_SECURITY_POLICY                                                                    \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "              \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "            \
    "require-trusted-types-for 'script'; trusted-types 'none'"

typedef struct {
    const char *name, *text;
} ConsoleFile;

// Ends with an entry whose name is NULL.
extern const ConsoleFile console_files[];

// An empty name is the page itself. NULL if there is no such file.
const ConsoleFile *console_find(Span name);

const char *console_media_type(const ConsoleFile *file);

#endif
