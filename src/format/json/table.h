// The columns of a table in JSON, and their values. Those wait in a spool, since only the end tells
// how many rows there are and which columns have numbers.
#ifndef ARRAYD_FORMAT_JSON_TABLE_H
#define ARRAYD_FORMAT_JSON_TABLE_H

#include "base/table.h"
#include "format/json/scanner.h"
#include "format/reader.h"

typedef struct JsonColumn JsonColumn;

// Starts as {sink, hints, .spool = {sink}}; end it with json_table_close. The values come in
// groups, which are all rows or all columns.
typedef struct {
    Sink *sink;
    const ReadHints *hints;
    bool is_by_columns;
    Pointers columns;
    Table by_key;
    int64_t groups, members; // that have ended, and of the current one
    int64_t rows;
    Text values; // on their way to the spool, or from it
    Spool spool;
    int64_t replayed; // values
    Filler filler;
} JsonTable;

// `key` still has its escapes. With a `data` of NULL, the column has no name.
bool json_table_add_column(JsonTable *table, Span key);

// Takes the next value of the group. In a row, a `key` says which column it is of, and the first
// row's keys make the columns.
bool json_table_take(JsonTable *table, Span key, JsonToken token, Span text);
bool json_table_end_group(JsonTable *table, bool has_keys);

bool json_table_finish(JsonTable *table, ReadResult *result);
void json_table_close(JsonTable *table);

#endif
