// Turns the encodings that Windows programs save into UTF-8.
#ifndef ARRAYD_FORMAT_UNICODE_H
#define ARRAYD_FORMAT_UNICODE_H

#include "base/span.h"

#include <stdint.h>

enum { UNICODE_MAX_GROWTH = 3 }; // bytes written for each byte read

// Copies UTF-8, and converts any other text from Windows-1252. A NUL becomes U+FFFD. Returns the
// end.
char *unicode_write_text(char *out, Span text);

// Starts as {big_endian}.
typedef struct {
    bool big_endian;
    bool has_byte; // a unit is cut between two pieces
    uint8_t byte;
    uint16_t surrogate; // a leading one that waits for its partner, or 0
} Utf16Decoder;

// Converts the next piece, and returns the end. A lone surrogate becomes U+FFFD. `out` has room for
// the growth of one byte more than the piece has.
char *utf16_decode(Utf16Decoder *decoder, Span bytes, char *out);

// The code unit in the two bytes.
static inline unsigned utf16_unit(bool big_endian, uint8_t first, uint8_t second) {
    return big_endian ? (unsigned)first << 8 | second : (unsigned)second << 8 | first;
}

#endif
