#include "server/http/head.h"

#include <microhttpd.h>
#include <strings.h>

RawTarget head_note_target(const char *target) {
    if (!target)
        return (RawTarget){0};
    RawTarget raw = {target, target + strlen(target)};
    const char *query = strchrnul(target, '?');
    for (const char *escape = target; (escape = strchr(escape, '%')); escape++) {
        raw.has_nul |= strncmp(escape, "%00", 3) == 0;
        raw.has_slash |= escape < query && strncasecmp(escape, "%2F", 3) == 0;
    }
    return raw;
}

// These have one value. Of two that differ, a proxy might go by the other one.
static const char *const single_headers[] = {"Authorization",    "Content-Length", "Content-Type",
                                             "Content-Encoding", "Host",           "Origin"};

typedef struct {
    Error *error;
    size_t visible_bytes;
    uint64_t present;
    const char *values[COUNT_OF(single_headers)];
} HeaderReader;

// libmicrohttpd writes NULs over colons and line ends, and trims white space.
static size_t count_visible(Span text) {
    const uint64_t ones = UINT64_MAX / 255;
    size_t count = 0, i = 0;
    for (uint64_t word; i + sizeof word <= text.length; i += sizeof word) {
        memcpy(&word, text.data + i, sizeof word);
        // The top bit of each byte then tells whether it is above a space.
        word |= (word & 0x7F * ones) + (0x7F - ' ') * ones;
        count += (word >> 7 & ones) * ones >> 56;
    }
    for (; i < text.length; i++)
        count += (unsigned char)text.data[i] > ' ';
    return count;
}

static enum MHD_Result take_header(void *argument, enum MHD_ValueKind kind, const char *name,
                                   size_t name_length, const char *value, size_t value_length) {
    (void)kind;
    HeaderReader *reader = argument;
    reader->present |= head_bit_of((Span){name, name_length});
    const size_t name_bytes = count_visible((Span){name, name_length});
    reader->visible_bytes += name_bytes + count_visible((Span){value, value_length});
    if (name_bytes < name_length)
        error_set(reader->error, ERROR_VALUE,
                  "the name of the header '%.80s' has white space or a control character", name);
    for (size_t i = 0; value && i < COUNT_OF(single_headers); i++) {
        if ((*name | ' ') != (*single_headers[i] | ' ') || strcasecmp(name, single_headers[i]) != 0)
            continue;
        if (reader->values[i] && strcmp(reader->values[i], value) != 0)
            error_set(reader->error, ERROR_VALUE, "the header %s is given twice, with two values",
                      single_headers[i]);
        reader->values[i] = value;
    }
    return MHD_YES;
}

// Whether more lies between two parts of the request line than the first one's end and spaces.
static bool hides_text(const char *end, const char *next) {
    for (const char *c = end + 1; c < next; c++)
        if (*c != ' ' && *c != '\t')
            return true;
    return false;
}

static bool lies_in(Span head, const char *text) {
    return (uintptr_t)text - (uintptr_t)head.data < head.length;
}

// Version 1.0 of libmicrohttpd refuses a raw NUL by itself, but 0.9 drops what follows one. Both
// parse the head where it lies, so what was dropped is still there to be found.
static bool has_raw_nul(Span head, const RawTarget *target, const char *version,
                        size_t visible_bytes) {
    if (!lies_in(head, target->start) || !lies_in(head, version))
        return false;
    const Span headers = span_after(head, (size_t)(version - head.data) + strlen(version));
    return hides_text(head.data + strlen(head.data), target->start) ||
           hides_text(target->end, version) || count_visible(headers) > visible_bytes;
}

bool head_check(struct MHD_Connection *connection, const RawTarget *target, const char *method,
                const char *version, uint64_t *absent, Error *error) {
    if (target->has_nul)
        return FAIL(error, ERROR_VALUE, "the path and the query must not have a NUL (%%00)");
    if (target->has_slash)
        return FAIL(error, ERROR_VALUE, "no name or id in a path has a slash (%%2F)");
    HeaderReader reader = {error};
    MHD_get_connection_values_n(connection, MHD_HEADER_KIND, take_header, &reader);
    *absent = ~reader.present;
    const union MHD_ConnectionInfo *info =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE);
    if (info &&
        has_raw_nul((Span){method, info->header_size}, target, version, reader.visible_bytes))
        return FAIL(error, ERROR_VALUE, "the request's head must not have a NUL byte");
    if (MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Transfer-Encoding") &&
        MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Length"))
        return FAIL(error, ERROR_VALUE, "give Content-Length or Transfer-Encoding, not both");
    return !error_failed(error);
}
