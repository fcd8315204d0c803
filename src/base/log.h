// The server's log: a line for each event, on standard error.
#ifndef ARRAYD_BASE_LOG_H
#define ARRAYD_BASE_LOG_H

typedef enum { LOG_INFO, LOG_WARNING, LOG_ERROR } LogLevel;

// Control characters in the message are replaced, so that client text cannot forge a line.
__attribute__((format(printf, 2, 3))) void log_write(LogLevel level, const char *format, ...);

#endif
