// Cuts JSON that arrives in pieces into tokens. It is for array data, which Jansson can neither
// stream nor hold: it takes NaN, Infinity and every 64-bit integer.
#ifndef ARRAYD_FORMAT_JSON_SCANNER_H
#define ARRAYD_FORMAT_JSON_SCANNER_H

#include "format/numeral.h"

enum { JSON_MAX_TOKEN = NUMERAL_MAX_LENGTH };

typedef enum { JSON_PUNCTUATION, JSON_QUOTED, JSON_WORD } JsonToken;

// What a reader's grammar allows next.
typedef enum {
    JSON_WANT_VALUE,
    JSON_WANT_VALUE_OR_END,
    JSON_WANT_KEY,
    JSON_WANT_COLON,
    JSON_WANT_COMMA,
    JSON_WANT_NOTHING,
} JsonWant;

// Starts as {take, take_run, argument}. A string's text is without its quotes, and keeps its
// escapes.
typedef struct {
    bool (*take)(void *argument, JsonToken token, Span text);
    // Is offered the text from each number on, and removes as many whole tokens from its front as
    // it likes, which then do not go to `take`.
    bool (*take_run)(void *argument, Span *text);
    void *argument;
    bool cuts_strings; // to JSON_MAX_TOKEN bytes; otherwise a longer one is an error
    size_t offset;     // of the next byte in the whole text
    bool in_string, in_word, escaped;
    size_t length;
    char pending[JSON_MAX_TOKEN];
} JsonScanner;

bool json_scanner_feed(JsonScanner *scanner, Span bytes, Error *error);
bool json_scanner_finish(JsonScanner *scanner, Error *error);

// These set the error, and are false. `problem` completes "the JSON has TEXT at byte N, ".
bool json_scanner_refuse(const JsonScanner *scanner, const char *problem, Span text, Error *error);
bool json_scanner_refuse_end(const JsonScanner *scanner, Error *error);

// The problem with a token that is not the key or the punctuation that was wanted.
const char *json_describe_want(JsonWant want);

// Reads the number that opens the text, and returns its end. NULL if there is none.
__attribute__((always_inline)) static inline const char *
json_numeral_read(const char *text, const char *end, Numeral *numeral) {
    const char *after = numeral_read(text, end, '.', numeral);
    if (!after || numeral->has_bare_mark)
        return NULL;
    const char *first = text + (*text == '-');
    const bool padded = first + 1 < after && first[0] == '0' && (unsigned)(first[1] - '0') < 10;
    return (unsigned)(*first - '0') < 10 && !padded ? after : NULL;
}

typedef struct {
    Numeral numeral;
    bool is_bool;
    bool overflows; // it is finite, but beyond float64
} JsonNumber;

// Reads a number, true, false, NaN, Infinity or -Infinity. In quotes, only the last three and
// integers are numbers.
bool json_number_parse(Span text, bool quoted, JsonNumber *number);

#endif
