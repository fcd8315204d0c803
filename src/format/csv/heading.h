// Rows above the data that are not a plain header: one without a name for the rows' own names, and
// one of units.
#ifndef ARRAYD_FORMAT_CSV_HEADING_H
#define ARRAYD_FORMAT_CSV_HEADING_H

#include "format/csv/sample.h"

// Whether the row names all columns but the first, and that holds the names of the rows below it,
// as R writes a table. If a header `is_expected`, it takes less to show that.
bool csv_heading_is_short(const CsvSample *sample, CsvScanner *scanner, const CsvOutline *row,
                          bool is_expected, Error *error);

// Whether the row has words but for an empty corner, which is in quotes or above a column that
// counts the rows. So R and pandas write a table whose other columns are all labels.
bool csv_heading_has_corner(const CsvSample *sample, CsvScanner *scanner, const CsvOutline *row,
                            Error *error);

// Whether the row, which lies below a header, has units where `has_numbers` says that other rows
// have numbers.
bool csv_heading_is_units(const CsvSample *sample, CsvScanner *scanner, const CsvOutline *row,
                          const bool *has_numbers, Error *error);

#endif
