#include "format/json/table.h"

#include "format/csv/scanner.h"
#include "format/csv/value.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>

enum { SPOOL_PIECE = 64 * 1024 };

struct JsonColumn {
    Span key, name;
    int64_t row;     // the last that gave it a value, from 1
    Scalar element;  // that value
    bool has_number; // in quotes or not
    bool has_bare_number;
    Span word; // the first string that is no number
    int64_t nan_count;
    Error *problem; // the first with a value, which matters only if the column is kept
};

static Error *error_of(const JsonTable *table) {
    return &table->sink->context->error;
}

static DType element_dtype(const JsonTable *table) {
    return table->hints->dtype == DTYPE_NONE ? DTYPE_FLOAT64 : table->hints->dtype;
}

static bool is_kept(const JsonColumn *column) {
    return column->has_number && !column->word.data;
}

// A key with a faulty escape is its own name.
static Span unescape(Context *context, Span key) {
    if (!memchr(key.data, '\\', key.length))
        return key;
    char quoted[JSON_MAX_TOKEN + 2] = "\"";
    *(char *)mempcpy(quoted + 1, key.data, key.length) = '"';
    json_t *string = json_loadb(quoted, key.length + 2, JSON_DECODE_ANY, NULL);
    const Span name = string ? context_copy(context, span_of(json_string_value(string))) : key;
    json_decref(string);
    return name;
}

bool json_table_add_column(JsonTable *table, Span key) {
    Context *context = table->sink->context;
    if (table->columns.count == CSV_MAX_COLUMNS)
        return FAIL(&context->error, ERROR_TOO_LARGE, "the JSON table has more than %d columns",
                    CSV_MAX_COLUMNS);
    JsonColumn *column = context_allocate(context, 1, sizeof *column);
    if (!column || !context_push(context, &table->columns, column))
        return false;
    if (!key.data)
        return true;
    if (!(column->key = context_copy(context, key)).data ||
        !(column->name = unescape(context, column->key)).data)
        return false;
    return table_find(&table->by_key, key) || table_add(&table->by_key, column->key, column) ||
           FAIL_HOST_MEMORY(&context->error);
}

static bool convert(const JsonTable *table, const Numeral *numeral, Span text, Scalar *element,
                    Error *problem) {
    const DType dtype = element_dtype(table);
    if (!dtype_is_inexact(dtype) && !isfinite(numeral_real(numeral)))
        return FAIL(
            problem, ERROR_VALUE,
            "%s has no value for one that is missing, NaN or infinite; give a float ?dtype=",
            dtype_name(dtype));
    if (numeral_is_large(numeral) && reader_keeps_integers(table->hints, dtype) &&
        numeral_is_rounded(numeral, text))
        return FAIL(problem, ERROR_VALUE,
                    "float64 cannot hold the integer %.*s exactly; send the columns of integers "
                    "apart with ?dtype=int64, or add ?dtype=float64 to round it",
                    SPAN_PRINT(text));
    return numeral_store(numeral, dtype, element, problem);
}

static bool blame(const JsonColumn *column, int64_t row, Error *error) {
    char place[200];
    snprintf(place, sizeof place, "row %" PRId64 " of the column '%.*s'", row,
             SPAN_PRINT(column->name.data ? column->name : span_of("0")));
    error_prefix(error, place);
    return false;
}

// A string is read as a cell of CSV is, since many programs write every value as one.
static bool read_value(JsonTable *table, JsonColumn *column, JsonToken token, Span text) {
    Context *context = table->sink->context;
    JsonNumber number = {{{.real = NAN}, NUMERAL_FLOAT}};
    if (token == JSON_QUOTED) {
        const CsvValue value = csv_value_read(text, '.', &number.numeral);
        if ((value == CSV_WORD || value == CSV_GROUPED) && !column->word.data &&
            !(column->word = context_copy(context, (Span){text.data, MIN(text.length, 32)})).data)
            return false;
        column->has_number |= value != CSV_MISSING;
        number.overflows = value == CSV_NUMBER && numeral_is_infinite(&number.numeral);
    } else if (!span_is(text, "null")) {
        if (!json_number_parse(text, false, &number))
            return FAIL(&context->error, ERROR_VALUE, "'%.*s' is not a value of JSON",
                        SPAN_PRINT(text));
        column->has_number = true;
        column->has_bare_number |= !isnan(numeral_real(&number.numeral));
    }
    if (column->word.data)
        return !column->has_bare_number ||
               FAIL(&context->error, ERROR_VALUE,
                    "the column has both numbers and the text '%.*s'; write null for a missing "
                    "value, or put every label in quotes",
                    SPAN_PRINT(column->word));
    column->nan_count += isnan(numeral_real(&number.numeral)) != 0;
    Error problem;
    problem.kind = ERROR_NONE;
    if (number.overflows)
        error_set(&problem, ERROR_OVERFLOW, "%.*s is out of bounds for float64", SPAN_PRINT(text));
    if (column->problem ||
        (!number.overflows && convert(table, &number.numeral, text, &column->element, &problem)))
        return true;
    blame(column, column->row, &problem);
    if ((column->problem = context_allocate(context, 1, sizeof problem)))
        *column->problem = problem;
    return column->problem != NULL;
}

static bool set_value(JsonTable *table, JsonColumn *column, int64_t row, JsonToken token,
                      Span text) {
    if (column->row == row)
        error_set(error_of(table), ERROR_VALUE, "its key is there twice");
    column->row = row;
    return (!error_failed(error_of(table)) && read_value(table, column, token, text)) ||
           blame(column, row, error_of(table));
}

