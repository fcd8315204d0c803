// Recognises the notes below a table, such as its source or a row of means. A row is one only if no
// data follows it, and if it could not as well be a row of data that is cut short or damaged.
#ifndef ARRAYD_FORMAT_CSV_FOOTER_H
#define ARRAYD_FORMAT_CSV_FOOTER_H

#include "format/csv/outline.h"
#include "format/csv/scanner.h"

// Starts as {width, named}, as in a sample.
typedef struct {
    size_t width, named;
    int64_t data_rows;
    bool is_labelled; // rows of data open with a word
    bool is_spaced;   // the last of them followed a blank row, so that sets nothing off
    int64_t rows;     // of notes since then
    int64_t settings; // those of them that have a number, and no word to mark them as notes
} CsvFooter;

// Takes each row in turn. True if it is a note, provided that all rows below it are.
bool csv_footer_take(CsvFooter *footer, const CsvOutline *row);

// Whether a label is such as "Source: survey" or "© 2024", which opens a note in any table.
bool csv_footer_is_marked(Span text);

// A quick test that spares most rows their outline. True if the scanner's last row, which follows
// no blank one, is surely no note and has been taken.
static inline bool csv_footer_pass(CsvFooter *footer, const CsvScanner *row) {
    const Span label = row->cells[0].text;
    if (footer->rows > 0 || footer->is_spaced ||
        !(row->cells[0].is_plain ||
          (row->count == footer->width && label.length > 0 &&
           ((unsigned)(label.data[0] - '0') < 10 ||
            (footer->is_labelled && footer->data_rows > 0 && !csv_footer_is_marked(label))))))
        return false;
    footer->data_rows++;
    return true;
}

#endif
