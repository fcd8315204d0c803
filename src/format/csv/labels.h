// Tells a column of labels, some of which are numbers, from a column of numbers with faults in it.
// Labels differ from each other, whereas a fault such as "dry" or ERR repeats.
#ifndef ARRAYD_FORMAT_CSV_LABELS_H
#define ARRAYD_FORMAT_CSV_LABELS_H

#include "format/csv/value.h"

// Starts as {0}.
typedef struct {
    // Of the sample's words, leaving out those that stand for a missing number.
    uint64_t first_hash;
    bool is_varied;
    int codes; // how many more of them are codes, such as A12, than are not

    // Of the whole column.
    bool has_fractions;
    int64_t words, numbers;
} CsvLabels;

void csv_labels_sample(CsvLabels *labels, Span word);

// Counts a cell of a column whose sample is varied.
static inline void csv_labels_count(CsvLabels *labels, Span text) {
    Numeral numeral;
    const CsvValue value = csv_value_read_either(text, &numeral);
    labels->words += value == CSV_WORD;
    if (csv_is_number(value)) {
        labels->numbers++;
        labels->has_fractions |= numeral.kind == NUMERAL_FLOAT;
    }
}

// After the last row: whether the numbers are labels too.
bool csv_labels_prevail(const CsvLabels *labels);

#endif
