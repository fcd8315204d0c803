// Reads one array from a body that arrives in pieces, holding only a bounded part of it on the
// host.
#ifndef ARRAYD_FORMAT_READER_H
#define ARRAYD_FORMAT_READER_H

#include "format/sink.h"

typedef enum { FORMAT_UNKNOWN, FORMAT_JSON, FORMAT_NPY, FORMAT_RAW } Format;

bool format_parse(Span name, Format *format, Error *error);

// FORMAT_UNKNOWN for a media type that names no format. Its parameters are ignored.
Format format_of_media_type(Span media_type);
const char *format_media_type(Format format);

// What is known beforehand.
typedef struct {
    DType dtype;                     // wanted, or DTYPE_NONE
    int axes;                        // of the wanted shape, or -1
    int64_t extents[SHAPE_MAX_AXES]; // one may be -1
    int64_t length;                  // of the body, or -1
} ReadHints;

// What was read. The caller still owes it the hints' dtype and shape, unless it has them.
typedef struct {
    Array array;     // the context holds its buffer
    bool transposed; // the data was in Fortran order, and `array` is its transpose
} ReadResult;

// The first member of each format's reader, which lasts until the context finishes.
typedef struct Reader {
    bool (*feed)(struct Reader *reader, Span bytes);
    bool (*finish)(struct Reader *reader, ReadResult *result);
} Reader;

// FORMAT_UNKNOWN decides by the content. `sink` and `hints` are borrowed.
Reader *reader_open(Format format, Sink *sink, const ReadHints *hints);

Reader *npy_reader_open(Sink *sink, const ReadHints *hints);
Reader *raw_reader_open(Sink *sink, const ReadHints *hints);
Reader *json_reader_open(Sink *sink, const ReadHints *hints);

#endif
