// Turns the encodings that Windows programs save into UTF-8, with iconv. What an encoding does not
// define becomes U+FFFD.
#ifndef ARRAYD_FORMAT_UNICODE_H
#define ARRAYD_FORMAT_UNICODE_H

#include "format/reader.h"

#define UNICODE_REPLACEMENT "\xEF\xBF\xBD"

enum { UNICODE_MAX_GROWTH = 3 }; // bytes written for each byte read

typedef struct Decoder Decoder;

// It lasts until the context finishes.
Decoder *unicode_open_windows_1252(Context *context);

// Converts all whole characters, removes them from `bytes`, and returns the end of what it wrote.
char *unicode_decode(Decoder *decoder, Span *bytes, char *out);

// Passes UTF-16 to `inner` as UTF-8. NULL if that is.
Reader *unicode_open_utf16(Context *context, bool big_endian, Reader *inner);

#endif
