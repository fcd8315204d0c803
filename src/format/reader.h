// Reads one array from a body that arrives in pieces, holding only a bounded part of it on the
// host. The result does not depend on where the pieces are cut.
#ifndef ARRAYD_FORMAT_READER_H
#define ARRAYD_FORMAT_READER_H

#include "base/text.h"
#include "format/filler.h"
#include "format/format.h"
#include "format/names.h"

enum { READER_HEAD_BYTES = 256 }; // by which a body is recognised

typedef enum { COMPRESSION_NONE, COMPRESSION_GZIP, COMPRESSION_ZSTD } Compression;

// What is known beforehand.
typedef struct {
    DType dtype;                     // wanted, or DTYPE_NONE
    int axes;                        // of the wanted shape, or -1
    int64_t extents[SHAPE_MAX_AXES]; // one may be -1
    int64_t length;                  // of the body, or -1
    bool from_form;                  // it came as an HTML form, as curl -d sends it
    bool big_endian;                 // raw data is, since its dtype was spelled so
    bool dtype_is_implied;   // it is that of the array to be changed, and the client gave none
    Compression compression; // of the body, as the client declared it
    bool is_inflated;        // the body is what a compressed one gave

    // Options, as the client wrote them; `data` is NULL for one that is absent. It is an error to
    // give one that the format does not have.
    Span key;                                                      // of an archive
    Span columns, header, delimiter, decimal, comment, blank_rows; // of a table
} ReadHints;

// Whether an integer that float64 would round is an error, if the text is read as `dtype`.
static inline bool reader_keeps_integers(const ReadHints *hints, DType dtype) {
    return (hints->dtype == DTYPE_NONE || hints->dtype_is_implied) &&
           dtype_part(dtype) == DTYPE_FLOAT64;
}

// Whether a shape is wanted that has no extent of -1.
bool reader_knows_shape(const ReadHints *hints);

// What the reply to an upload says of a table. All zeros for the other formats.
typedef struct {
    bool is_table;
    Names skipped_columns;
    int64_t nan_count;
    int64_t blank_rows;  // left out, but for empty lines above and below the table
    int64_t footer_rows; // of notes below the table
} TableReport;

// What was read; the context holds its buffers. The caller still owes it the hints' dtype and
// shape, unless it has them.
typedef struct {
    Array array;
    bool transposed; // the data was in Fortran order, and `array` is its transpose
    Names columns;   // from a table's header
    TableReport table;
} ReadResult;

// The first member of each format's reader, which lasts until the context finishes.
typedef struct Reader {
    bool (*feed)(struct Reader *reader, Span bytes);
    bool (*finish)(struct Reader *reader, ReadResult *result);
} Reader;

// Whether JSON that begins so is a table, and not a nested list or {"data", "dtype", "shape"}.
bool json_table_reader_recognises(Span head);

// These check no options, and take text only as UTF-8.
Reader *npy_reader_open(Sink *sink, const ReadHints *hints);
Reader *raw_reader_open(Sink *sink, const ReadHints *hints);
Reader *json_reader_open(Sink *sink, const ReadHints *hints);
Reader *json_table_reader_open(Sink *sink, const ReadHints *hints);
Reader *npz_reader_open(Sink *sink, const ReadHints *hints);
Reader *safetensors_reader_open(Sink *sink, const ReadHints *hints);
Reader *csv_reader_open(Sink *sink, const ReadHints *hints, Format format);

// Control characters are not text, but for white space and the mark with which DOS ends a file.
static inline bool reader_is_text(unsigned character) {
    return character >= ' ' || (character >= '\t' && character <= '\r') || character == 0x1A;
}

// It is an error if the first bytes of a body have a control character at or after `start`.
bool reader_check_text(Span body, size_t start, Error *error);

// Moves bytes to `head` until it has `wanted`. False if it is still short, or on failure.
bool reader_gather(Text *head, size_t wanted, Span *bytes, Error *error);

#endif
