#include "base/error.h"

#include "base/clock.h"
#include "base/span.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const ErrorInfo *error_info(ErrorKind kind) {
#define ERROR_ROW(name, code, status, type) [ERROR_##name] = {code, status, type},
    static const ErrorInfo rows[] = {[ERROR_NONE] = {"internal", 500, "RuntimeError"},
                                     ERROR_KINDS(ERROR_ROW)};
    return &rows[kind];
}

// Messages quote client text and may be cut short, either of which can break an encoding.
static void replace_invalid_utf8(char *message) {
    for (size_t left = strlen(message); left > 0;) {
        size_t length = span_utf8_length((Span){message, left});
        if (length == 0) {
            *message = '?';
            length = 1;
        }
        message += length;
        left -= length;
    }
}

void error_set(Error *error, ErrorKind kind, const char *format, ...) {
    if (error_failed(error))
        return;
    error->kind = kind;
    error->time = clock_now();
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    replace_invalid_utf8(error->message);
}

void error_prefix(Error *error, const char *subject) {
    const Error inner = *error;
    error->kind = ERROR_NONE;
    error_set(error, inner.kind, "%.160s: %s", subject, inner.message);
    error->time = inner.time;
}

bool error_adopt(Error *error, const Error *other) {
    if (!error_failed(error))
        *error = *other;
    return false;
}

void error_locate(Error *error, int line, int column) {
    if (error->line == 0) {
        error->line = line;
        error->column = column;
    }
}
