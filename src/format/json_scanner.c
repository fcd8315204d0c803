#include "format/json_scanner.h"

#include <math.h>
#include <stdlib.h>

static bool is_punctuation(char c) {
    return c == ',' || c == '[' || c == ']' || c == '{' || c == '}' || c == ':';
}

static bool ends_word(char c) {
    return is_punctuation(c) || c == ' ' || c == '\n' || c == '\r' || c == '\t' || c == '"';
}

static bool flush(JsonScanner *scanner) {
    const JsonToken token = scanner->in_string ? JSON_STRING : JSON_WORD;
    const Span text = {scanner->pending, scanner->length};
    scanner->in_string = scanner->in_word = false;
    scanner->length = 0;
    return (token == JSON_WORD && scanner->offset == 3 && span_skip_mark(text).length == 0) ||
           scanner->take(scanner->argument, token,
                         scanner->offset == text.length ? span_skip_mark(text) : text);
}

bool json_scanner_feed(JsonScanner *scanner, Span bytes, Error *error) {
    for (const char *c = bytes.data; c < bytes.data + bytes.length; c++, scanner->offset++) {
        if (scanner->in_string ? *c != '"' || scanner->escaped : !ends_word(*c)) {
            if (scanner->length == JSON_MAX_TOKEN)
                return FAIL(error, ERROR_VALUE, "the JSON has a token of over %d bytes at byte %zu",
                            JSON_MAX_TOKEN, scanner->offset);
            scanner->pending[scanner->length++] = *c;
            scanner->escaped = scanner->in_string && *c == '\\' && !scanner->escaped;
            scanner->in_word = !scanner->in_string;
            continue;
        }
        const bool opens_string = *c == '"' && !scanner->in_string;
        if ((scanner->in_string || scanner->in_word) && !flush(scanner))
            return false;
        scanner->in_string = opens_string;
        if (is_punctuation(*c) && !scanner->take(scanner->argument, JSON_PUNCTUATION, (Span){c, 1}))
            return false;
    }
    return true;
}

bool json_scanner_finish(JsonScanner *scanner, Error *error) {
    if (scanner->in_string)
        return FAIL(error, ERROR_VALUE, "the JSON ends inside a string");
    return !scanner->in_word || flush(scanner);
}

static size_t skip_digits(Span text, size_t at) {
    while (at < text.length && text.data[at] >= '0' && text.data[at] <= '9')
        at++;
    return at;
}

static bool is_json_number(Span text, bool *whole) {
    const size_t first = span_starts_with(text, "-");
    size_t at = skip_digits(text, first), before = first;
    if (at == first || (at > first + 1 && text.data[first] == '0'))
        return false;
    *whole = at == text.length;
    if (at < text.length && text.data[at] == '.')
        at = skip_digits(text, before = at + 1);
    if (at > before && at < text.length && (text.data[at] | ' ') == 'e') {
        at += at + 1 < text.length && (text.data[at + 1] == '+' || text.data[at + 1] == '-');
        at = skip_digits(text, before = at + 1);
    }
    return at > before && at == text.length;
}

bool json_number_parse(Span text, bool quoted, JsonNumber *number) {
    bool whole;
    *number = (JsonNumber){NUMBER_FLOAT, 0, 0};
    if (text.length <= JSON_MAX_TOKEN && is_json_number(text, &whole)) {
        if (whole && integer_parse(text, &number->integer)) {
            number->kind = NUMBER_INTEGER;
            number->real = (double)number->integer;
            return true;
        }
        char copy[JSON_MAX_TOKEN + 1];
        *(char *)mempcpy(copy, text.data, text.length) = '\0';
        number->real = strtod(copy, NULL);
        return !quoted;
    }
    if (!quoted && (span_is(text, "true") || span_is(text, "false"))) {
        *number = (JsonNumber){NUMBER_BOOL, text.data[0] == 't', text.data[0] == 't'};
        return true;
    }
    number->real = span_is(text, "NaN") ? NAN : span_starts_with(text, "-") ? -INFINITY : INFINITY;
    return span_among(text, "NaN Infinity -Infinity");
}
