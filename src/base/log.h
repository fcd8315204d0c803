// The server's log: a line for each event, on standard error, as text or as a JSON object.
//
// Whatever could end a line or steer a terminal is escaped, so that client text cannot forge one.
#ifndef ARRAYD_BASE_LOG_H
#define ARRAYD_BASE_LOG_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { LOG_DEBUG, LOG_INFO, LOG_WARNING, LOG_ERROR } LogLevel;

typedef struct {
    const char *name;
    const char *value; // NULL leaves the field out
    bool is_number;
} LogField;

// Call it before any thread starts. Until then the log is text, from LOG_INFO up.
void log_configure(LogLevel least, bool as_json);

bool log_wants(LogLevel level);

__attribute__((format(printf, 2, 3))) void log_write(LogLevel level, const char *format, ...);
void log_event(LogLevel level, const char *message, const LogField *fields, size_t count);

#endif
