#include "format/opening.h"

#include "format/compression.h"
#include "format/json/scanner.h"
#include "format/npy/zip.h"
#include "format/utf16.h"

#include <ctype.h>

static bool check_options(Format format, const ReadHints *hints, Error *error) {
    const struct {
        const char *name;
        Span value;
        bool of_table;
    } options[] = {{"key", hints->key, false},
                   {"columns", hints->columns, true},
                   {"header", hints->header, true},
                   {"delimiter", hints->delimiter, true},
                   {"decimal", hints->decimal, true},
                   {"comment", hints->comment, true},
                   {"blank_rows", hints->blank_rows, true}};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (options[i].value.data &&
            !(options[i].of_table ? format_is_table(format) : format_is_archive(format)))
            return FAIL(error, ERROR_VALUE,
                        "?%s= is for %s, but the body is read as %s; leave it out, or set ?format=",
                        options[i].name,
                        options[i].of_table ? "csv and tsv" : "npz and safetensors",
                        format_name(format));
    return true;
}

static Reader *open_known(Format format, Sink *sink, const ReadHints *hints) {
    if (!check_options(format, hints, &sink->context->error))
        return NULL;
    if (format == FORMAT_PNG) {
        error_set(&sink->context->error, ERROR_VALUE,
                  "png is only for replies; upload the pixels as npy or raw");
        return NULL;
    }
    if (format_is_table(format))
        return csv_reader_open(sink, hints, format);
    return (format == FORMAT_NPY           ? npy_reader_open
            : format == FORMAT_NPZ         ? npz_reader_open
            : format == FORMAT_SAFETENSORS ? safetensors_reader_open
            : format == FORMAT_RAW         ? raw_reader_open
                                           : json_reader_open)(sink, hints);
}

static Format find_binary_format(Span head) {
    if (span_starts_with(head, NPY_MAGIC))
        return FORMAT_NPY;
    if (span_starts_with(head, ZIP_MEMBER) || span_starts_with(head, ZIP_END))
        return FORMAT_NPZ;
    return head.length > 8 && memcmp(head.data + 4, "\0\0\0\0{", 5) == 0 ? FORMAT_SAFETENSORS
                                                                         : FORMAT_UNKNOWN;
}

// Instruments leave a few control characters in a title, or pad it with NULs.
static bool is_mostly_text(Span head) {
    enum { MOST_RUNS = 8 };
    size_t count = 0, runs = 0;
    for (size_t i = 0; i < head.length; i++)
        if (!reader_is_text((uint8_t)head.data[i])) {
            count++;
            runs += i == 0 || reader_is_text((uint8_t)head.data[i - 1]);
        }
    return runs <= MOST_RUNS && 3 * count < 2 * head.length;
}

static unsigned utf16_unit(bool big_endian, uint8_t first, uint8_t second) {
    return big_endian ? (unsigned)first << 8 | second : (unsigned)second << 8 | first;
}

// Without a byte-order mark, UTF-16 shows by an ASCII character first and a line end.
static bool is_utf16(Span head, bool big_endian) {
    const uint8_t *bytes = (const uint8_t *)head.data;
    const unsigned first = head.length >= 2 ? utf16_unit(big_endian, bytes[0], bytes[1]) : 0;
    bool has_line = false;
    for (size_t i = 0; i + 1 < head.length; i += 2) {
        const unsigned unit = utf16_unit(big_endian, bytes[i], bytes[i + 1]);
        if (!reader_is_text(unit))
            return false;
        has_line |= unit == '\n';
    }
    return first == 0xFEFF || (first < 0x80 && has_line);
}

// A lone number is JSON, and more of them a table. So are lines under a heading such as [Data].
static bool is_json(Span head, bool is_whole) {
    const Span text = span_trim(span_skip_mark(head));
    if (text.length == 0 || text.data[0] == '{')
        return true;
    JsonNumber number;
    if (text.data[0] != '[') {
        const bool quoted =
            text.length > 1 && text.data[0] == '"' && text.data[text.length - 1] == '"';
        return is_whole && json_number_parse(quoted ? (Span){text.data + 1, text.length - 2} : text,
                                             quoted, &number);
    }
    Span word = {text.data + 1, 0};
    while (word.length + 1 < text.length && isalpha((unsigned char)word.data[word.length]))
        word.length++;
    return word.length == 0 ||
           span_among(word, "true false null NaN Infinity nan inf True False None") ||
           !memchr(text.data, '\n', text.length);
}

bool reader_recognises(Span head) {
    const Span text = span_skip_mark((Span){head.data, MIN(head.length, READER_HEAD_BYTES)});
    bool is_ascii = true, has_digit = false, has_structure = false;
    for (size_t i = 0; i < text.length; i++) {
        is_ascii &= (uint8_t)text.data[i] < 0x7F && reader_is_text((uint8_t)text.data[i]);
        has_digit |= isdigit((uint8_t)text.data[i]) != 0;
        has_structure |= text.data[i] == '\n' || text.data[i] == ',';
    }
    return find_binary_format(head) || compression_find(head) ||
           (is_ascii && has_digit && has_structure);
}

// What has been taken off a body so far. Each comes off once, and in this order.
typedef enum { LAYER_NONE, LAYER_COMPRESSION, LAYER_UTF16 } Layer;

