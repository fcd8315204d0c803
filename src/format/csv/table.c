#include "format/csv/table.h"

#include <inttypes.h>

enum { SPOOL_PIECE = 64 * 1024, MAX_FOOTER_BYTES = 256 * 1024 };

static bool fits(const CsvLayout *layout, const CsvScanner *row) {
    return row->count >= layout->named && row->used <= layout->width;
}

static const CsvCell *cell_of(const CsvScanner *row, const CsvColumn *column) {
    static const CsvCell empty = {{"", 0}};
    return column->position < row->count ? &row->cells[column->position] : &empty;
}

// Lets the scanner read numbers as it goes. A comma that divides cells is no decimal mark there.
static void share_mark(CsvTable *table) {
    const char mark = table->converter.notation.mark;
    table->scanner->mark = (char)(mark == table->scanner->delimiter ? 0 : mark);
}

static bool spool_values(CsvTable *table) {
    const Span values = text_span(&table->values);
    table->values.length = 0;
    return spool_write(&table->spool, values);
}

static bool refuse_length(const CsvTable *table) {
    const CsvScanner *row = table->scanner;
    const size_t named = table->layout.named, count = row->count < named ? row->count : row->used;
    return FAIL(table->error, ERROR_VALUE,
                "row %" PRId64 ", column %zu: the row has %zu cell%s, but the table has %zu "
                "column%s; mend '%.*s', put '# ' before it if it is a note, or check ?delimiter=, "
                "?decimal= and ?header=",
                row->row, MIN(count, named) + 1, count, count == 1 ? "" : "s", named,
                named == 1 ? "" : "s", SPAN_PRINT(span_trim(row->text)));
}

static bool take_data(CsvTable *table) {
    const CsvScanner *row = table->scanner;
    if (!fits(&table->layout, row))
        return refuse_length(table);
    if (!csv_blanks_close_gap(&table->blanks, table->error))
        return false;
    if (table->totals.count > 0 &&
        csv_totals_take(&table->totals, row, table->converter.notation.mark == ',' ? ',' : '.'))
        return true;
    char *const start = text_reserve(&table->values, table->columns.count * table->size),
                *out = start;
    if (!start)
        return FAIL_HOST_MEMORY(table->error);
    CsvColumn *const end = table->columns.items + table->columns.count;
    for (CsvColumn *column = table->columns.items; column < end; column++) {
        if (!csv_cell_convert(&table->converter, column, cell_of(row, column), row->row, out))
            return false;
        out += column->is_label ? 0 : table->size;
    }
    text_advance(&table->values, (size_t)(out - start));
    table->rows++;
    share_mark(table);
    return table->values.length < SPOOL_PIECE || spool_values(table);
}

// What a spreadsheet shows for a number that is too wide for its cell.
static bool is_overflow(Span text) {
    return text.length > 1 && text.data[0] == '#' &&
           memcmp(text.data, text.data + 1, text.length - 1) == 0;
}

// A row such as #ff0000,1,2 looks like a comment. One with a space or a number after the # is.
static bool check_comment(CsvTable *table) {
    const Span text = span_after(span_trim(table->scanner->text), 1);
    if (!table->checks_comments || text.length == 0 || text.data[0] == ' ' || text.data[0] == '\t')
        return true;
    CsvScanner row = {table->scanner->delimiter, .payer = table->scanner->payer, .rest = text,
                      .is_last = true};
    Error problem = {0};
    bool has_number = false;
    const bool could_be_data = csv_scanner_next(&row, &problem) && fits(&table->layout, &row);
    for (size_t i = 1; could_be_data && i < row.used; i++)
        has_number |= csv_is_number(csv_value_read_either(row.cells[i].text, &(Numeral){0}));
    has_number |= could_be_data && table->rows > 0 && is_overflow(row.cells[0].text);
    const CsvColumn *first = table->columns.items;
    const bool is_disabled = has_number && first->position == 0 && !first->is_label &&
                             csv_value_read_either(row.cells[0].text, &(Numeral){0}) != CSV_WORD;
    csv_scanner_close(&row);
    if (problem.kind == ERROR_MEMORY)
        return FAIL_HOST_MEMORY(table->error);
    return !has_number || is_disabled ||
           FAIL(table->error, ERROR_VALUE,
                "row %" PRId64 ", column 1: '#%.*s' could be a comment or data; say which with "
                "?comment=hash or ?comment=none",
                table->scanner->row, SPAN_PRINT(text));
}

