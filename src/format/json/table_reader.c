// Tables in JSON, as pandas and most services write them. The first tokens tell the form.
#include "format/json/table.h"

#include <ctype.h>
#include <xxhash.h>

enum { MAX_DEPTH = 32 };

typedef enum {
    FORM_UNKNOWN,
    FORM_RECORDS, // [{"a": 1}, {"a": 2}]
    FORM_LINES,   // {"a": 1} {"a": 2}
    FORM_SERIES,  // {"0": 1, "1": 2}
    FORM_COLUMNS, // {"a": [1, 2]} or {"a": {"0": 1, "1": 2}}
    FORM_SPLIT,   // {"columns": ["a"], "index": [0, 1], "data": [[1], [2]]}
    FORM_WRAPPED, // {"schema": ..., "data": [{"a": 1}, {"a": 2}]}
} Form;

// How many brackets are open around a value of the table.
static const int value_depths[] = {[FORM_RECORDS] = 2, [FORM_LINES] = 1, [FORM_SERIES] = 1,
                                   [FORM_COLUMNS] = 2, [FORM_SPLIT] = 3, [FORM_WRAPPED] = 3};

// Of the outermost object, in the last two forms.
typedef enum { PART_VALUES, PART_NAMES, PART_IGNORED } Part;

typedef struct {
    Reader reader;
    Error *error;
    JsonScanner scanner;
    JsonWant want;
    bool may_close; // a bracket has just opened
    int depth;
    bool is_object[MAX_DEPTH + 1]; // by depth

    Form form;
    Part part;
    bool has_data;
    bool is_numbered;              // the first key opens with a digit
    uint64_t row_keys, first_keys; // hashes, of this column and of the first
    Span key;                      // the last one
    char key_text[JSON_MAX_TOKEN];
    JsonTable table;
} TableReader;

static bool refuse(const TableReader *json, const char *problem, Span text) {
    return json_scanner_refuse(&json->scanner, problem, text, json->error);
}

static bool opens_with_digit(Span text) {
    return text.length > 0 && isdigit((unsigned char)text.data[0]);
}

// At the first value of the outermost object.
static void choose_form(TableReader *json, char mark) {
    json->is_numbered = opens_with_digit(json->key);
    json->form = !mark ? (json->is_numbered ? FORM_SERIES : FORM_LINES)
                 : span_is(json->key, "columns") && mark == '['               ? FORM_SPLIT
                 : span_is(json->key, "schema") || span_is(json->key, "data") ? FORM_WRAPPED
                                                                              : FORM_COLUMNS;
    json->table.is_by_columns = json->form == FORM_SERIES || json->form == FORM_COLUMNS;
}

// At each value of the outermost object.
static bool begin_part(TableReader *json, char mark) {
    if (json->form == FORM_SERIES && json->table.columns.count == 0)
        return json_table_add_column(&json->table, (Span){0});
    // Otherwise the extents of {"values": [1, 2], "shape": [2, 1]} would be a column.
    if (json->form == FORM_COLUMNS && mark == '[' && span_is(json->key, "shape"))
        return refuse(json, "but not \"data\" before it", json->key);
    if (json->form == FORM_COLUMNS)
        return json_table_add_column(&json->table, json->key);
    if (json->form != FORM_SPLIT && json->form != FORM_WRAPPED)
        return true;
    const bool is_data = span_is(json->key, "data");
    const bool is_names = span_is(json->key, "columns") && json->form == FORM_SPLIT;
    json->part = is_data ? PART_VALUES : is_names ? PART_NAMES : PART_IGNORED;
    if (is_data    ? json->has_data
        : is_names ? json->table.columns.count > 0
                   : !span_among(json->key, "index schema"))
        return refuse(json,
                      "where \"columns\", \"index\", \"schema\" or \"data\" must be, once each",
                      json->key);
    json->has_data |= is_data;
    return true;
}

// pandas writes {"0": {"a": 1}} both for a row 0 and for a column 0.
static bool take_row_key(TableReader *json) {
    json->row_keys = XXH3_64bits_withSeed(json->key.data, json->key.length, json->row_keys);
    return !json->is_numbered || json->table.groups > 0 || json->table.members > 0 ||
           opens_with_digit(json->key) ||
           FAIL(json->error, ERROR_VALUE,
                "the JSON's outer keys are numbers or dates, and could name rows or columns; write "
                "the table as a list of records, as pandas does with orient='records'");
}

static bool take_scalar(TableReader *json, JsonToken token, Span text) {
    if (json->part == PART_IGNORED)
        return true;
    if (json->part == PART_NAMES)
        return json_table_add_column(&json->table, text);
    if (json->depth != value_depths[json->form])
        return refuse(json,
                      "where a table has a row or a column; an array is a nested list or "
                      "{\"data\", \"dtype\", \"shape\"}",
                      text);
    const bool has_key = json->is_object[json->depth];
    return (!has_key || json->form != FORM_COLUMNS || take_row_key(json)) &&
           json_table_take(&json->table, has_key ? json->key : (Span){0}, token, text);
}

