// `curl -d @file` strips line ends and NULs, which joins the lines 10, 20 and 30 into 102030. This
// watches a body that may have been sent so, and refuses it where the damage would go unnoticed.
#ifndef ARRAYD_SERVICE_STRIPPING_H
#define ARRAYD_SERVICE_STRIPPING_H

#include "format/reader.h"
#include "service/service.h"

// Starts with its first five members set, as in the upload's request.
typedef struct {
    const ReadHints *hints;
    Format format;
    bool from_curl;
    const Array *patched; // the array that a patch changes, without its buffer; else NULL
    Span index;

    bool is_intact; // it has a byte that would have been stripped, or is compressed
    size_t length;
    char head[256];
} Stripping;

void stripping_watch(Stripping *stripping, Span bytes);

// After the last bytes.
bool stripping_check(const Stripping *stripping, Service *service, Context *context);

#endif