static bool spool_values(JsonTable *table) {
    const Span values = text_span(&table->values);
    table->values.length = 0;
    return context_check(table->sink->context) && spool_write(&table->spool, values);
}

static bool put_value(JsonTable *table, const JsonColumn *column) {
    text_append(&table->values, &column->element, dtype_size(element_dtype(table)));
    return table->values.failed ? FAIL_HOST_MEMORY(error_of(table))
                                : table->values.length < SPOOL_PIECE || spool_values(table);
}

static bool refuse_length(const JsonTable *table) {
    return FAIL(error_of(table), ERROR_VALUE,
                "%s %" PRId64 " of the JSON table does not have %" PRId64
                " values as the table does; write null for a missing value",
                table->is_by_columns ? "column" : "row", table->groups + 1,
                table->is_by_columns ? table->rows : (int64_t)table->columns.count);
}

// Rows nearly always have their keys in one order.
static JsonColumn *find_column(JsonTable *table, Span key, size_t place) {
    JsonColumn *usual = place < table->columns.count ? table->columns.items[place] : NULL;
    if (!key.data && !usual)
        refuse_length(table);
    if (!key.data || (usual && span_equal(usual->key, key)))
        return usual;
    const TableEntry *entry = table_find(&table->by_key, key);
    if (entry)
        return table_value(entry);
    if (table->groups > 0)
        error_set(error_of(table), ERROR_VALUE,
                  "row %" PRId64 " of the JSON table has the key '%.*s', which the first row "
                  "lacks; give the first row every key, with null for a missing value",
                  table->groups + 1, SPAN_PRINT(key));
    return table->groups == 0 && json_table_add_column(table, key)
               ? table->columns.items[table->columns.count - 1]
               : NULL;
}

bool json_table_take(JsonTable *table, Span key, JsonToken token, Span text) {
    const int64_t place = table->members++;
    if (table->is_by_columns) {
        JsonColumn *column = table->columns.items[table->groups];
        return set_value(table, column, place + 1, token, text) && put_value(table, column);
    }
    JsonColumn *column = find_column(table, key, (size_t)place);
    return column && set_value(table, column, table->groups + 1, token, text);
}

bool json_table_end_group(JsonTable *table, bool has_keys) {
    if (table->is_by_columns ? table->groups > 0 && table->members != table->rows
                             : !has_keys && table->members != (int64_t)table->columns.count)
        return refuse_length(table);
    table->groups++;
    table->rows = table->is_by_columns ? table->members : table->groups;
    table->members = 0;
    for (size_t i = 0; !table->is_by_columns && i < table->columns.count; i++) {
        JsonColumn *column = table->columns.items[i];
        if ((column->row < table->rows &&
             !set_value(table, column, table->rows, JSON_WORD, span_of("null"))) ||
            !put_value(table, column))
            return false;
    }
    return true;
}

static bool fill_kept(void *argument, Span values) {
    JsonTable *table = argument;
    const size_t size = dtype_size(element_dtype(table));
    char *const start = text_reserve(&table->values, values.length), *out = start;
    if (!start)
        return FAIL_HOST_MEMORY(error_of(table));
    for (; values.length > 0; values = span_after(values, size), table->replayed++)
        if (is_kept(table->columns.items[table->is_by_columns
                                             ? table->replayed / table->rows
                                             : table->replayed % (int64_t)table->columns.count]))
            out = mempcpy(out, values.data, size);
    return filler_feed(&table->filler, (Span){start, (size_t)(out - start)}, error_of(table));
}

// Returns how many columns are kept; 0 on failure.
static size_t report_columns(const JsonTable *table, ReadResult *result) {
    Context *context = table->sink->context;
    Span *kept = context_allocate(context, table->columns.count, sizeof *kept);
    Span *skipped = context_allocate(context, table->columns.count, sizeof *skipped);
    size_t count = 0;
    for (size_t i = 0; i < table->columns.count && !context_failed(context); i++) {
        const JsonColumn *column = table->columns.items[i];
        *(is_kept(column) ? &kept[count] : &skipped[i - count]) = column->name;
        count += is_kept(column);
        result->table.nan_count += is_kept(column) ? column->nan_count : 0;
        if (is_kept(column) && column->problem)
            context->error = *column->problem;
    }
    if (count == 0)
        error_set(&context->error, ERROR_VALUE,
                  "the JSON is read as a table, but has no column of numbers; an array is a nested "
                  "list or {\"data\", \"dtype\", \"shape\"}");
    return !context_failed(context) &&
                   names_make(context, kept, kept[0].data ? count : 0, &result->columns) &&
                   names_make(context, skipped, table->columns.count - count,
                              &result->table.skipped_columns)
               ? count
               : 0;
}

bool json_table_finish(JsonTable *table, ReadResult *result) {
    *result = (ReadResult){.table.is_table = true};
    const int64_t kept = (int64_t)report_columns(table, result);
    result->transposed = table->is_by_columns && kept > 1;
    const int64_t extents[] = {kept, table->rows, kept};
    Shape shape;
    const bool ok =
        kept > 0 && spool_values(table) &&
        shape_make(&shape, kept == 1 ? 1 : 2, extents + !result->transposed, error_of(table)) &&
        filler_open(&table->filler, table->sink, element_dtype(table), &shape) &&
        spool_replay(&table->spool, fill_kept, table);
    result->array = table->filler.array;
    return ok;
}

void json_table_close(JsonTable *table) {
    filler_close(&table->filler);
    spool_close(&table->spool);
    text_free(&table->values);
    table_clear(&table->by_key, NULL);
}