static bool open_bracket(TableReader *json, Span text) {
    const bool is_object = text.data[0] == '{';
    const int deepest = json->part == PART_IGNORED || !json->form ? MAX_DEPTH
                        : json->part == PART_NAMES                ? 2
                                                                  : value_depths[json->form];
    if (json->depth == deepest)
        return refuse(json,
                      "where a table has one value; give each its own column, or send a nested "
                      "list alone or as {\"data\": ...}",
                      text);
    json->is_object[++json->depth] = is_object;
    if (json->part == PART_VALUES && json->form >= FORM_SPLIT &&
        is_object != (json->depth == 3 && json->form == FORM_WRAPPED))
        return refuse(json, "where the rows must be lists below \"columns\", or else objects",
                      text);
    json->form = json->form || is_object ? json->form : FORM_RECORDS;
    json->want = is_object ? JSON_WANT_KEY : JSON_WANT_VALUE;
    json->may_close = true;
    return true;
}

static bool close_bracket(TableReader *json) {
    const bool ends_group = json->part == PART_VALUES && json->depth == value_depths[json->form];
    const bool has_keys = json->is_object[json->depth--];
    json->want = json->depth > 0            ? JSON_WANT_COMMA
                 : json->form == FORM_LINES ? JSON_WANT_VALUE
                                            : JSON_WANT_NOTHING;
    if (!ends_group)
        return true;
    if (json->table.groups == 0)
        json->first_keys = json->row_keys;
    if (json->row_keys != json->first_keys)
        return FAIL(
            json->error, ERROR_VALUE,
            "the column that ends at byte %zu of the JSON has other keys than the first, or "
            "another order of them; write the table as a list of records",
            json->scanner.offset);
    json->row_keys = 0;
    return json_table_end_group(&json->table, has_keys);
}

static bool take_value(TableReader *json, char mark, JsonToken token, Span text) {
    if (mark && mark != '[' && mark != '{')
        return refuse(json, "where a value must be", text);
    if (json->depth == 1 && json->is_object[1]) {
        if (!json->form)
            choose_form(json, mark);
        if (!begin_part(json, mark))
            return false;
    }
    json->want = JSON_WANT_COMMA;
    return mark ? open_bracket(json, text) : take_scalar(json, token, text);
}

static bool take(void *reader, JsonToken token, Span text) {
    TableReader *json = reader;
    const char mark = (char)(token == JSON_PUNCTUATION ? text.data[0] : 0);
    const bool in_object = json->is_object[json->depth];
    const bool may_close = json->may_close || json->want == JSON_WANT_COMMA;
    json->may_close = false;
    if (may_close && mark == (in_object ? '}' : ']'))
        return close_bracket(json);
    if (json->want == JSON_WANT_VALUE)
        return take_value(json, mark, token, text);
    if (json->want == JSON_WANT_KEY && token == JSON_QUOTED) {
        json->key = (Span){memcpy(json->key_text, text.data, text.length), text.length};
        json->want = JSON_WANT_COLON;
    } else if (json->want == JSON_WANT_COLON && mark == ':') {
        json->want = JSON_WANT_VALUE;
    } else if (json->want == JSON_WANT_COMMA && mark == ',') {
        json->want = in_object ? JSON_WANT_KEY : JSON_WANT_VALUE;
    } else {
        return refuse(json, json_describe_want(json->want), text);
    }
    return true;
}

static bool take_no_run(void *reader, Span *text) {
    (void)reader, (void)text;
    return true;
}

static bool feed(Reader *reader, Span bytes) {
    TableReader *json = (TableReader *)reader;
    return json_scanner_feed(&json->scanner, bytes, json->error);
}

static bool finish(Reader *reader, ReadResult *result) {
    TableReader *json = (TableReader *)reader;
    return json_scanner_finish(&json->scanner, json->error) &&
           (json->depth == 0 || json_scanner_refuse_end(&json->scanner, json->error)) &&
           json_table_finish(&json->table, result);
}

static void close_reader(void *reader) {
    json_table_close(&((TableReader *)reader)->table);
}

// Removes the token, and the white space before it.
static bool skip(Span *text, const char *token) {
    *text = span_trim(*text);
    const bool is_there = span_starts_with(*text, token);
    *text = span_after(*text, is_there ? strlen(token) : 0);
    return is_there;
}

bool json_table_reader_recognises(Span head) {
    Span text = span_skip_mark(head);
    if (skip(&text, "{")) {
        if (!skip(&text, "\"data\""))
            return skip(&text, "\"") && !span_among(span_split(&text, '"'), "dtype shape device");
        skip(&text, ":");
    }
    return skip(&text, "[") && skip(&text, "{");
}

Reader *json_table_reader_open(Sink *sink, const ReadHints *hints) {
    TableReader *json = context_allocate(sink->context, 1, sizeof *json);
    if (!json || !context_defer(sink->context, close_reader, json))
        return NULL;
    *json = (TableReader){{feed, finish},
                          &sink->context->error,
                          {take, take_no_run, json, .cuts_strings = true},
                          .table = {sink, hints, .values.payer = sink->context, .spool = {sink}}};
    return &json->reader;
}