// In a single column, "" is how a missing value differs from a blank row.
static bool take_row(CsvTable *table) {
    const CsvScanner *row = table->scanner;
    if (row->count == 0)
        return check_comment(table);
    if (row->used > 0 || (table->layout.width == 1 && row->cells[0].is_quoted))
        return take_data(table);
    return !csv_blanks_take(&table->blanks, row) || take_data(table);
}

// What seemed a footer is none, so its rows are taken as any others are.
static bool take_notes(CsvTable *table) {
    CsvScanner *const scanner = table->scanner;
    CsvScanner notes = {
        scanner->delimiter,       scanner->mark,   scanner->comments, scanner->payer,
        text_span(&table->notes), .is_last = true, table->notes_above};
    table->scanner = &notes;
    while (csv_scanner_next(&notes, table->error) && take_row(table)) {
    }
    table->scanner = scanner;
    table->notes.length = 0;
    table->footer.rows = 0;
    csv_scanner_close(&notes);
    return !error_failed(table->error);
}

static bool hold_note(CsvTable *table) {
    if (table->notes.length == 0)
        table->notes_above = table->scanner->row - 1;
    text_append(&table->notes, table->scanner->text.data, table->scanner->text.length);
    return table->notes.failed ? FAIL_HOST_MEMORY(table->error)
                               : table->notes.length <= MAX_FOOTER_BYTES || take_notes(table);
}

// Not in line, so that the usual row does not pay for its frame.
__attribute__((noinline)) static bool take_row_or_note(CsvTable *table) {
    const CsvScanner *row = table->scanner;
    const bool follows_gap = table->follows_gap;
    table->follows_gap = row->used == 0 && (follows_gap || row->count > 0);
    if (row->used == 0)
        return table->notes.length > 0 ? hold_note(table) : take_row(table);
    CsvOutline outline = csv_outline_row(row);
    outline.follows_gap = follows_gap;
    if (csv_footer_take(&table->footer, &outline))
        return hold_note(table);
    return (table->notes.length == 0 || take_notes(table)) && take_data(table);
}

bool csv_table_take_row(CsvTable *table) {
    const CsvScanner *row = table->scanner;
    return row->used > 0 && !table->follows_gap && csv_footer_pass(&table->footer, row)
               ? take_data(table)
               : take_row_or_note(table);
}

// Such as the last cell of x = [1, 2, 3], whose first and last numbers would pass for labels.
static bool closes_list(Span text) {
    size_t length = 0;
    while (length < text.length && text.data[length] != ']' && text.data[length] != ')')
        length++;
    return length < text.length &&
           csv_value_read_either((Span){text.data, length}, &(Numeral){0}) == CSV_NUMBER;
}

static void find_label(CsvTable *table, CsvColumn *column, Span text) {
    if (column->has_quantities || csv_value_read_either(text, &(Numeral){0}) != CSV_WORD)
        return;
    csv_column_note_word(column, text, table->scanner->row);
    column->is_label = true;
    csv_labels_sample(&column->labels, text);
    column->is_mixed |= column->labels.is_varied && !column->is_picked;
    table->layout.has_labels |= column->is_mixed;
    table->footer.is_labelled |= column->position == 0;
    if (column->position > 0 && closes_list(text) && !error_failed(table->error)) {
        error_set(table->error, ERROR_VALUE,
                  "'%.*s' looks like the end of a list; send the list alone, as JSON, or leave the "
                  "column out with ?columns=",
                  SPAN_PRINT(text));
        csv_column_blame(column, table->scanner->row, table->error);
    }
}

// Learns the decimal mark, and whether the table is complex.
static void find_notation(CsvTable *table, CsvColumn *column, Span text) {
    const CsvQuantity quantity =
        column->has_quantities ? csv_quantity_split(text) : (CsvQuantity){0};
    table->is_complex |= quantity.kind == QUANTITY_COMPLEX;
    if (!column->is_label)
        csv_notation_learn(&table->converter.notation,
                           quantity.number.data ? quantity.number : text, table->scanner->row);
}

// Visits the wanted cells of the sample, and leaves the scanner where it was.
static void visit_sample(CsvTable *table, void (*visit)(CsvTable *, CsvColumn *, Span)) {
    CsvScanner *row = table->scanner;
    const Span rest = row->rest;
    const int64_t lines = row->lines;
    for (size_t count = 0; count < table->layout.sampled && csv_scanner_next(row, table->error);
         count += row->used > 0)
        for (size_t i = 0; fits(&table->layout, row) && i < table->columns.count; i++)
            visit(table, &table->columns.items[i], cell_of(row, &table->columns.items[i])->text);
    row->rest = rest;
    row->lines = lines;
}

