#include "format/csv/totals.h"

#include "format/csv/quantity.h"

// A spreadsheet sums exact values and prints rounded ones.
#define TOLERANCE 1e-3

typedef struct CsvSums {
    double whole, group;
} CsvSums;

bool csv_totals_open(Context *context, const CsvLayout *layout, CsvTotals *totals) {
    if (!layout->has_labels)
        return true;
    totals->count = layout->width;
    totals->has_quantities = layout->has_quantities;
    return (totals->sums = context_allocate(context, layout->width, sizeof(CsvSums))) != NULL;
}

// 0 for what is no number.
static double read_number(const CsvTotals *totals, const CsvCell *cell, size_t position,
                          char mark) {
    const CsvQuantity quantity = totals->has_quantities && totals->has_quantities[position]
                                     ? csv_quantity_split(cell->text)
                                     : (CsvQuantity){0};
    Numeral numeral;
    if (!csv_is_number(
            csv_value_read(quantity.unit.data ? quantity.number : cell->text, mark, &numeral)))
        return 0;
    return numeral_real(&numeral) * (quantity.is_negated ? -1 : 1);
}

static inline double number_at(const CsvTotals *totals, const CsvScanner *row, size_t position,
                               char mark) {
    const CsvCell *cell = &row->cells[position];
    if (cell->is_plain)
        return numeral_real(&cell->numeral);
    const bool is_word =
        cell->text.length == 0 ||
        (!totals->has_quantities && cell->text.data[0] >= 'A' && cell->text.data[0] <= 'z');
    return is_word ? 0 : read_number(totals, cell, position, mark);
}

static bool has_total_label(const CsvScanner *row) {
    const CsvCell *cell = row->cells;
    while (cell->text.length == 0)
        cell++;
    Span label = cell->text;
    // Every row comes here, and most labels can be told by their first byte.
    if (!memchr("TtSsGg\xE5", label.data[0], 7))
        return false;
    label.length -= label.data[label.length - 1] == ':';
    if (label.length > 6 && csv_is_among((Span){label.data, 5}, "grand"))
        label = span_after(label, 6);
    return csv_is_total(label);
}

static bool is_near(double number, double sum) {
    return number != 0 && fabs(number - sum) <= TOLERANCE * fabs(number);
}

bool csv_totals_take(CsvTotals *totals, const CsvScanner *row, char mark) {
    const size_t count = MIN(row->used, totals->count);
    bool is_total = false;
    if (count > 0 && totals->rows > 1 && has_total_label(row))
        for (size_t i = 0; i < count; i++) {
            const double number = number_at(totals, row, i, mark);
            is_total |=
                is_near(number, totals->sums[i].whole) || is_near(number, totals->sums[i].group);
        }
    for (size_t i = 0; i < (is_total ? totals->count : count); i++) {
        CsvSums *sums = &totals->sums[i];
        const double number = is_total ? 0 : number_at(totals, row, i, mark);
        *sums = (CsvSums){sums->whole + number, is_total ? 0 : sums->group + number};
    }
    totals->rows += !is_total;
    return is_total;
}
