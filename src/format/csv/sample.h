// A table's first rows in outline, as they look with the delimiter that suits them best.
#ifndef ARRAYD_FORMAT_CSV_SAMPLE_H
#define ARRAYD_FORMAT_CSV_SAMPLE_H

#include "format/csv/options.h"
#include "format/csv/outline.h"
#include "format/csv/scanner.h"
#include "format/csv/value.h"

enum { CSV_SAMPLE_ROWS = 256 };

typedef struct {
    char delimiter;
    size_t width; // the number of cells that most rows have
    size_t named; // of those, how many are more than trailing separators
    // By column, whether quantities are numbers there; NULL if the sample has none.
    const bool *has_quantities;
    size_t quantity_columns; // the length of that list
    size_t count;
    CsvOutline rows[CSV_SAMPLE_ROWS];
} CsvSample;

// Of the scanner's last row. Every quantity counts as a number.
CsvOutline csv_outline_row(const CsvScanner *scanner);

// Reads ahead in the scanner's text, and sets its delimiter. Notes below the table are left out.
bool csv_sample_take(CsvSample *sample, CsvScanner *scanner, const CsvOptions *options,
                     Error *error);

// Scans the row again, which moves the scanner. The cells last until its next row; NULL on failure.
const CsvCell *csv_sample_cells(CsvScanner *scanner, const CsvOutline *row, Error *error);

// What a cell of a row means in its column, with either decimal mark.
CsvValue csv_sample_value(const CsvSample *sample, const CsvCell *cells, size_t position);

static inline bool csv_sample_has_quantities(const CsvSample *sample, size_t position) {
    return position < sample->quantity_columns && sample->has_quantities[position];
}

static inline bool csv_sample_fits(const CsvSample *sample, const CsvOutline *row) {
    return row->cells >= sample->named && row->used <= sample->width;
}

#endif
