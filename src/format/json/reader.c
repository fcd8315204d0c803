// A nested list, or {"data", "dtype", "shape"}. The dtype may come last or not at all, so the
// numbers are spooled exactly as they were written and converted at the end.
#include "format/reader.h"
#include "format/json/scanner.h"

enum { BLOCK_BYTES = 4096, BLOCK_CELLS = BLOCK_BYTES / 9, MAX_DEPTH = SHAPE_MAX_AXES + 1 };

typedef union {
    struct {
        uint64_t bits[BLOCK_CELLS];
        uint8_t kinds[BLOCK_CELLS];
    };
    char bytes[BLOCK_BYTES];
} Block;

typedef enum { FIELD_NONE, FIELD_DATA, FIELD_DTYPE, FIELD_SHAPE, FIELD_IGNORED } Field;

typedef struct {
    Reader reader;
    Sink *sink;
    Error *error;
    const ReadHints *hints;
    JsonScanner scanner;
    JsonWant want;
    Field field; // being read
    bool in_object;
    unsigned seen; // a bit for each field

    int depth, axes;                               // `axes` is -1 until a number or an empty list
    int64_t counts[MAX_DEPTH], extents[MAX_DEPTH]; // an extent is -1 until its first list ends
    int64_t cells, bools;                          // `cells` leaves out those in the block
    unsigned kinds;                                // a bit for each NumeralKind
    bool has_large;                                // an integer beyond int64
    bool has_null;
    char rounded[48]; // the start of the first integer that float64 would change
    size_t place;     // in the block
    Block block;
    Spool spool;

    DType dtype;
    int given_axes;
    int64_t given_extents[SHAPE_MAX_AXES];

    Filler filler;
    DType cell_dtype; // what each cell is converted to
    int64_t converted;
} JsonReader;

static bool refuse(const JsonReader *json, const char *problem, Span text) {
    return json_scanner_refuse(&json->scanner, problem, text, json->error);
}

static bool refuse_ragged(const JsonReader *json) {
    return FAIL(
        json->error, ERROR_VALUE,
        "the nested list is ragged: at byte %zu, a list differs in length or depth from those "
        "before it",
        json->scanner.offset);
}

static void end_value(JsonReader *json) {
    if (json->depth > 0)
        json->counts[json->depth - 1]++;
    json->want = json->depth > 0 || json->in_object ? JSON_WANT_COMMA : JSON_WANT_NOTHING;
}

// Notes what the block holds, and makes -0 the integer 0, as it is in Python.
static void close_block(JsonReader *json) {
    Block *block = &json->block;
    unsigned kinds = 0;
    uint64_t large = 0;
    for (size_t i = 0; i < json->place; i++) {
        if (block->bits[i] == 0 && block->kinds[i] == NUMERAL_NEGATIVE)
            block->kinds[i] = NUMERAL_POSITIVE;
        kinds |= 1U << block->kinds[i];
        large |= block->bits[i] & -(uint64_t)(block->kinds[i] == NUMERAL_POSITIVE);
    }
    json->kinds |= kinds;
    json->has_large |= large > INT64_MAX;
    json->cells += (int64_t)json->place;
    json->place = 0;
}

static bool spool_if_full(JsonReader *json) {
    if (json->place < BLOCK_CELLS)
        return true;
    close_block(json);
    return spool_write(&json->spool, (Span){json->block.bytes, BLOCK_BYTES});
}

static inline void put_cell(Block *block, size_t place, const Numeral *numeral) {
    block->bits[place] = numeral->magnitude;
    block->kinds[place] = (uint8_t)numeral->kind;
}

static bool take_datum(JsonReader *json, JsonToken token, Span text) {
    JsonNumber number;
    const bool is_null = token == JSON_WORD && json->depth > 0 && span_is(text, "null");
    json->has_null |= is_null;
    if (!json_number_parse(is_null ? span_of("NaN") : text, token == JSON_QUOTED, &number))
        return refuse(json,
                      json_number_parse(text, false, &number)
                          ? "in quotes, where a number must be; leave out the quotes"
                          : "where a number must be; write a missing value as null",
                      text);
    if (number.overflows)
        return FAIL(json->error, ERROR_OVERFLOW, "%.*s is out of bounds for float64",
                    SPAN_PRINT(text));
    if (json->axes >= 0 && json->axes != json->depth)
        return refuse_ragged(json);
    json->axes = json->depth;
    if (!json->rounded[0] && numeral_is_rounded(&number.numeral, text))
        memcpy(json->rounded, text.data, MIN(text.length, sizeof json->rounded - 1));
    json->bools += number.is_bool;
    put_cell(&json->block, json->place++, &number.numeral);
    return spool_if_full(json);
}

