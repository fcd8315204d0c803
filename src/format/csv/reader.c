// CSV and TSV: gathers a sample from which the table learns its layout, and then whole rows.
#include "format/csv/table.h"

#include <inttypes.h>

enum {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    FIRST_SAMPLE_BYTES = 64, // so that short inputs reach the streaming code
    SAMPLE_LINES = 4,
#else
    FIRST_SAMPLE_BYTES = 256 * 1024,
    SAMPLE_LINES = 16, // the sample doubles until it has so many
#endif
    MAX_ROW_BYTES = 32 << 20,
    PIECE_BYTES = 64 * 1024,
};

typedef struct {
    Reader reader;
    Context *context;
    const ReadHints *hints;
    CsvOptions options;
    Text pending;  // the sample, and later the start of a row
    size_t wanted; // how long that must be before it is scanned
    CsvScanner scanner;
    CsvTable table;
} CsvReader;

static bool has_lines(Span text, size_t count) {
    for (size_t i = 1; i < text.length && count > 0; i++)
        count -= text.data[i] == '\r' || (text.data[i] == '\n' && text.data[i - 1] != '\r');
    return count == 0;
}

static bool read_sample(CsvReader *csv) {
    if (csv->hints->from_form && !has_lines(csv->scanner.rest, 1))
        return FAIL(&csv->context->error, ERROR_VALUE,
                    "the body looks like CSV but has no line end, which curl -d strips; send the "
                    "file with curl -T FILE, or end the row with a line end");
    const Span text = csv->scanner.rest;
    Error *error = &csv->context->error, binary = {0};
    const bool ok = csv_table_open(&csv->table, &csv->scanner, &csv->options, csv->hints);
    // Only titles may have control characters. Where there is no table, they are the likely cause.
    const char *top = csv->table.layout.top;
    if (!reader_check_text(text, top ? (size_t)(top - text.data) : 0, &binary) &&
        (ok || error->kind == ERROR_VALUE))
        *error = binary;
    return !error_failed(error);
}

static bool check_row_length(const CsvReader *csv, Span row) {
    return row.length <= MAX_ROW_BYTES ||
           FAIL(&csv->context->error, ERROR_TOO_LARGE,
                "row %" PRId64 " has more than %d MiB; is a quote left open?", csv->scanner.row,
                MAX_ROW_BYTES >> 20);
}

// What is left of a row is scanned again only when it has doubled, which keeps the time linear.
static bool scan(CsvReader *csv, bool is_last) {
    CsvScanner *scanner = &csv->scanner;
    Span *rest = &scanner->rest;
    *rest = text_span(&csv->pending);
    scanner->is_last = is_last;
    // DOS ends a file with this byte, so it is scanned only once more has followed it.
    const size_t held = rest->length > 0 && rest->data[rest->length - 1] == '\x1A';
    rest->length -= held;
    if (!csv->table.scanner && !read_sample(csv))
        return false;
    while (csv_scanner_next(scanner, &csv->context->error))
        if (!check_row_length(csv, scanner->text) || !csv_table_take_row(&csv->table))
            return false;
    if (context_failed(csv->context) || !check_row_length(csv, *rest))
        return false;
    memmove(csv->pending.data, rest->data, csv->pending.length = rest->length + held);
    csv->wanted = 2 * csv->pending.length + 1;
    return true;
}

static bool sample_is_short(const CsvReader *csv) {
    return csv->wanted < 2 * MAX_ROW_BYTES &&
           !has_lines(text_span(&csv->pending), SAMPLE_LINES + (size_t)csv->options.header_row);
}

// The sample is cut at an exact length, so that it is the same however the body arrives.
static bool feed(Reader *reader, Span bytes) {
    CsvReader *csv = (CsvReader *)reader;
    while (bytes.length > 0) {
        const bool is_sample = !csv->table.scanner;
        reader_gather(&csv->pending, csv->wanted + (is_sample ? 0 : PIECE_BYTES), &bytes,
                      &csv->context->error);
        if (!context_check(csv->context))
            return false;
        if (csv->pending.length < csv->wanted)
            break;
        if (is_sample && sample_is_short(csv))
            csv->wanted *= 2;
        else if (!scan(csv, false))
            return false;
    }
    return true;
}

static bool finish(Reader *reader, ReadResult *result) {
    CsvReader *csv = (CsvReader *)reader;
    return scan(csv, true) && csv_table_finish(&csv->table, result);
}

static void close_reader(void *reader) {
    CsvReader *csv = reader;
    csv_table_close(&csv->table);
    csv_scanner_close(&csv->scanner);
    text_free(&csv->pending);
}

Reader *csv_reader_open(Sink *sink, const ReadHints *hints, Format format) {
    Context *context = sink->context;
    CsvReader *csv = context_allocate(context, 1, sizeof *csv);
    CsvOptions options;
    if (!csv || !context_defer(context, close_reader, csv) ||
        !csv_options_parse(hints, format, &options, &context->error))
        return NULL;
    *csv = (CsvReader){{feed, finish},
                       context,
                       hints,
                       options,
                       .pending.payer = context,
                       .wanted = FIRST_SAMPLE_BYTES,
                       .scanner = {0, '.', options.comments != CHOICE_NO, .payer = context},
                       .table = {sink}};
    return &csv->reader;
}
