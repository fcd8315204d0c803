#include "format/reader.h"

#include "format/npy.h"

#include <strings.h>

static const struct {
    const char *name, *media_type;
} formats[] = {
    [FORMAT_JSON] = {"json", "application/json"},
    [FORMAT_NPY] = {"npy", "application/x-npy"},
    [FORMAT_RAW] = {"raw", "application/octet-stream"},
};

bool format_parse(Span name, Format *format, Error *error) {
    for (*format = FORMAT_JSON; *format < COUNT_OF(formats); ++*format)
        if (span_is(name, formats[*format].name))
            return true;
    return FAIL(error, ERROR_VALUE, "the format '%.*s' is not supported; use json, npy or raw",
                SPAN_PRINT(name));
}

// Raw data's media type is what clients send for any file, so it names nothing.
Format format_of_media_type(Span media_type) {
    const Span name = span_split(&media_type, ';');
    for (Format format = FORMAT_JSON; format < COUNT_OF(formats); format++)
        if (format != FORMAT_RAW && name.length == strlen(formats[format].media_type) &&
            strncasecmp(name.data, formats[format].media_type, name.length) == 0)
            return format;
    return FORMAT_UNKNOWN;
}

const char *format_media_type(Format format) {
    return formats[format].media_type;
}

// Holds the first bytes until they tell the format.
typedef struct {
    Reader reader;
    Sink *sink;
    const ReadHints *hints;
    Reader *chosen;
    size_t length;
    char head[256];
} Sniffer;

static bool choose(Sniffer *sniffer) {
    const Span head = {sniffer->head, sniffer->length}, text = span_trim(span_skip_mark(head));
    Error *error = &sniffer->sink->context->error;
    if (head.length == 0)
        return FAIL(error, ERROR_VALUE, "the body is empty; send a file with curl -T FILE");
    const bool is_npy = span_starts_with(head, NPY_MAGIC);
    if (!is_npy && text.length > 0 &&
        (text.data[0] == '\0' || !strchr("[{\"-0123456789tfNI", text.data[0])))
        return FAIL(error, ERROR_VALUE,
                    "the body is neither .npy nor JSON; for bare bytes, add ?format=raw&dtype=...");
    sniffer->chosen = reader_open(is_npy ? FORMAT_NPY : FORMAT_JSON, sniffer->sink, sniffer->hints);
    return sniffer->chosen && sniffer->chosen->feed(sniffer->chosen, head);
}

static bool sniff(Reader *reader, Span bytes) {
    Sniffer *sniffer = (Sniffer *)reader;
    if (!sniffer->chosen) {
        const size_t taken = MIN(bytes.length, sizeof sniffer->head - sniffer->length);
        memcpy(sniffer->head + sniffer->length, bytes.data, taken);
        sniffer->length += taken;
        bytes = span_after(bytes, taken);
        if (bytes.length == 0)
            return true;
        if (!choose(sniffer))
            return false;
    }
    return sniffer->chosen->feed(sniffer->chosen, bytes);
}

static bool finish_sniffed(Reader *reader, ReadResult *result) {
    Sniffer *sniffer = (Sniffer *)reader;
    return (sniffer->chosen || choose(sniffer)) && sniffer->chosen->finish(sniffer->chosen, result);
}

Reader *reader_open(Format format, Sink *sink, const ReadHints *hints) {
    if (format != FORMAT_UNKNOWN)
        return (format == FORMAT_NPY   ? npy_reader_open
                : format == FORMAT_RAW ? raw_reader_open
                                       : json_reader_open)(sink, hints);
    Sniffer *sniffer = context_allocate(sink->context, 1, sizeof *sniffer);
    if (!sniffer)
        return NULL;
    *sniffer = (Sniffer){{sniff, finish_sniffed}, sink, hints};
    return &sniffer->reader;
}
