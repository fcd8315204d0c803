#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

void log_write(LogLevel level, const char *format, ...) {
    static const char *const names[] = {"info", "warning", "error"};
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    for (char *c = message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7F)
            *c = ' ';

    const time_t now = time(NULL);
    struct tm parts;
    char stamp[32];
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
    fprintf(stderr, "%s %s %s\n", stamp, names[level], message);
}
