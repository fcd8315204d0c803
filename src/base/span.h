// A borrowed run of bytes that need not end in a NUL.
#ifndef ARRAYD_BASE_SPAN_H
#define ARRAYD_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct {
    const char *data;
    size_t length;
} Span;

// The arguments for "%.*s" in a message, cut to a length that a message can hold.
#define SPAN_PRINT(span) (int)((span).length < 140 ? (span).length : 140), (span).data

static inline Span span_of(const char *text) {
    return (Span){text, strlen(text)};
}

static inline bool span_equal(Span a, Span b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool span_is(Span span, const char *text) {
    // Most differ at once, before the text has been measured.
    return (span.length == 0 || span.data[0] == text[0]) && span_equal(span, span_of(text));
}

static inline bool span_starts_with(Span span, const char *prefix) {
    const size_t length = strlen(prefix);
    return span.length >= length && memcmp(span.data, prefix, length) == 0;
}

static inline Span span_after(Span span, size_t count) {
    return (Span){span.data + count, span.length - count};
}

// Without white space at either end.
Span span_trim(Span span);

// Without a leading UTF-8 byte-order mark.
Span span_skip_mark(Span span);

// Returns the trimmed text before the first separator and leaves in `rest` what follows it.
Span span_split(Span *rest, char separator);

// Whether `word` is one of the space-separated `words`.
bool span_among(Span word, const char *words);

// The length of the UTF-8 character that opens a non-empty span, or 0 if it is malformed.
size_t span_utf8_length(Span span);

#endif
