#include "format/csv/labels.h"

#include "format/csv/quantity.h"

#include <ctype.h>
#include <xxhash.h>

static bool is_code(Span word) {
    bool has_digit = false;
    for (size_t i = 1; i < word.length; i++)
        has_digit |= isdigit((unsigned char)word.data[i]) != 0;
    return has_digit && isupper((unsigned char)word.data[0]);
}

void csv_labels_sample(CsvLabels *labels, Span word) {
    if (csv_is_placeholder(word))
        return;
    const uint64_t hash = XXH3_64bits(word.data, word.length) | 1;
    labels->first_hash = labels->first_hash ? labels->first_hash : hash;
    labels->is_varied |= hash != labels->first_hash;
    labels->codes += is_code(word) ? 1 : -1;
}

// Fractions are seldom labels. Whole numbers often are, above all beside codes such as A12.
bool csv_labels_prevail(const CsvLabels *labels) {
    if (labels->has_fractions)
        return labels->words >= 4 * labels->numbers;
    return labels->words * (labels->codes > 0 ? 10 : 1) > labels->numbers;
}
