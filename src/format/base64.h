// Base64 with the standard alphabet.
#ifndef ARRAYD_FORMAT_BASE64_H
#define ARRAYD_FORMAT_BASE64_H

#include "base/text.h"

// Pads the end, so all pieces but the last must be a multiple of three bytes.
void base64_encode(Text *out, Span bytes);

// `out` has room for text.length * 3 / 4 bytes. Skips line breaks; padding is optional.
bool base64_decode(Span text, unsigned char *out, size_t *length);

#endif
