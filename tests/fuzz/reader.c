// The reader of FORMAT. An input's first two bytes choose the options, and the rest is the body. It
// is read whole and in pieces, and both must give the same.
#include "fuzz.h"

#include "format/compression.h"
#include "format/opening.h"

#ifndef FORMAT
#define FORMAT "csv" // the build names one for each target
#endif

typedef struct {
    Context context;
    Sink sink;
    ReadResult result;
    bool ok;
} Reading;

static ReadHints choose_hints(Format format, unsigned choice, size_t length) {
    static const DType dtypes[] = {DTYPE_NONE, DTYPE_INT64,     DTYPE_FLOAT32, DTYPE_UINT8,
                                   DTYPE_BOOL, DTYPE_COMPLEX64, DTYPE_FLOAT16, DTYPE_UINT64};
    static const char *const options[][4] = {
        {NULL, "true", "false", "3"},    {NULL, ";", "space", "none"}, {NULL, "point", "comma"},
        {NULL, "b", "1,0", "\"a,b\",a"}, {NULL, "none", "hash"},       {NULL, "nan"}};
    ReadHints hints = {dtypes[choice >> 2 & 7], -1, .length = choice & 2 ? (int64_t)length : -1};
    Span *const of_table[] = {&hints.header,  &hints.delimiter, &hints.decimal,
                              &hints.columns, &hints.comment,   &hints.blank_rows};
    for (size_t i = 0; format == FORMAT_CSV && i < COUNT_OF(of_table); i++) {
        const char *text = options[i][choice >> (5 + 2 * i) & 3];
        *of_table[i] = text ? span_of(text) : (Span){0};
    }
    if (format_is_archive(format) && choice >> 5 & 1)
        hints.key = span_of("a");
    return hints;
}

// A `seed` of 0 gives one piece. Each has memory of its own, so that a read beyond it is caught.
static void read_body(Reading *reading, Format format, const ReadHints *hints, Span body,
                      uint64_t seed) {
    context_init(&reading->context);
    reading->sink = (Sink){&reading->context};
    Reader *reader = reader_open(format, &reading->sink, hints);
    reading->ok = reader != NULL;
    while (reading->ok && body.length > 0) {
        seed *= UINT64_C(6364136223846793005);
        const size_t length =
            seed ? MIN(1 + (seed >> 32) % (1U << (seed >> 61)), body.length) : body.length;
        char *piece = malloc(length);
        REQUIRE(piece);
        reading->ok = reader->feed(reader, (Span){memcpy(piece, body.data, length), length});
        free(piece);
        body = span_after(body, length);
    }
    reading->ok = reading->ok && reader->finish(reader, &reading->result);
    require_outcome(reading->ok, &reading->context);
}

static void require_same_names(const Names *a, const Names *b) {
    REQUIRE(a->count == b->count);
    for (size_t i = 0; i < a->count; i++) {
        REQUIRE(strcmp(a->items[i], b->items[i]) == 0);
        for (Span rest = span_of(a->items[i]); rest.length > 0;
             rest = span_after(rest, span_utf8_length(rest)))
            REQUIRE(span_utf8_length(rest) > 0);
    }
}

static void require_same_result(const ReadResult *a, const ReadResult *b) {
    const Array *x = &a->array, *y = &b->array;
    REQUIRE(x->dtype == y->dtype && shape_equal(&x->shape, &y->shape) &&
            a->transposed == b->transposed);
    REQUIRE(span_equal((Span){x->buffer->data, array_bytes(x)},
                       (Span){y->buffer->data, y->buffer->bytes}));
    REQUIRE(a->table.nan_count == b->table.nan_count && a->table.blank_rows == b->table.blank_rows);
    REQUIRE(a->table.footer_rows == b->table.footer_rows);
    REQUIRE(a->columns.count == 0 ||
            (int64_t)a->columns.count ==
                (x->shape.axes == 1 ? 1 : x->shape.extents[!a->transposed]));
    require_same_names(&a->columns, &b->columns);
    require_same_names(&a->table.skipped_columns, &b->table.skipped_columns);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Format format;
    REQUIRE(format_parse(span_of(FORMAT), &format, &(Error){0}));
    if (size < 2)
        return 0;
    const unsigned choice = data[0] | (unsigned)data[1] << 8;
    const Span body = {(const char *)data + 2, size - 2};
    const ReadHints hints = choose_hints(format, choice, body.length);
    const Format told = choice & 1 ? FORMAT_UNKNOWN : format;
    Reading whole, cut;
    read_body(&whole, told, &hints, body, 0);
    read_body(&cut, told, &hints, body, (size << 16 | choice) * 2 + 1);
    // Damage to compressed data may show first in that, or in what it has inflated to.
    const bool is_compressed = compression_find(body);
    REQUIRE(is_compressed ? whole.ok == cut.ok
                          : whole.context.error.kind == cut.context.error.kind);
    if (whole.ok)
        require_same_result(&whole.result, &cut.result);
    // A binary reader's message may say how many bytes too many have come so far.
    if ((told == FORMAT_JSON || told == FORMAT_CSV) && !is_compressed)
        REQUIRE(strcmp(whole.context.error.message, cut.context.error.message) == 0);
    context_finish(&cut.context);
    context_finish(&whole.context);
    return 0;
}
