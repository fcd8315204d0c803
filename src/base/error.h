// The one error convention: a function returns false (or NULL) and fills a caller-owned Error.
// The first error set wins, so a chain of calls may be checked once at its end.
#ifndef ARRAYD_BASE_ERROR_H
#define ARRAYD_BASE_ERROR_H

#include <stdbool.h>
#include <stdint.h>

// name, the API's code, HTTP status, the exception that Python or NumPy would raise. Kinds of one
// code stand together.
#define ERROR_KINDS(X)                                                                             \
    X(VALUE, "invalid_argument", 400, "ValueError")                                                \
    X(TYPE, "invalid_argument", 400, "TypeError")                                                  \
    X(INDEX, "invalid_argument", 400, "IndexError")                                                \
    X(KEY, "invalid_argument", 400, "KeyError")                                                    \
    X(AXIS, "invalid_argument", 400, "AxisError")                                                  \
    X(LINALG, "invalid_argument", 400, "LinAlgError")                                              \
    X(OVERFLOW, "invalid_argument", 400, "OverflowError")                                          \
    X(ZERO_DIVISION, "invalid_argument", 400, "ZeroDivisionError")                                 \
    X(SYNTAX, "invalid_argument", 400, "SyntaxError")                                              \
    X(ATTRIBUTE, "invalid_argument", 400, "AttributeError")                                        \
    X(ASSERTION, "invalid_argument", 400, "AssertionError")                                        \
    X(STOP_ITERATION, "invalid_argument", 400, "StopIteration")                                    \
    X(IMPORT, "invalid_argument", 400, "ImportError")                                              \
    X(NO_MODULE, "invalid_argument", 400, "ModuleNotFoundError")                                   \
    X(NOT_IMPLEMENTED, "invalid_argument", 400, "NotImplementedError")                             \
    X(RAISED, "invalid_argument", 400, "RuntimeError")                                             \
    X(METHOD, "invalid_argument", 405, "ValueError")                                               \
    X(UNAUTHENTICATED, "unauthenticated", 401, "PermissionError")                                  \
    X(FORBIDDEN, "permission_denied", 403, "PermissionError")                                      \
    X(NAME, "not_found", 404, "NameError")                                                         \
    X(UNBOUND, "not_found", 404, "UnboundLocalError")                                              \
    X(MEMBER, "not_found", 404, "AttributeError")                                                  \
    X(MISSING, "not_found", 404, "KeyError")                                                       \
    X(CONFLICT, "conflict", 409, "RuntimeError")                                                   \
    X(TOO_LARGE, "too_large", 413, "ValueError")                                                   \
    X(RECURSION, "too_large", 413, "RecursionError")                                               \
    X(BUSY, "busy", 429, "RuntimeError")                                                           \
    X(CANCELLED, "cancelled", 499, "CancelledError")                                               \
    X(INTERNAL, "internal", 500, "RuntimeError")                                                   \
    X(UNAVAILABLE, "unavailable", 503, "RuntimeError")                                             \
    X(DEADLINE, "deadline_exceeded", 504, "TimeoutError")                                          \
    X(DISK_FULL, "out_of_memory", 507, "OSError")                                                  \
    X(MEMORY, "out_of_memory", 507, "MemoryError")

#define ERROR_ENUMERATOR(name, code, status, type) ERROR_##name,
typedef enum { ERROR_NONE, ERROR_KINDS(ERROR_ENUMERATOR) ERROR_KIND_COUNT } ErrorKind;

typedef struct {
    ErrorKind kind;
    int line, column;  // from 1; 0 where the error has no place in a program
    char message[768]; // always valid UTF-8
    int64_t time;      // when error_set made it, by clock_now
} Error;

typedef struct {
    const char *code;
    unsigned http_status;
    const char *type;
} ErrorInfo;

const ErrorInfo *error_info(ErrorKind kind);

__attribute__((format(printf, 3, 4))) void error_set(Error *error, ErrorKind kind,
                                                     const char *format, ...);

// Puts "subject: " before the message.
void error_prefix(Error *error, const char *subject);

// Takes over another's error, unless this one is set. It is false.
bool error_adopt(Error *error, const Error *other);

// Gives the error a place unless it has one.
void error_locate(Error *error, int line, int column);

static inline bool error_failed(const Error *error) {
    return error->kind != ERROR_NONE;
}

// Whether a program's `except` can catch it. Limits, deadlines, faults of a device and what the
// language does not support cannot be caught.
static inline bool error_is_catchable(ErrorKind kind) {
    return (kind >= ERROR_VALUE && kind <= ERROR_RAISED && kind != ERROR_SYNTAX) ||
           (kind >= ERROR_NAME && kind <= ERROR_MEMBER);
}

// Sets the error and is false: `return FAIL(error, ERROR_VALUE, "...")`.
#define FAIL(error, ...) (error_set((error), __VA_ARGS__), false)
#define FAIL_HOST_MEMORY(error) FAIL(error, ERROR_MEMORY, "the server is out of host memory")

#endif
