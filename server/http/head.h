// Refuses a request's head that could be read in two ways. libmicrohttpd gives its parts as C
// strings, so a NUL would cut one short, and the rest would be taken for the whole.
#ifndef ARRAYD_SERVER_HTTP_HEAD_H
#define ARRAYD_SERVER_HTTP_HEAD_H

#include "base/error.h"
#include "base/span.h"

#include <stdint.h>

struct MHD_Connection;

// What is known of the path and the query only before they are decoded.
typedef struct {
    const char *start, *end; // in libmicrohttpd's buffer
    bool has_nul, has_slash; // as %00 anywhere, or as %2F in the path
} RawTarget;

RawTarget head_note_target(const char *target);

// Headers whose names have the same length, and begin with the same letter, share a bit.
static inline uint64_t head_bit_of(Span name) {
    return name.length ? UINT64_C(1) << (name.length + 5 * ((unsigned char)name.data[0] & 31U)) % 64
                       : 0;
}

// `method` and `version` are the strings that libmicrohttpd gave. `absent` gets the bits of no
// header that it has, since most that are looked for are not there.
bool head_check(struct MHD_Connection *connection, const RawTarget *target, const char *method,
                const char *version, uint64_t *absent, Error *error);

#endif
