// Makes an array of a table's rows. The first rows decide the layout, and every later one must
// agree with it. Values are spooled, since only the end tells how many rows there are and which
// columns have numbers.
#ifndef ARRAYD_FORMAT_CSV_TABLE_H
#define ARRAYD_FORMAT_CSV_TABLE_H

#include "format/csv/blanks.h"
#include "format/csv/cell.h"
#include "format/csv/footer.h"
#include "format/csv/totals.h"

// Starts as {sink}; end it with csv_table_close.
typedef struct {
    Sink *sink;
    Error *error;
    CsvScanner *scanner;  // borrowed; NULL until it is opened
    bool checks_comments; // one that could be data is an error
    bool is_complex;      // the sample has a complex number
    size_t size;          // of an element

    CsvLayout layout;
    CsvColumns columns;
    CsvConverter converter;
    CsvBlanks blanks;
    CsvTotals totals;
    int64_t rows;

    CsvFooter footer;
    bool follows_gap;
    Text notes;          // the lines from the first that may begin a footer
    int64_t notes_above; // how many lines lie above them

    Text values; // on their way to the spool, or from it
    Spool spool;
    size_t replayed; // the column that the spool's next value is of
    Filler filler;
} CsvTable;

// The scanner has the first rows of the file, and is left at the start of the data.
bool csv_table_open(CsvTable *table, CsvScanner *scanner, const CsvOptions *options,
                    const ReadHints *hints);

// Takes the scanner's last row.
bool csv_table_take_row(CsvTable *table);

bool csv_table_finish(CsvTable *table, ReadResult *result);
void csv_table_close(CsvTable *table);

#endif