// Holds the first bytes until they tell what follows. What a layer holds goes to another sniffer.
typedef struct {
    Reader reader;
    Sink *sink;
    const ReadHints *hints;
    Format format;
    Layer removed;
    Reader *chosen;
    size_t length;
    char head[READER_HEAD_BYTES];
} Sniffer;

static Reader *open_sniffer(Format format, Sink *sink, const ReadHints *hints, Layer removed);

// Raw data may begin with any bytes, so it is never taken for a compressed file.
static Reader *open_plain(Format format, Sink *sink, const ReadHints *hints, Layer removed) {
    return format == FORMAT_RAW || format == FORMAT_PNG
               ? open_known(format, sink, hints)
               : open_sniffer(format, sink, hints, removed);
}

static Reader *open_compressed(Compression compression, Format format, Sink *sink,
                               const ReadHints *hints, Layer removed) {
    ReadHints *inner = context_allocate(sink->context, 1, sizeof *inner);
    if (!inner)
        return NULL;
    *inner = *hints;
    inner->length = -1;
    inner->from_form = false;
    inner->is_inflated = true;
    return compression_open(compression, sink, hints, open_plain(format, sink, inner, removed));
}

static Reader *choose_text(const Sniffer *sniffer, Span head, bool is_whole) {
    Error *error = &sniffer->sink->context->error;
    const Format format = sniffer->format           ? sniffer->format
                          : is_json(head, is_whole) ? FORMAT_JSON
                                                    : FORMAT_CSV;
    if (head.length == 0)
        error_set(error, ERROR_VALUE, "the body is empty; send a file with curl -T FILE");
    if (error_failed(error) ||
        ((format == FORMAT_JSON || !is_mostly_text(head)) && !reader_check_text(head, 0, error)))
        return NULL;
    if (format == FORMAT_JSON && json_table_reader_recognises(head))
        return check_options(format, sniffer->hints, error)
                   ? json_table_reader_open(sniffer->sink, sniffer->hints)
                   : NULL;
    return open_known(format, sniffer->sink, sniffer->hints);
}

static Reader *choose(const Sniffer *sniffer, Span head, bool is_whole) {
    Sink *sink = sniffer->sink;
    const Format format = sniffer->format;
    if (sniffer->removed == LAYER_UTF16)
        return choose_text(sniffer, head, is_whole);
    // The length with which a safetensors file opens can look like gzip.
    const Format binary = find_binary_format(head);
    const Compression compression =
        binary || sniffer->removed ? COMPRESSION_NONE : compression_find(head);
    if (compression)
        return open_compressed(compression, format, sink, sniffer->hints, LAYER_COMPRESSION);
    if (format ? format != FORMAT_JSON && !format_is_table(format) : binary)
        return open_known(format ? format : binary, sink, sniffer->hints);
    const bool big_endian = is_utf16(head, true);
    if (big_endian || is_utf16(head, false))
        return utf16_reader_open(sink->context, big_endian,
                                 open_sniffer(format, sink, sniffer->hints, LAYER_UTF16));
    return choose_text(sniffer, head, is_whole);
}

static bool start(Sniffer *sniffer, bool is_whole) {
    const Span head = {sniffer->head, sniffer->length};
    sniffer->chosen = choose(sniffer, head, is_whole);
    return sniffer->chosen && sniffer->chosen->feed(sniffer->chosen, head);
}

static bool feed(Reader *reader, Span bytes) {
    Sniffer *sniffer = (Sniffer *)reader;
    if (bytes.length == 0)
        return true;
    if (!sniffer->chosen) {
        const size_t taken = MIN(bytes.length, sizeof sniffer->head - sniffer->length);
        memcpy(sniffer->head + sniffer->length, bytes.data, taken);
        sniffer->length += taken;
        bytes = span_after(bytes, taken);
        if (bytes.length == 0)
            return true;
        if (!start(sniffer, false))
            return false;
    }
    return sniffer->chosen->feed(sniffer->chosen, bytes);
}

static bool finish(Reader *reader, ReadResult *result) {
    Sniffer *sniffer = (Sniffer *)reader;
    return (sniffer->chosen || start(sniffer, true)) &&
           sniffer->chosen->finish(sniffer->chosen, result);
}

static Reader *open_sniffer(Format format, Sink *sink, const ReadHints *hints, Layer removed) {
    Sniffer *sniffer = context_allocate(sink->context, 1, sizeof *sniffer);
    if (!sniffer || (format && !check_options(format, hints, &sink->context->error)))
        return NULL;
    *sniffer = (Sniffer){{feed, finish}, sink, hints, format, removed};
    return &sniffer->reader;
}

Reader *reader_open(Format format, Sink *sink, const ReadHints *hints) {
    return hints->compression ? open_compressed(hints->compression, format, sink, hints, LAYER_NONE)
                              : open_plain(format, sink, hints, LAYER_NONE);
}

const Array *reader_read_whole(Context *context, Format format, const ReadHints *hints,
                               Span bytes) {
    Sink *sink = context_allocate(context, 1, sizeof *sink);
    ReadResult *result = context_allocate(context, 1, sizeof *result);
    if (!sink || !result)
        return NULL;
    sink->context = context;
    Reader *reader = (format == FORMAT_RAW ? raw_reader_open : json_reader_open)(sink, hints);
    return reader && reader->feed(reader, bytes) && reader->finish(reader, result) ? &result->array
                                                                                   : NULL;
}
