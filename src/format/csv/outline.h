// What a row holds, in counts.
#ifndef ARRAYD_FORMAT_CSV_OUTLINE_H
#define ARRAYD_FORMAT_CSV_OUTLINE_H

#include "base/span.h"

#include <stdint.h>

// A row that is neither blank nor a comment.
typedef struct {
    Span text;
    int64_t row, last_row; // its lines
    size_t cells, used;    // as the scanner counts them
    size_t filled, words, numbers, integers;
    size_t quantities; // those of its numbers that are not bare
    size_t digits;     // in its numbers
    bool opens_with_word;
    Span label;       // its first cell that is not empty
    bool follows_gap; // a blank row lies between it and the row before
} CsvOutline;

#endif
