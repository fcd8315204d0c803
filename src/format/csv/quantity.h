// Cells that are more than a bare number: 5%, $1.50, 12 kg, True or (1+2j). Any of them could also
// be a label, so the other cells of the column decide whether it is read.
#ifndef ARRAYD_FORMAT_CSV_QUANTITY_H
#define ARRAYD_FORMAT_CSV_QUANTITY_H

#include "format/csv/value.h"

enum { CSV_MAX_UNIT = 15 }; // bytes

typedef enum {
    QUANTITY_NONE,
    QUANTITY_UNIT, // a percentage too
    QUANTITY_MONEY,
    QUANTITY_BOOL,
    QUANTITY_COMPLEX,
    QUANTITY_UNREADABLE, // surely a measurement, but not one number: 1.2K, <0.01, 1.5±0.2
} QuantityKind;

// The spans are texts for csv_value_read.
typedef struct {
    QuantityKind kind;
    Span number, unit, imaginary;
    bool is_negated; // the imaginary part if there is one, and otherwise the number
} CsvQuantity;

// For a cell that is a word to csv_value_read.
CsvQuantity csv_quantity_split(Span text);

// Whether the text is among the short, lower-case `words`, in any case.
bool csv_is_among(Span text, const char *words);

// Whether a cell of a heading is a unit, such as kg, m/s^2 or anything in brackets.
bool csv_is_unit(Span text);

// Whether a label is a word for a total.
bool csv_is_total(Span text);

// Whether a word is one that people and programs put where a number is missing, such as ERR or -.
bool csv_is_placeholder(Span text);

#endif
