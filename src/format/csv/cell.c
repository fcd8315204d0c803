#include "format/csv/cell.h"

#include <inttypes.h>

typedef struct {
    CsvValue value;
    Numeral real, imaginary;
    CsvQuantity quantity; // its `number` is the text of `real`, also for a bare number
} Reading;

// No advice names a row for ?header=, since following it would drop that row if it is data.
static bool refuse_word(const CsvConverter *converter, const CsvColumn *column) {
    const CsvLayout *layout = converter->layout;
    const bool could_be_name = !layout->header.count && !csv_is_placeholder(span_of(column->word));
    const char *advice = !could_be_name ? ""
                         : column->word_row == layout->first_row
                             ? "; if this row has the names of the columns, add ?header=true"
                             : "; if a header follows notes, ?header= takes the number of its row";
    error_set(converter->error, ERROR_VALUE,
              "'%s' is not a number; mend the cell, write NA if its value is missing, or leave the "
              "column out with ?columns=%s",
              column->word, advice);
    return csv_column_blame(column, column->word_row, converter->error);
}

bool csv_cell_check_labels(const CsvConverter *converter, const CsvColumn *column) {
    return !column->is_mixed || column->is_row_name || csv_labels_prevail(&column->labels) ||
           refuse_word(converter, column);
}

static void negate(Numeral *numeral) {
    if (numeral_is_exact(numeral))
        numeral->kind = numeral->kind == NUMERAL_POSITIVE ? NUMERAL_NEGATIVE : NUMERAL_POSITIVE;
    else
        numeral->real = -numeral->real;
}

static bool read_text(CsvConverter *converter, const CsvColumn *column, Span text, int64_t row,
                      Reading *reading) {
    CsvNotation *notation = &converter->notation;
    Error *error = converter->error;
    // Among words a number is an error with either mark.
    if (text.length == 0 || column->word_row) {
        reading->value = csv_value_read_either(text, &reading->real);
        return true;
    }
    if (!csv_notation_read(notation, text, row, &reading->value, &reading->real, error))
        return false;
    const CsvQuantity quantity =
        reading->value == CSV_WORD ? csv_quantity_split(text) : (CsvQuantity){0};
    if (quantity.kind == QUANTITY_NONE || quantity.kind == QUANTITY_UNREADABLE)
        return true;
    reading->quantity = quantity;
    CsvValue imaginary = CSV_NUMBER;
    if (!csv_notation_read(notation, quantity.number, row, &reading->value, &reading->real,
                           error) ||
        (quantity.imaginary.data && !csv_notation_read(notation, quantity.imaginary, row,
                                                       &imaginary, &reading->imaginary, error)))
        return false;
    if (quantity.is_negated)
        negate(quantity.imaginary.data ? &reading->imaginary : &reading->real);
    reading->value = imaginary == CSV_WORD ? CSV_WORD : reading->value;
    return true;
}

// 5% and 0.05, or 2 kg and 300 g, cannot share a column. Accounts show the currency in some rows
// only.
static bool check_unit(CsvColumn *column, const CsvQuantity *quantity, Span text, int64_t row,
                       Error *error) {
    const Span unit = quantity->unit;
    const bool is_money = quantity->kind == QUANTITY_MONEY;
    if (unit.data && !column->unit[0] && (!column->number_row || is_money)) {
        memcpy(column->unit, unit.data, unit.length);
        column->unit_row = row;
        column->needs_unit = !is_money;
    }
    if (unit.data ? span_is(unit, column->unit) : !column->needs_unit)
        return true;
    return FAIL(error, ERROR_VALUE,
                "'%.*s' differs in its unit from row %" PRId64
                ", which has %s; give the column one unit, or leave it out with ?columns=",
                SPAN_PRINT(text), column->unit[0] ? column->unit_row : column->number_row,
                column->unit[0] ? column->unit : "none");
}

static bool store(const CsvConverter *converter, const Reading *reading, Span text, char *out) {
    Error *error = converter->error;
    if (csv_is_number(reading->value) && numeral_is_infinite(&reading->real))
        return FAIL(error, ERROR_OVERFLOW, "%.*s is out of bounds for float64", SPAN_PRINT(text));
    if (converter->keeps_integers && numeral_is_rounded(&reading->real, reading->quantity.number))
        return FAIL(
            error, ERROR_VALUE,
            "float64 cannot hold the integer %.*s exactly; %sadd ?dtype=float64 to round it",
            SPAN_PRINT(text),
            !numeral_is_exact(&reading->real) ? "leave the column out with ?columns=, or "
            : reading->real.kind == NUMERAL_POSITIVE && reading->real.magnitude > INT64_MAX
                ? "read the ?columns= of integers with ?dtype=uint64, or "
                : "read the ?columns= of integers with ?dtype=int64, or ");
    if (reading->quantity.kind != QUANTITY_COMPLEX)
        return numeral_store(&reading->real, converter->dtype, out, error);
    if (!dtype_is_complex(converter->dtype))
        return FAIL(error, ERROR_VALUE,
                    "'%.*s' is complex, but the table is read as %s; add ?dtype=complex128",
                    SPAN_PRINT(text), dtype_name(converter->dtype));
    const DType part = dtype_part(converter->dtype);
    return numeral_store(&reading->real, part, out, error) &&
           numeral_store(&reading->imaginary, part, out + dtype_size(part), error);
}

bool csv_cell_convert_any(CsvConverter *converter, CsvColumn *column, const CsvCell *cell,
                          int64_t row, char *out) {
    Error *error = converter->error;
    if (column->is_mixed) {
        csv_labels_count(&column->labels, cell->text);
        return true;
    }
    if (column->is_label && !column->is_picked &&
        csv_value_read_either(cell->text, &(Numeral){0}) == CSV_WORD)
        return true;
    Reading reading = {CSV_NUMBER, cell->numeral, .quantity.number = cell->text};
    if (!cell->is_plain && !read_text(converter, column, cell->text, row, &reading))
        return csv_column_blame(column, row, error);
    if (reading.value == CSV_WORD) {
        csv_column_note_word(column, cell->text, row);
    } else if (csv_is_number(reading.value)) {
        if (!check_unit(column, &reading.quantity, cell->text, row, error))
            return csv_column_blame(column, row, error);
        column->number_row = column->number_row ? column->number_row : row;
        column->is_plain = !column->needs_unit;
    } else {
        column->has_non_finite |= reading.value == CSV_NON_FINITE;
        column->nan_count += isnan(reading.real.real) != 0;
        column->missing_row = column->missing_row ? column->missing_row : row;
        if (!dtype_is_inexact(converter->dtype))
            reading.real = (Numeral){0};
    }
    if (column->word_row)
        return !(column->number_row || column->is_picked || column->has_quantities) ||
               refuse_word(converter, column);
    return store(converter, &reading, cell->text, out) || csv_column_blame(column, row, error);
}