bool csv_table_open(CsvTable *table, CsvScanner *scanner, const CsvOptions *options,
                    const ReadHints *hints) {
    Context *context = table->sink->context;
    *table = (CsvTable){table->sink,
                        &context->error,
                        scanner,
                        options->comments == CHOICE_OPEN,
                        .blanks = {&table->layout, options->blanks_are_values},
                        .notes.payer = context,
                        .values.payer = context,
                        .spool = {table->sink}};
    if (!csv_layout_find(context, scanner, options, &table->layout) ||
        !csv_columns_pick(context, &table->layout, hints->columns, &table->columns))
        return false;
    table->footer = (CsvFooter){table->layout.width, table->layout.named,
                                .is_labelled = table->layout.has_row_names};
    CsvConverter *converter = &table->converter;
    *converter = (CsvConverter){table->error, &table->layout,
                                .notation = {scanner->delimiter, options->mark}};
    visit_sample(table, find_label);
    visit_sample(table, find_notation);
    converter->dtype = hints->dtype != DTYPE_NONE ? hints->dtype
                       : table->is_complex        ? DTYPE_COMPLEX128
                                                  : DTYPE_FLOAT64;
    converter->keeps_integers = reader_keeps_integers(hints, converter->dtype);
    table->size = dtype_size(converter->dtype);
    share_mark(table);
    return !context_failed(context) && csv_totals_open(context, &table->layout, &table->totals);
}

static bool fill_all(void *argument, Span values) {
    CsvTable *table = argument;
    return filler_feed(&table->filler, values, table->error);
}

static bool fill_kept(void *argument, Span values) {
    CsvTable *table = argument;
    char *const start = text_reserve(&table->values, values.length), *out = start;
    if (!start)
        return FAIL_HOST_MEMORY(table->error);
    while (values.length > 0) {
        const CsvColumn *column = &table->columns.items[table->replayed];
        table->replayed = table->replayed + 1 < table->columns.count ? table->replayed + 1 : 0;
        if (csv_column_is_kept(column))
            out = mempcpy(out, values.data, table->size);
        values = span_after(values, column->is_label ? 0 : table->size);
    }
    return fill_all(table, (Span){start, (size_t)(out - start)});
}

static bool count_kept(const CsvTable *table, int64_t *count) {
    for (const CsvColumn *column = table->columns.items;
         column < table->columns.items + table->columns.count; column++) {
        if (!csv_cell_check_labels(&table->converter, column))
            return false;
        if (!csv_column_is_kept(column))
            continue;
        if (column->missing_row && !dtype_is_inexact(table->converter.dtype)) {
            error_set(
                table->error, ERROR_VALUE,
                "%s has no value for a cell that is empty, NaN or infinite; give a float ?dtype=",
                dtype_name(table->converter.dtype));
            return csv_column_blame(column, column->missing_row, table->error);
        }
        ++*count;
    }
    return (*count > 0 && table->rows > 0) ||
           FAIL(table->error, ERROR_VALUE,
                "the table has no column of numbers; check ?delimiter=, ?decimal= and ?header=");
}

bool csv_table_finish(CsvTable *table, ReadResult *result) {
    int64_t kept = 0;
    Shape shape;
    if (!csv_blanks_finish(&table->blanks, table->error) || !count_kept(table, &kept) ||
        !spool_values(table) ||
        !shape_make(&shape, kept == 1 ? 1 : 2, (int64_t[]){table->rows, kept}, table->error) ||
        !filler_open(&table->filler, table->sink, table->converter.dtype, &shape))
        return false;
    *result = (ReadResult){table->filler.array, .table = {true, .blank_rows = table->blanks.skipped,
                                                          table->footer.rows}};
    const bool keeps_all = table->spool.bytes == array_bytes(&result->array);
    return spool_replay(&table->spool, keeps_all ? fill_all : fill_kept, table) &&
           csv_columns_report(table->sink->context, &table->columns, &table->layout, result);
}

void csv_table_close(CsvTable *table) {
    filler_close(&table->filler);
    spool_close(&table->spool);
    text_free(&table->values);
    text_free(&table->notes);
}
