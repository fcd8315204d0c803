// Whole reads and writes of the operator's files. Each is false, with errno set, on failure.
#ifndef ARRAYD_BASE_FILE_H
#define ARRAYD_BASE_FILE_H

#include "base/text.h"

#include <fcntl.h>

// Appends a file of up to `most` bytes. `folder` is an open one, or AT_FDCWD.
bool file_load(int folder, const char *path, size_t most, Text *text);

bool file_write(int file, Span bytes);

// Makes a new file that only its owner and group may read; -1 on failure.
int file_create(int folder, const char *name);

// Closes a file that was written. If that went `well`, it is on the disk first.
bool file_seal(int file, bool well);

#endif
