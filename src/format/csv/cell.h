// Converts a cell to an element, and keeps its column's record of what it has held.
#ifndef ARRAYD_FORMAT_CSV_CELL_H
#define ARRAYD_FORMAT_CSV_CELL_H

#include "format/csv/columns.h"
#include "format/csv/notation.h"

typedef struct {
    Error *error;
    const CsvLayout *layout;
    DType dtype;
    bool keeps_integers; // it is an error to round one
    CsvNotation notation;
} CsvConverter;

// csv_cell_convert without its short cut.
bool csv_cell_convert_any(CsvConverter *converter, CsvColumn *column, const CsvCell *cell,
                          int64_t row, char *out);

// After the last row. It is an error if a column of labels has numbers that could be values.
bool csv_cell_check_labels(const CsvConverter *converter, const CsvColumn *column);

// Writes nothing for a word. A missing value that the dtype lacks is 0, since the column may yet
// turn out to be left out.
static inline bool csv_cell_convert(CsvConverter *converter, CsvColumn *column, const CsvCell *cell,
                                    int64_t row, char *out) {
    if (!cell->is_plain || !column->is_plain || numeral_is_large(&cell->numeral))
        return csv_cell_convert_any(converter, column, cell, row, out);
    return numeral_store(&cell->numeral, converter->dtype, out, converter->error) ||
           csv_column_blame(column, row, converter->error);
}

#endif