// Nearly all of a large body: the numbers of an innermost list. Whatever is unusual, or may go on
// in the next piece, is left to the scanner.
static bool take_run(void *reader, Span *text) {
    JsonReader *json = reader;
    if (json->field != FIELD_DATA || json->depth == 0 || json->depth != json->axes ||
        (json->want != JSON_WANT_VALUE && json->want != JSON_WANT_VALUE_OR_END))
        return true;
    const char *at = text->data, *const end = at + text->length;
    size_t place = json->place;
    bool ends_list = false;
    for (Numeral numeral; place < BLOCK_CELLS;) {
        const char *after = json_numeral_read(at, end, &numeral);
        if (!after || end - after < 2 ||
            (numeral_is_large(&numeral) && (!json->rounded[0] || !numeral_is_exact(&numeral))))
            break;
        if (memcmp(after, ", ", 2) == 0)
            at = after + 2;
        else if (*after == ',')
            at = after + 1;
        else if ((ends_list = *after == ']'))
            at = after;
        else
            break;
        put_cell(&json->block, place++, &numeral);
        if (ends_list)
            break;
    }
    if (place > json->place)
        json->want = ends_list ? JSON_WANT_COMMA : JSON_WANT_VALUE;
    json->counts[json->depth - 1] += (int64_t)(place - json->place);
    json->place = place;
    *text = (Span){at, (size_t)(end - at)};
    return spool_if_full(json);
}

static bool take_scalar(JsonReader *json, JsonToken token, Span text) {
    if (json->field == FIELD_DATA)
        return take_datum(json, token, text);
    if (json->field == FIELD_DTYPE)
        return dtype_parse_ordered(text, &json->dtype, &(bool){0}, json->error);
    if (json->field == FIELD_IGNORED)
        return true;
    JsonNumber number;
    Integer extent;
    if (!json_number_parse(text, token == JSON_QUOTED, &number) || !integer_parse(text, &extent) ||
        extent < -1 || extent > INT64_MAX)
        return refuse(json, "where an extent must be", text);
    if (!shape_check_axes((size_t)json->given_axes + 1, json->error))
        return false;
    json->given_extents[json->given_axes++] = (int64_t)extent;
    return true;
}

static bool open_list(JsonReader *json, Span text) {
    if (json->field != FIELD_DATA && (json->field != FIELD_SHAPE || json->depth > 0))
        return refuse(json, "where no list may be", text);
    if (json->depth == MAX_DEPTH)
        return shape_check_axes(MAX_DEPTH, json->error);
    json->counts[json->depth++] = 0;
    json->want = JSON_WANT_VALUE_OR_END;
    return true;
}

static bool close_list(JsonReader *json) {
    const int axis = --json->depth;
    if (json->field == FIELD_DATA) {
        const int64_t count = json->counts[axis];
        if (json->axes < 0)
            json->axes = axis + 1;
        if (axis >= json->axes || (json->extents[axis] >= 0 && json->extents[axis] != count))
            return refuse_ragged(json);
        json->extents[axis] = count;
    }
    end_value(json);
    return true;
}

// `device` is in every reply, so that a reply can be uploaded again.
static bool take_key(JsonReader *json, JsonToken token, Span text) {
    static const char *const keys[] = {[FIELD_DATA] = "data", "dtype", "shape", "device"};
    for (Field field = FIELD_DATA; token == JSON_QUOTED && field < COUNT_OF(keys); field++)
        if (span_is(text, keys[field]) && !(json->seen >> field & 1)) {
            json->seen |= 1U << field;
            json->field = field;
            json->want = JSON_WANT_COLON;
            return true;
        }
    return refuse(json, "where \"data\", \"dtype\" or \"shape\" must be, once each", text);
}

static bool take_value(JsonReader *json, char mark, JsonToken token, Span text) {
    if (mark == '{' && json->depth == 0 && !json->in_object) {
        json->in_object = true;
        json->want = JSON_WANT_KEY;
        return true;
    }
    if (mark == '[')
        return open_list(json, text);
    if (mark)
        return refuse(json, "where a value must be", text);
    const bool ok = take_scalar(json, token, text);
    end_value(json);
    return ok;
}

static bool take(void *reader, JsonToken token, Span text) {
    JsonReader *json = reader;
    const char mark = (char)(token == JSON_PUNCTUATION ? text.data[0] : 0);
    const JsonWant want = json->want;
    if (mark == ']' && json->depth > 0 &&
        (want == JSON_WANT_COMMA || want == JSON_WANT_VALUE_OR_END))
        return close_list(json);
    if (want == JSON_WANT_VALUE || want == JSON_WANT_VALUE_OR_END)
        return take_value(json, mark, token, text);
    if (want == JSON_WANT_KEY)
        return take_key(json, token, text);
    if (want == JSON_WANT_COLON && mark == ':')
        json->want = JSON_WANT_VALUE;
    else if (want == JSON_WANT_COMMA && mark == ',')
        json->want = json->depth > 0 ? JSON_WANT_VALUE : JSON_WANT_KEY;
    else if (want == JSON_WANT_COMMA && mark == '}' && json->depth == 0)
        json->want = JSON_WANT_NOTHING;
    else
        return refuse(json, json_describe_want(want), text);
    return true;
}

