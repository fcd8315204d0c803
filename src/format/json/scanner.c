#include "format/json/scanner.h"

static bool is_punctuation(char c) {
    return c == ',' || c == '[' || c == ']' || c == '{' || c == '}' || c == ':';
}

static bool ends_word(char c) {
    return is_punctuation(c) || c == ' ' || c == '\n' || c == '\r' || c == '\t' || c == '"';
}

static bool flush(JsonScanner *scanner) {
    const JsonToken token = scanner->in_string ? JSON_QUOTED : JSON_WORD;
    const Span text = {scanner->pending, scanner->length};
    scanner->in_string = scanner->in_word = false;
    scanner->length = 0;
    return (token == JSON_WORD && scanner->offset == 3 && span_skip_mark(text).length == 0) ||
           scanner->take(scanner->argument, token,
                         scanner->offset == text.length ? span_skip_mark(text) : text);
}

bool json_scanner_feed(JsonScanner *scanner, Span bytes, Error *error) {
    const char *const end = bytes.data + bytes.length;
    for (const char *c = bytes.data; c < end; c++, scanner->offset++) {
        if (!scanner->in_string && !scanner->in_word && (*c == '-' || (*c >= '0' && *c <= '9'))) {
            Span rest = {c, (size_t)(end - c)};
            if (!scanner->take_run(scanner->argument, &rest))
                return false;
            scanner->offset += (size_t)(rest.data - c);
            if ((c = rest.data) == end)
                break;
        }
        if (scanner->in_string ? *c != '"' || scanner->escaped : !ends_word(*c)) {
            if (scanner->length < JSON_MAX_TOKEN)
                scanner->pending[scanner->length++] = *c;
            else if (!scanner->in_string || !scanner->cuts_strings)
                return FAIL(error, ERROR_VALUE, "the JSON has a token of over %d bytes at byte %zu",
                            JSON_MAX_TOKEN, scanner->offset);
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

bool json_scanner_refuse(const JsonScanner *scanner, const char *problem, Span text, Error *error) {
    return FAIL(error, ERROR_VALUE, "the JSON has '%.*s' at byte %zu, %s", SPAN_PRINT(text),
                scanner->offset, problem);
}

bool json_scanner_refuse_end(const JsonScanner *scanner, Error *error) {
    return FAIL(error, ERROR_VALUE, "the JSON ends too soon, after %zu bytes", scanner->offset);
}

const char *json_describe_want(JsonWant want) {
    return want == JSON_WANT_NOTHING ? "after its end"
           : want == JSON_WANT_KEY   ? "where a key in quotes must be"
           : want == JSON_WANT_COLON ? "where ':' must be"
                                     : "where ',' or a closing bracket must be";
}

bool json_number_parse(Span text, bool quoted, JsonNumber *number) {
    Numeral *numeral = &number->numeral;
    const char *const end = text.data + text.length;
    *number = (JsonNumber){0};
    if (text.length > 0 && json_numeral_read(text.data, end, numeral) == end) {
        number->overflows = numeral_is_infinite(numeral);
        return !quoted || numeral->kind != NUMERAL_FLOAT;
    }
    number->is_bool = !quoted && span_among(text, "true false");
    if (number->is_bool) {
        *numeral = (Numeral){{.magnitude = span_is(text, "true")}, NUMERAL_POSITIVE};
        return true;
    }
    const double real = span_is(text, "NaN")          ? NAN
                        : span_starts_with(text, "-") ? -INFINITY
                                                      : INFINITY;
    *numeral = (Numeral){{.real = real}, NUMERAL_FLOAT};
    return span_among(text, "NaN Infinity -Infinity");
}
