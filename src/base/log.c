#include "base/log.h"

#include "base/span.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

// A line needs no allocation, so that a lack of memory can be logged.
enum { LINE_BYTES = 8192, LONGEST_VALUE = 2048 };

typedef struct {
    size_t length;
    char bytes[LINE_BYTES];
} Line;

static struct {
    LogLevel least;
    bool as_json;
} settings = {LOG_INFO, false};

void log_configure(LogLevel least, bool as_json) {
    settings.least = least;
    settings.as_json = as_json;
}

bool log_wants(LogLevel level) {
    return level >= settings.least;
}

static void add(Line *line, Span bytes) {
    if (bytes.length <= sizeof line->bytes - line->length) {
        memcpy(line->bytes + line->length, bytes.data, bytes.length);
        line->length += bytes.length;
    }
}

// Controls, the separators of lines and paragraphs, and the marks that turn text around.
static bool is_unsafe(unsigned point) {
    return point < ' ' || (point >= 0x7F && point < 0xA0) || (point >= 0x2028 && point <= 0x202E) ||
           (point >= 0x2066 && point <= 0x2069);
}

// With JSON's escapes.
static void add_escaped(Line *line, const char *text, bool quoted) {
    add(line, span_of(quoted ? "\"" : ""));
    const size_t most = line->length + LONGEST_VALUE;
    for (Span rest = span_of(text); rest.length > 0 && line->length < most;) {
        const size_t length = span_utf8_length(rest);
        unsigned point = length ? (unsigned char)rest.data[0] : 0xFFFD;
        point &= length > 1 ? 0x7FU >> length : ~0U;
        for (size_t i = 1; i < length; i++)
            point = point << 6 | ((unsigned char)rest.data[i] & 0x3FU);
        char escape[16] = "";
        if (point == '\n' || point == '\\' || (point == '"' && quoted))
            snprintf(escape, sizeof escape, "\\%c", point == '\n' ? 'n' : (int)point);
        else if (length == 0 || is_unsafe(point))
            snprintf(escape, sizeof escape, "\\u%04x", point);
        add(line, escape[0] ? span_of(escape) : (Span){rest.data, length});
        rest = span_after(rest, length ? length : 1);
    }
    add(line, span_of(quoted ? "\"" : ""));
}

static bool is_plain_word(const char *text) {
    return text[0] && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_-.")];
}

static void add_field(Line *line, const LogField *field) {
    add(line, span_of(settings.as_json ? ", \"" : " "));
    add(line, span_of(field->name));
    add(line, span_of(settings.as_json ? "\": " : "="));
    add_escaped(line, field->value,
                !field->is_number && (settings.as_json || !is_plain_word(field->value)));
}

void log_event(LogLevel level, const char *message, const LogField *fields, size_t count) {
    static const char *const names[] = {"debug", "info", "warning", "error"};
    if (!log_wants(level))
        return;
    const time_t now = time(NULL);
    struct tm parts;
    char stamp[32];
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
    Line line;
    line.length = (size_t)snprintf(
        line.bytes, sizeof line.bytes,
        settings.as_json ? "{\"time\": \"%s\", \"level\": \"%s\", \"message\": " : "%s %s ", stamp,
        names[level]);
    add_escaped(&line, message, settings.as_json);
    for (const LogField *field = fields; count > 0; count--, field++)
        if (field->value)
            add_field(&line, field);
    add(&line, span_of(settings.as_json ? "}\n" : "\n"));
    fwrite(line.bytes, 1, line.length, stderr);
}

void log_write(LogLevel level, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    log_event(level, message, NULL, 0);
}
