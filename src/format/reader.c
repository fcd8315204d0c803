// Finds a body's format and, for text, its encoding.
#include "format/reader.h"

#include "format/json/scanner.h"
#include "format/npy/zip.h"
#include "format/unicode.h"

#include <ctype.h>

enum { HEAD_BYTES = 256, UTF16_PIECE = 4096 };

bool reader_gather(Text *head, size_t wanted, Span *bytes, Error *error) {
    const size_t taken = MIN(bytes->length, wanted - MIN(head->length, wanted));
    text_append(head, bytes->data, taken);
    *bytes = span_after(*bytes, taken);
    return head->failed ? FAIL_HOST_MEMORY(error) : head->length >= wanted;
}

bool reader_knows_shape(const ReadHints *hints) {
    bool is_known = hints->axes >= 0;
    for (int axis = 0; axis < hints->axes; axis++)
        is_known &= hints->extents[axis] != -1;
    return is_known;
}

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

// Control characters are not text, but for white space and the mark with which DOS ends a file.
static bool is_text(unsigned character) {
    return character >= ' ' || (character >= '\t' && character <= '\r') || character == 0x1A;
}

bool reader_check_text(Span body, size_t start, Error *error) {
    for (size_t i = start; i < MIN(body.length, HEAD_BYTES); i++)
        if (!is_text((uint8_t)body.data[i]))
            return FAIL(error, ERROR_VALUE,
                        "the body is not .npy, .npz, safetensors, JSON or CSV, since it has the "
                        "control character 0x%02X at byte %zu; unpack a compressed file first, and "
                        "for bare bytes add ?format=raw&dtype=...",
                        (uint8_t)body.data[i], i);
    return true;
}

// Instruments leave a few control characters in a title, or pad it with NULs.
static bool is_mostly_text(Span head) {
    enum { MOST_RUNS = 8 };
    size_t count = 0, runs = 0;
    for (size_t i = 0; i < head.length; i++)
        if (!is_text((uint8_t)head.data[i])) {
            count++;
            runs += i == 0 || is_text((uint8_t)head.data[i - 1]);
        }
    return runs <= MOST_RUNS && 3 * count < 2 * head.length;
}

// Without a byte-order mark, UTF-16 shows by an ASCII character first and a line end.
static bool is_utf16(Span head, bool big_endian) {
    const uint8_t *bytes = (const uint8_t *)head.data;
    const unsigned first = head.length >= 2 ? utf16_unit(big_endian, bytes[0], bytes[1]) : 0;
    bool has_line = false;
    for (size_t i = 0; i + 1 < head.length; i += 2) {
        const unsigned unit = utf16_unit(big_endian, bytes[i], bytes[i + 1]);
        if (!is_text(unit))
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
    const Span text = span_skip_mark((Span){head.data, MIN(head.length, HEAD_BYTES)});
    bool is_ascii = true, has_digit = false, has_structure = false;
    for (size_t i = 0; i < text.length; i++) {
        is_ascii &= (uint8_t)text.data[i] < 0x7F && is_text((uint8_t)text.data[i]);
        has_digit |= isdigit((uint8_t)text.data[i]) != 0;
        has_structure |= text.data[i] == '\n' || text.data[i] == ',';
    }
    return find_binary_format(head) != FORMAT_UNKNOWN || (is_ascii && has_digit && has_structure);
}

// Holds the first bytes until they tell what follows. UTF-16 goes, decoded, to a second sniffer.
typedef struct {
    Reader reader;
    Sink *sink;
    const ReadHints *hints;
    Format format;
    bool is_decoded, decodes;
    Utf16Decoder utf16;
    Reader *chosen;
    size_t length;
    char head[HEAD_BYTES];
} Sniffer;

static Reader *open_sniffer(Format format, Sink *sink, const ReadHints *hints, bool is_decoded);

static Reader *choose(Sniffer *sniffer, bool is_whole) {
    const Span head = {sniffer->head, sniffer->length};
    Format format = sniffer->format;
    if (format == FORMAT_UNKNOWN && !sniffer->is_decoded && (format = find_binary_format(head)))
        return open_known(format, sniffer->sink, sniffer->hints);
    sniffer->utf16.big_endian = is_utf16(head, true);
    sniffer->decodes = !sniffer->is_decoded && (sniffer->utf16.big_endian || is_utf16(head, false));
    if (sniffer->decodes)
        return open_sniffer(format, sniffer->sink, sniffer->hints, true);
    Error *error = &sniffer->sink->context->error;
    if (head.length == 0)
        error_set(error, ERROR_VALUE, "the body is empty; send a file with curl -T FILE");
    if (format == FORMAT_UNKNOWN)
        format = is_json(head, is_whole) ? FORMAT_JSON : FORMAT_CSV;
    if (error_failed(error) ||
        ((format == FORMAT_JSON || !is_mostly_text(head)) && !reader_check_text(head, 0, error)))
        return NULL;
    if (format == FORMAT_JSON && json_table_reader_recognises(head))
        return check_options(format, sniffer->hints, error)
                   ? json_table_reader_open(sniffer->sink, sniffer->hints)
                   : NULL;
    return open_known(format, sniffer->sink, sniffer->hints);
}

static bool pass_on(Sniffer *sniffer, Span bytes) {
    Reader *chosen = sniffer->chosen;
    if (!sniffer->decodes)
        return chosen->feed(chosen, bytes);
    for (Span piece; bytes.length > 0; bytes = span_after(bytes, piece.length)) {
        char text[UNICODE_MAX_GROWTH * (UTF16_PIECE + 1)];
        piece = (Span){bytes.data, MIN(bytes.length, UTF16_PIECE)};
        const char *end = utf16_decode(&sniffer->utf16, piece, text);
        if (!chosen->feed(chosen, (Span){text, (size_t)(end - text)}))
            return false;
    }
    return true;
}

static bool start(Sniffer *sniffer, bool is_whole) {
    sniffer->chosen = choose(sniffer, is_whole);
    return sniffer->chosen && pass_on(sniffer, (Span){sniffer->head, sniffer->length});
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
    return pass_on(sniffer, bytes);
}

static bool finish(Reader *reader, ReadResult *result) {
    Sniffer *sniffer = (Sniffer *)reader;
    if ((!sniffer->chosen && !start(sniffer, true)) ||
        !sniffer->chosen->finish(sniffer->chosen, result))
        return false;
    return !(sniffer->utf16.has_byte || sniffer->utf16.surrogate) ||
           FAIL(&sniffer->sink->context->error, ERROR_VALUE,
                "the UTF-16 text ends inside a character; send the file with curl -T");
}

static Reader *open_sniffer(Format format, Sink *sink, const ReadHints *hints, bool is_decoded) {
    Sniffer *sniffer = context_allocate(sink->context, 1, sizeof *sniffer);
    if (!sniffer)
        return NULL;
    *sniffer = (Sniffer){{feed, finish}, sink, hints, format, is_decoded};
    return &sniffer->reader;
}

Reader *reader_open(Format format, Sink *sink, const ReadHints *hints) {
    const bool may_be_text =
        format == FORMAT_UNKNOWN || format == FORMAT_JSON || format_is_table(format);
    return may_be_text ? open_sniffer(format, sink, hints, false) : open_known(format, sink, hints);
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
