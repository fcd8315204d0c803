// Turns the encodings that Windows programs save into UTF-8, with iconv. What an encoding does not
// define becomes U+FFFD.
#ifndef ARRAYD_FORMAT_UNICODE_H
#define ARRAYD_FORMAT_UNICODE_H

#include "base/context.h"

#define UNICODE_REPLACEMENT "\xEF\xBF\xBD"

enum { UNICODE_MAX_GROWTH = 3 }; // bytes written for each byte read

typedef struct Decoder Decoder;

// These last until the context finishes.
Decoder *unicode_open_windows_1252(Context *context);
Decoder *unicode_open_utf16(Context *context, bool big_endian);

// Converts all whole characters, removes them from `bytes`, and returns the end of what it wrote.
char *unicode_decode(Decoder *decoder, Span *bytes, char *out);

#endif
