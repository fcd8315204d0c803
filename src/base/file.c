#include "base/file.h"

#include <errno.h>
#include <unistd.h>

static bool close_keeping_errno(int file, bool ok) {
    const int reason = errno;
    close(file);
    errno = reason;
    return ok;
}

bool file_load(int folder, const char *path, size_t most, Text *text) {
    enum { PIECE = 16384 };
    const int file = openat(folder, path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t count;
    do {
        char *room = text->length <= most ? text_reserve(text, PIECE) : NULL;
        errno = text->length <= most ? ENOMEM : EFBIG;
        if ((count = room ? read(file, room, PIECE) : -1) >= 0)
            text_advance(text, (size_t)count);
    } while (count > 0 || (count < 0 && errno == EINTR));
    return close_keeping_errno(file, count == 0);
}

bool file_write(int file, Span bytes) {
    while (bytes.length > 0) {
        const ssize_t count = write(file, bytes.data, bytes.length);
        if (count < 0 && errno != EINTR)
            return false;
        bytes = span_after(bytes, count < 0 ? 0 : (size_t)count);
    }
    return true;
}

int file_create(int folder, const char *name) {
    return openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0640);
}

bool file_seal(int file, bool well) {
    return close_keeping_errno(file, well && fsync(file) == 0);
}
