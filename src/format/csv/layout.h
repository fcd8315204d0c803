// Finds where a table's data begins, and what the rows above it are. A row is passed over only as a
// title or a header; one that could as well be data is an error.
#ifndef ARRAYD_FORMAT_CSV_LAYOUT_H
#define ARRAYD_FORMAT_CSV_LAYOUT_H

#include "format/csv/sample.h"

typedef struct {
    size_t width, named;        // as in a sample
    Names header;               // `width` names, or none
    size_t sampled;             // how many rows of data the sample has
    int64_t first_row;          // of the data
    const bool *has_quantities; // `width` flags as in a sample, or NULL
    const char *top;            // where the header begins, or else the data
    bool has_row_names;         // the first column, which the header leaves out
    bool has_title;             // rows above the header or the data were passed over
    bool has_labels;            // each sampled row of data has a word, or a column is of labels
} CsvLayout;

// The scanner has the start of the file, and is left with its delimiter, at the start of the data.
bool csv_layout_find(Context *context, CsvScanner *scanner, const CsvOptions *options,
                     CsvLayout *layout);

#endif
