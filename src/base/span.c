#include "base/span.h"

static bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

Span span_trim(Span span) {
    while (span.length > 0 && is_space(span.data[0]))
        span = span_after(span, 1);
    while (span.length > 0 && is_space(span.data[span.length - 1]))
        span.length--;
    return span;
}

Span span_skip_mark(Span span) {
    return span_starts_with(span, "\xEF\xBB\xBF") ? span_after(span, 3) : span;
}

Span span_split(Span *rest, char separator) {
    size_t length = 0;
    while (length < rest->length && rest->data[length] != separator)
        length++;
    const Span first = {rest->data, length};
    *rest = span_after(*rest, length < rest->length ? length + 1 : length);
    return span_trim(first);
}

bool span_among(Span word, const char *words) {
    for (const char *at = words; word.length > 0 && (at = strchr(at, word.data[0])) && *at; at++)
        if ((at == words || at[-1] == ' ') &&
            span_equal((Span){at, (size_t)(strchrnul(at, ' ') - at)}, word))
            return true;
    return false;
}

size_t span_utf8_length(Span span) {
    const unsigned char *bytes = (const unsigned char *)span.data;
    if (bytes[0] < 0x80)
        return 1;
    const size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || length > span.length)
        return 0;
    unsigned point = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        point = point << 6 | (bytes[i] & 0x3FU);
    }
    static const unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
    const bool surrogate = point >= 0xD800 && point <= 0xDFFF;
    return point < least[length] || point > 0x10FFFF || surrogate ? 0 : length;
}
