// Rows above the data that are not a plain header: one without a name for the rows' own names, and
// one of units.
#ifndef ARRAYD_FORMAT_CSV_HEADING_H
#define ARRAYD_FORMAT_CSV_HEADING_H

#include "format/csv/sample.h"

// Whether the row names all columns but the first, and that holds the names of the rows below it,
// as R writes a table.
bool csv_heading_is_short(const CsvSample *sample, CsvScanner *scanner, const CsvOutline *row,
                          Error *error);

// Whether the row, which lies below a header, has units where `has_numbers` says that other rows
// have numbers.
bool csv_heading_is_units(const CsvSample *sample, CsvScanner *scanner, const CsvOutline *row,
                          const bool *has_numbers, Error *error);

#endif
