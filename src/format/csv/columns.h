// A table's columns: which are wanted, and what each has held so far.
#ifndef ARRAYD_FORMAT_CSV_COLUMNS_H
#define ARRAYD_FORMAT_CSV_COLUMNS_H

#include "format/csv/labels.h"
#include "format/csv/layout.h"
#include "format/csv/quantity.h"

typedef struct {
    size_t position;     // in a row
    const char *name;    // empty if it has none
    bool is_picked;      // by the option
    bool has_quantities; // as in the sample
    bool is_plain;       // it has had a number, and a bare one may follow without any check
    bool needs_unit;
    bool is_label;    // the sample has a word in it, so nothing of it is kept
    bool is_mixed;    // a label whose numbers wait for `labels` to judge them
    bool is_row_name; // a label whatever it holds
    bool has_non_finite;
    int64_t number_row, word_row, missing_row, unit_row; // the first of each, or 0
    int64_t nan_count;
    CsvLabels labels;
    char word[32]; // the start of the first
    char unit[CSV_MAX_UNIT + 1];
} CsvColumn;

typedef struct {
    CsvColumn *items; // in the order of the result
    size_t count;
} CsvColumns;

// Those that `wanted` lists by name or by position from 0, or all if its `data` is NULL.
bool csv_columns_pick(Context *context, const CsvLayout *layout, Span wanted, CsvColumns *columns);

// Whether it is part of the result, once all rows have been read.
static inline bool csv_column_is_kept(const CsvColumn *column) {
    return !column->is_label && !column->word_row &&
           (column->number_row || column->has_non_finite || column->is_picked);
}

// Fills in the names of those kept and those skipped, and the count of NaNs.
bool csv_columns_report(Context *context, const CsvColumns *columns, const CsvLayout *layout,
                        ReadResult *result);

// Keeps the column's first word.
void csv_column_note_word(CsvColumn *column, Span text, int64_t row);

// Puts the cell's place before the error's message, and is false.
bool csv_column_blame(const CsvColumn *column, int64_t row, Error *error);

#endif
