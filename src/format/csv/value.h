// What the text of a cell means.
#ifndef ARRAYD_FORMAT_CSV_VALUE_H
#define ARRAYD_FORMAT_CSV_VALUE_H

#include "format/numeral.h"

typedef enum {
    CSV_MISSING,    // empty, or such as NA
    CSV_NON_FINITE, // NaN or an infinity, which could also be someone's name
    CSV_NUMBER,
    CSV_GROUPED, // a number with separators between its thousands
    CSV_WORD,
} CsvValue;

// `mark` is '.' or ','. The other, a space or an apostrophe may separate thousands. What is not a
// number gives NaN.
CsvValue csv_value_read(Span text, char mark, Numeral *numeral);

// With whichever decimal mark makes it a number.
CsvValue csv_value_read_either(Span text, Numeral *numeral);

// Of the hyphen, the Unicode minus sign or the en dash that opens the text, or 0.
static inline size_t csv_minus_length(Span text) {
    return span_starts_with(text, "\xE2\x88\x92") || span_starts_with(text, "\xE2\x80\x93")
               ? 3
               : span_starts_with(text, "-");
}

// Whether it has a point or a comma, without which the decimal mark does not matter.
static inline bool csv_has_mark(Span text) {
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] == '.' || text.data[i] == ',')
            return true;
    return false;
}

static inline bool csv_is_number(CsvValue value) {
    return value == CSV_NUMBER || value == CSV_GROUPED;
}

#endif
