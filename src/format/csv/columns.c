#include "format/csv/columns.h"

#include "base/suggestion.h"
#include "base/table.h"

#include <inttypes.h>
#include <stdio.h>

static CsvColumn column_at(const CsvLayout *layout, size_t position, bool is_picked) {
    const bool is_row_name = layout->has_row_names && position == 0 && !is_picked;
    return (CsvColumn){position,
                       layout->header.count ? layout->header.items[position] : "",
                       is_picked,
                       layout->has_quantities && layout->has_quantities[position],
                       .is_label = is_row_name,
                       .is_mixed = is_row_name,
                       .is_row_name = is_row_name};
}

// From each name to its place in the header, or to NULL if it is there twice.
static bool index_names(const Names *header, Table *places, Error *error) {
    for (size_t i = 0; i < header->count; i++) {
        char **name = &header->items[i];
        TableEntry *earlier = table_find(places, span_of(*name));
        if (earlier)
            table_remove(places, earlier);
        if (!table_add(places, span_of(*name), earlier ? NULL : name))
            return FAIL_HOST_MEMORY(error);
    }
    return true;
}

static bool find_position(const CsvLayout *layout, const Table *places, Span name, size_t *position,
                          Error *error) {
    const TableEntry *entry = table_find(places, name);
    Integer number;
    if (entry && !table_value(entry))
        return FAIL(error, ERROR_VALUE,
                    "several columns are named '%.*s'; pick one by its position, from 0",
                    SPAN_PRINT(name));
    if (entry || (integer_parse(name, &number) && number >= 0 && number < layout->width)) {
        *position =
            entry ? (size_t)((char **)table_value(entry) - layout->header.items) : (size_t)number;
        return true;
    }
    Suggestion nearest = {.wanted = name};
    for (size_t i = 0; i < layout->header.count; i++)
        suggestion_offer(&nearest, span_of(layout->header.items[i]));
    return FAIL(error, ERROR_KEY,
                "the table has no column '%.*s'; ?columns= takes %spositions from 0 to %zu%s",
                SPAN_PRINT(name), layout->header.count ? "names from the header, or " : "",
                layout->named - 1, nearest.text);
}

// The list is itself a row of CSV, so a name with a comma goes in quotes.
static bool pick_listed(Context *context, const CsvLayout *layout, Span wanted,
                        CsvColumns *columns) {
    Error *error = &context->error;
    CsvScanner list = {',', .rest = wanted, .is_last = true};
    Table places = {0};
    char *room = context_allocate(context, wanted.length, 1);
    if (!csv_scanner_next(&list, error) || list.rest.length > 0)
        error_set(error, ERROR_VALUE,
                  "a list of names or positions is needed, such as price,volume");
    else if (list.count > layout->width)
        error_set(error, ERROR_VALUE, "%zu are listed, but the table has %zu", list.count,
                  layout->named);
    if (room && error_failed(error))
        error_prefix(error, "columns");
    bool ok = !error_failed(error) && index_names(&layout->header, &places, error) &&
              (columns->items = context_allocate(context, list.count, sizeof(CsvColumn)));
    for (size_t position; ok && columns->count < list.count; columns->count++)
        if ((ok = find_position(layout, &places,
                                csv_cell_unescape(&list.cells[columns->count], room), &position,
                                error)))
            columns->items[columns->count] = column_at(layout, position, true);
    table_clear(&places, NULL);
    csv_scanner_close(&list);
    return ok;
}

bool csv_columns_pick(Context *context, const CsvLayout *layout, Span wanted, CsvColumns *columns) {
    *columns = (CsvColumns){0};
    if (wanted.data)
        return pick_listed(context, layout, wanted, columns);
    columns->items = context_allocate(context, layout->width, sizeof(CsvColumn));
    for (; columns->items && columns->count < layout->width; columns->count++)
        columns->items[columns->count] = column_at(layout, columns->count, false);
    return columns->items != NULL;
}

// A skipped column without a name goes by its position. What trailing separators leave is none.
bool csv_columns_report(Context *context, const CsvColumns *columns, const CsvLayout *layout,
                        ReadResult *result) {
    Span *kept = context_allocate(context, columns->count, sizeof *kept);
    Span *skipped = context_allocate(context, columns->count, sizeof *skipped);
    size_t kept_count = 0, skipped_count = 0;
    if (!kept || !skipped)
        return false;
    for (const CsvColumn *column = columns->items; column < columns->items + columns->count;
         column++) {
        if (csv_column_is_kept(column)) {
            kept[kept_count++] = span_of(column->name);
            result->table.nan_count += column->nan_count;
        } else if (column->name[0]) {
            skipped[skipped_count++] = span_of(column->name);
        } else if (column->position < layout->named || column->word_row) {
            skipped[skipped_count++] =
                context_copy(context, span_of(integer_text(column->position).text));
        }
    }
    return !context_failed(context) &&
           names_make(context, kept, layout->header.count ? kept_count : 0, &result->columns) &&
           names_make(context, skipped, skipped_count, &result->table.skipped_columns);
}

void csv_column_note_word(CsvColumn *column, Span text, int64_t row) {
    if (column->word_row)
        return;
    column->word_row = row;
    memcpy(column->word, text.data, MIN(text.length, sizeof column->word - 1));
}

bool csv_column_blame(const CsvColumn *column, int64_t row, Error *error) {
    char place[160];
    const bool named = column->name[0];
    snprintf(place, sizeof place, "row %" PRId64 ", column %zu%s%.80s%s", row, column->position + 1,
             named ? " ('" : "", column->name, named ? "')" : "");
    error_prefix(error, place);
    return false;
}
