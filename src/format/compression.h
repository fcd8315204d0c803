// gzip and zstd around a body, and the limit on what any upload inflates to.
#ifndef ARRAYD_FORMAT_COMPRESSION_H
#define ARRAYD_FORMAT_COMPRESSION_H

#include "format/reader.h"

// By a file's first bytes.
Compression compression_find(Span head);

// By the value of a Content-Encoding, which may be empty.
bool compression_parse(Span name, Compression *compression, Error *error);

// Passes what the body inflates to on to `inner`. NULL if that is. `hints` describe the body.
Reader *compression_open(Compression compression, Sink *sink, const ReadHints *hints,
                         Reader *inner);

// It is an error if so many bytes of an upload may not inflate to so many.
bool compression_check(Integer packed, Integer inflated, Error *error);

// Adds to the upload's sums, and checks them and its context. What another layer has inflated does
// not count as sent, so the limits of layers do not multiply.
bool compression_count(Sink *sink, const ReadHints *hints, size_t packed, size_t inflated);

#endif
