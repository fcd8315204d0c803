// Recognises the notes below a table, such as its source or a row of means. A row is one only if no
// data follows it, and if it could not as well be a row of data that is cut short or damaged.
#ifndef ARRAYD_FORMAT_CSV_FOOTER_H
#define ARRAYD_FORMAT_CSV_FOOTER_H

#include "format/csv/sample.h"

// Starts as {width, named}, as in a sample.
typedef struct {
    size_t width, named;
    bool has_data;
    bool is_labelled; // rows of data open with a word
    bool is_spaced;   // the last of them followed a blank row, so that sets nothing off
    int64_t rows;     // of notes since then
    int64_t settings; // those of them that have a number, and no word to mark them as notes
} CsvFooter;

// Takes each row in turn. True if it is a note, provided that all rows below it are.
bool csv_footer_take(CsvFooter *footer, const CsvOutline *row);

// A quick test that spares most rows their outline. True if the scanner's last row, which is not
// blank, is surely no note and has been taken.
bool csv_footer_pass(CsvFooter *footer, const CsvScanner *row, bool follows_gap);

#endif
