#include "format/format.h"

#include <strings.h>

static const struct {
    const char *name, *media_type;
} formats[] = {
    [FORMAT_JSON] = {"json", "application/json"},
    [FORMAT_NPY] = {"npy", "application/x-npy"},
    [FORMAT_RAW] = {"raw", "application/octet-stream"},
    [FORMAT_CSV] = {"csv", "text/csv"},
    [FORMAT_TSV] = {"tsv", "text/tab-separated-values"},
    [FORMAT_NPZ] = {"npz", "application/x-npz"},
    [FORMAT_SAFETENSORS] = {"safetensors", "application/x-safetensors"},
    [FORMAT_PNG] = {"png", "image/png"},
};

bool format_parse(Span name, Format *format, Error *error) {
    for (*format = FORMAT_JSON; *format < COUNT_OF(formats); ++*format)
        if (span_is(name, formats[*format].name))
            return true;
    return FAIL(error, ERROR_VALUE,
                "the format '%.*s' is not supported; use json, npy, npz, safetensors, csv, tsv, "
                "raw or png",
                SPAN_PRINT(name));
}

const char *format_name(Format format) {
    return formats[format].name;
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
