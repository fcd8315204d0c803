// Finds a body's compression, its format and, for text, its encoding, and opens the readers for
// those.
#ifndef ARRAYD_FORMAT_OPENING_H
#define ARRAYD_FORMAT_OPENING_H

#include "format/reader.h"

// FORMAT_UNKNOWN decides by the content. Any format but raw may be in a gzip or zstd file.
// `sink` and `hints` are borrowed.
Reader *reader_open(Format format, Sink *sink, const ReadHints *hints);

// Whether a body that begins so is surely a file of a known format, or text with numbers.
bool reader_recognises(Span head);

// Reads raw or JSON data that is all there into host memory. The array lies in the arena.
const Array *reader_read_whole(Context *context, Format format, const ReadHints *hints, Span bytes);

#endif
