// Writes arrays into a document as a file of any format but JSON and PNG.
#ifndef ARRAYD_FORMAT_WRITER_H
#define ARRAYD_FORMAT_WRITER_H

#include "format/document.h"
#include "format/format.h"
#include "format/names.h"

typedef struct {
    Span key;             // in an archive; UTF-8
    const Array *array;   // its buffer must outlast the document
    const Names *columns; // a table's header
} Member;

// Whether the format can hold an array of this dtype and shape.
bool writer_check(Format format, const Array *array, Error *error);

// Only an archive takes a count other than 1. A failure sets the error of the document's context.
bool writer_write(Document *document, Format format, const Member *members, size_t count);

bool npz_write(Document *document, const Member *members, size_t count);
bool safetensors_write(Document *document, const Member *members, size_t count);

#endif
