// Reads text in UTF-16.
#ifndef ARRAYD_FORMAT_UTF16_H
#define ARRAYD_FORMAT_UTF16_H

#include "format/reader.h"

// Passes it to `inner` as UTF-8. NULL if that is.
Reader *utf16_reader_open(Context *context, bool big_endian, Reader *inner);

#endif
