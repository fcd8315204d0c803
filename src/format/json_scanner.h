// Cuts JSON that arrives in pieces into tokens. It is for array data, which Jansson can neither
// stream nor hold: it takes NaN, Infinity and every 64-bit integer.
#ifndef ARRAYD_FORMAT_JSON_SCANNER_H
#define ARRAYD_FORMAT_JSON_SCANNER_H

#include "base/error.h"
#include "base/numbers.h"

enum { JSON_MAX_TOKEN = 1100 }; // the longest exact decimal of a float64 fits

typedef enum { JSON_PUNCTUATION, JSON_STRING, JSON_WORD } JsonToken;

// Starts as {take, argument}. A string's text is without its quotes, and keeps its escapes.
typedef struct {
    bool (*take)(void *argument, JsonToken token, Span text);
    void *argument;
    size_t offset; // of the next byte in the whole text
    bool in_string, in_word, escaped;
    size_t length;
    char pending[JSON_MAX_TOKEN];
} JsonScanner;

bool json_scanner_feed(JsonScanner *scanner, Span bytes, Error *error);
bool json_scanner_finish(JsonScanner *scanner, Error *error);

typedef struct {
    enum { NUMBER_BOOL, NUMBER_INTEGER, NUMBER_FLOAT } kind;
    Integer integer;
    double real; // also of an integer
} JsonNumber;

// Reads a number, true, false, NaN, Infinity or -Infinity. In quotes, only the last three and
// integers are numbers.
bool json_number_parse(Span text, bool quoted, JsonNumber *number);

#endif