static bool feed(Reader *reader, Span bytes) {
    JsonReader *json = (JsonReader *)reader;
    return json_scanner_feed(&json->scanner, bytes, json->error);
}

static bool convert_blocks(void *reader, Span blocks) {
    JsonReader *json = reader;
    const DType dtype = json->cell_dtype;
    const size_t size = dtype_size(dtype);
    for (; blocks.length > 0; blocks = span_after(blocks, BLOCK_BYTES)) {
        Block block;
        Scalar elements[BLOCK_CELLS];
        memcpy(&block, blocks.data, BLOCK_BYTES);
        const size_t count = (size_t)MIN(json->cells - json->converted, BLOCK_CELLS);
        for (size_t i = 0; i < count; i++)
            if (!numeral_store(&(Numeral){{block.bits[i]}, block.kinds[i]}, dtype,
                               (char *)elements + i * size, json->error))
                return false;
        json->converted += (int64_t)count;
        if (!filler_feed(&json->filler, (Span){(char *)elements, count * size}, json->error))
            return false;
    }
    return true;
}

static DType choose_dtype(const JsonReader *json) {
    if (json->dtype != DTYPE_NONE || json->hints->dtype != DTYPE_NONE)
        return json->dtype != DTYPE_NONE ? json->dtype : json->hints->dtype;
    if (json->kinds & (1U << NUMERAL_FLOAT | 1U << NUMERAL_HUGE) || json->cells == 0 ||
        (json->has_large && json->kinds & 1U << NUMERAL_NEGATIVE))
        return DTYPE_FLOAT64;
    return json->has_large ? DTYPE_UINT64 : json->bools < json->cells ? DTYPE_INT64 : DTYPE_BOOL;
}

// A complex number is a pair, unless the shape that was given has a place for every number.
static bool holds_pairs(const JsonReader *json, int axes, const int64_t *extents) {
    Error ignored = {0};
    Shape given;
    return json->axes > 0 && json->extents[json->axes - 1] == 2 &&
           !(axes >= 0 && shape_make(&given, axes, extents, &ignored) &&
             given.size == json->cells && json->cells > 0);
}

static bool finish(Reader *reader, ReadResult *result) {
    JsonReader *json = (JsonReader *)reader;
    if (!json_scanner_finish(&json->scanner, json->error))
        return false;
    if (json->want != JSON_WANT_NOTHING)
        return json_scanner_refuse_end(&json->scanner, json->error);
    if (json->axes < 0)
        return FAIL(json->error, ERROR_VALUE, "the JSON object has no \"data\"");
    close_block(json);
    const DType dtype = choose_dtype(json);
    if (json->has_null && !dtype_is_inexact(dtype))
        return FAIL(json->error, ERROR_VALUE,
                    "%s has no value for null, which is read as NaN; give a float dtype",
                    dtype_name(dtype));
    if (json->rounded[0] && json->dtype == DTYPE_NONE && reader_keeps_integers(json->hints, dtype))
        return FAIL(json->error, ERROR_VALUE,
                    "the numbers are read as float64, which cannot hold the integer %s exactly; "
                    "send integers of up to 64 bits apart, or give the dtype float64 to round them",
                    json->rounded);
    const bool has_shape = json->seen >> FIELD_SHAPE & 1;
    const bool pairs = dtype_is_complex(dtype) &&
                       (has_shape ? holds_pairs(json, json->given_axes, json->given_extents)
                                  : holds_pairs(json, json->hints->axes, json->hints->extents));
    json->cell_dtype = pairs ? dtype_part(dtype) : dtype;
    Shape shape;
    const bool ok = shape_make(&shape, json->axes - pairs, json->extents, json->error) &&
                    (!has_shape || shape_infer(&shape, json->given_axes, json->given_extents,
                                               shape.size, json->error)) &&
                    filler_open(&json->filler, json->sink, dtype, &shape) &&
                    spool_replay(&json->spool, convert_blocks, json) &&
                    convert_blocks(json, (Span){json->block.bytes, BLOCK_BYTES});
    *result = (ReadResult){json->filler.array, false};
    return ok;
}

static void close_reader(void *reader) {
    JsonReader *json = reader;
    filler_close(&json->filler);
    spool_close(&json->spool);
}

Reader *json_reader_open(Sink *sink, const ReadHints *hints) {
    JsonReader *json = context_allocate(sink->context, 1, sizeof *json);
    if (!json || !context_defer(sink->context, close_reader, json))
        return NULL;
    *json = (JsonReader){{feed, finish},
                         sink,
                         &sink->context->error,
                         hints,
                         {take, take_run, json},
                         .field = FIELD_DATA,
                         .axes = -1,
                         .spool = {sink},
                         .dtype = DTYPE_NONE};
    for (int axis = 0; axis < MAX_DEPTH; axis++)
        json->extents[axis] = -1;
    return &json->reader;
}
