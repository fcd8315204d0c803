// A zip file of .npy files, read from front to back: each member's own header says what it is, and
// the directory at the end only confirms that none is missing.
#include "format/compression.h"
#include "format/keys.h"
#include "format/npy/zip.h"
#include "format/reader.h"

#include <stdio.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    SIGNATURE_BYTES = 4,
    MEMBER_BYTES = 30, // of its header, before the name
    PIECE_BYTES = 64 * 1024,
};

typedef enum { AT_RECORD, AT_DATA, AT_DESCRIPTOR, AT_END } Place;

typedef struct {
    uint64_t checksum, packed, size;
} Measures;

typedef struct {
    Reader reader;
    Sink *sink;
    Error *error;
    Place place;
    Text record;       // being gathered
    uint64_t skipping; // bytes to pass over before it
    uint64_t members, entries;
    KeyChoice choice;

    // The current member.
    char name[160];
    bool is_chosen, is_deflated, has_descriptor, is_zip64;
    Measures stated, found;
    Text held; // of stored data whose end is being searched for

    ReadHints hints; // of the chosen member
    Reader *npy;
    z_stream stream;
    char piece[PIECE_BYTES];
} NpzReader;

static uint64_t number_at(Span bytes, size_t offset, size_t width) {
    uint64_t value = 0;
    memcpy(&value, bytes.data + offset, width);
    return value;
}

static uint64_t field(const NpzReader *npz, size_t offset, size_t width) {
    return number_at(text_span(&npz->record), offset, width);
}

static bool gather(NpzReader *npz, size_t wanted, Span *bytes) {
    return reader_gather(&npz->record, wanted, bytes, npz->error);
}

static bool refuse(const NpzReader *npz, const char *problem) {
    return FAIL(npz->error, ERROR_VALUE,
                "the .npz file is damaged: %s; send the whole file with curl -T", problem);
}

// Passes on what the chosen member's reader returned, with the member's name on its error.
static bool in_member(const NpzReader *npz, bool ok) {
    if (!ok)
        error_prefix(npz->error, npz->name);
    return ok;
}

static bool take_content(NpzReader *npz, Span bytes) {
    npz->found.size += bytes.length;
    if (!npz->is_chosen || bytes.length == 0)
        return true;
    npz->found.checksum = crc32_z(npz->found.checksum, (const Bytef *)bytes.data, bytes.length);
    return in_member(npz, npz->npy->feed(npz->npy, bytes));
}

static void next_record(NpzReader *npz, uint64_t skipping) {
    npz->place = AT_RECORD;
    npz->record.length = 0;
    npz->skipping = skipping;
}

static bool end_member(NpzReader *npz) {
    next_record(npz, 0);
    if (npz->found.packed != npz->stated.packed || npz->found.size != npz->stated.size)
        return refuse(npz, "a member does not have its stated size");
    return !npz->is_chosen || npz->found.checksum == npz->stated.checksum ||
           in_member(npz, refuse(npz, "the data does not match its CRC checksum"));
}

static bool end_data(NpzReader *npz) {
    npz->place = AT_DESCRIPTOR;
    npz->record.length = 0;
    return npz->has_descriptor || end_member(npz);
}

// Its signature is optional. Some writers widen its sizes without having said so in the header.
static bool read_descriptor(NpzReader *npz, Span *bytes) {
    if (!gather(npz, SIGNATURE_BYTES, bytes))
        return false;
    const size_t at =
        span_starts_with(text_span(&npz->record), ZIP_DESCRIPTOR) ? SIGNATURE_BYTES : 0;
    const size_t width =
        npz->is_zip64 || MAX(npz->found.size, npz->found.packed) >= UINT32_MAX ? 8 : 4;
    if (!gather(npz, at + 4 + 2 * width, bytes))
        return false;
    npz->stated =
        (Measures){field(npz, at, 4), field(npz, at + 4, width), field(npz, at + 4 + width, width)};
    return end_member(npz);
}

static bool read_deflated(NpzReader *npz, Span *bytes) {
    z_stream *stream = &npz->stream;
    int status;
    do {
        const size_t offered = MIN(bytes->length, PIECE_BYTES);
        stream->next_in = (const Bytef *)bytes->data;
        stream->avail_in = (uInt)offered;
        stream->next_out = (Bytef *)npz->piece;
        stream->avail_out = PIECE_BYTES;
        status = inflate(stream, Z_NO_FLUSH);
        const size_t used = offered - stream->avail_in, made = PIECE_BYTES - stream->avail_out;
        *bytes = span_after(*bytes, used);
        npz->found.packed += used;
        if (!compression_count(npz->sink, &npz->hints, used, made) ||
            !take_content(npz, (Span){npz->piece, made}))
            return false;
    } while (status == Z_OK && stream->avail_out == 0);
    if (status == Z_MEM_ERROR)
        return FAIL_HOST_MEMORY(npz->error);
    if (status == Z_STREAM_END)
        return end_data(npz);
    return status == Z_OK || status == Z_BUF_ERROR || refuse(npz, "a member cannot be inflated");
}

static bool take_stored(NpzReader *npz, Span bytes) {
    npz->found.packed += bytes.length;
    return take_content(npz, bytes);
}

static bool read_stored(NpzReader *npz, Span *bytes) {
    const Span own = {bytes->data, MIN(bytes->length, npz->stated.packed - npz->found.packed)};
    *bytes = span_after(*bytes, own.length);
    return take_stored(npz, own) && (npz->found.packed < npz->stated.packed || end_data(npz));
}

// Stored data that was written to a pipe ends at the descriptor that states its length. The bytes
// that could be the start of one are held back.
static bool search_stored(NpzReader *npz, Span *bytes) {
    enum { TELLING_BYTES = 12 }; // signature, checksum and the low half of a size
    const size_t taken = MIN(bytes->length, PIECE_BYTES);
    text_append(&npz->held, bytes->data, taken);
    if (npz->held.failed)
        return FAIL_HOST_MEMORY(npz->error);
    const Span held = text_span(&npz->held);
    const size_t searched = held.length - MIN(held.length, TELLING_BYTES - 1);
    size_t end = 0;
    for (; end < searched; end++) {
        const char *found =
            memmem(held.data + end, held.length - end, ZIP_DESCRIPTOR, SIGNATURE_BYTES);
        end = found ? MIN((size_t)(found - held.data), searched) : searched;
        if (end == searched || number_at(held, end + 8, 4) == (uint32_t)(npz->found.packed + end))
            break;
    }
    if (!take_stored(npz, (Span){held.data, end}))
        return false;
    if (end == searched) {
        *bytes = span_after(*bytes, taken);
        memmove(npz->held.data, held.data + end, npz->held.length -= end);
        return true;
    }
    *bytes = span_after(*bytes, taken - (held.length - end - TELLING_BYTES));
    npz->held.length = 0;
    return end_data(npz) && gather(npz, TELLING_BYTES, &(Span){held.data + end, TELLING_BYTES});
}

static void read_zip64_sizes(NpzReader *npz, Span extra) {
    npz->is_zip64 = false;
    while (extra.length >= 4 && number_at(extra, 2, 2) <= extra.length - 4) {
        const size_t length = number_at(extra, 2, 2);
        if (number_at(extra, 0, 2) == ZIP_EXTRA_ZIP64 && length >= 16) {
            npz->is_zip64 = true;
            if (npz->stated.size == UINT32_MAX)
                npz->stated.size = number_at(extra, 4, 8);
            if (npz->stated.packed == UINT32_MAX)
                npz->stated.packed = number_at(extra, 12, 8);
        }
        extra = span_after(extra, 4 + length);
    }
}

// Other files are passed over, as are the shadows that macOS adds. A key may keep its ending.
static bool is_chosen(NpzReader *npz, Span name) {
    const Span key = {name.data, name.length - MIN(name.length, strlen(".npy"))};
    return span_is(span_after(name, key.length), ".npy") && !span_starts_with(name, "__MACOSX/") &&
           keys_offer(&npz->choice, span_equal(name, npz->choice.nearest.wanted) ? name : key);
}

static bool open_member(NpzReader *npz, Span name, Span extra) {
    const uint64_t flags = field(npz, 6, 2), method = field(npz, 8, 2);
    npz->members++;
    snprintf(npz->name, sizeof npz->name, "%.*s", SPAN_PRINT(name));
    npz->is_chosen = is_chosen(npz, name);
    npz->is_deflated = method == ZIP_DEFLATED;
    npz->has_descriptor = flags & ZIP_FLAG_DESCRIPTOR;
    npz->stated = (Measures){field(npz, 14, 4), field(npz, 18, 4), field(npz, 22, 4)};
    npz->found = (Measures){0};
    read_zip64_sizes(npz, extra);
    if (!npz->is_chosen && !npz->has_descriptor) {
        next_record(npz, npz->stated.packed);
        return true;
    }
    if (flags & ZIP_FLAG_ENCRYPTED || (method != ZIP_STORED && !npz->is_deflated))
        return FAIL(npz->error, ERROR_VALUE,
                    "%s is %s; save it with numpy.savez or numpy.savez_compressed", npz->name,
                    flags & ZIP_FLAG_ENCRYPTED ? "encrypted" : "compressed, but not with deflate");
    if (!npz->has_descriptor &&
        !compression_check(npz->stated.packed, npz->stated.size, npz->error))
        return false;
    npz->place = AT_DATA;
    if (npz->is_chosen) {
        npz->hints.length = npz->has_descriptor ? -1 : (int64_t)MIN(npz->stated.size, INT64_MAX);
        if (!(npz->npy = npy_reader_open(npz->sink, &npz->hints)))
            return false;
    }
    z_stream *stream = &npz->stream;
    return !npz->is_deflated ||
           (stream->state ? inflateReset(stream) : inflateInit2(stream, -MAX_WBITS)) == Z_OK ||
           FAIL_HOST_MEMORY(npz->error);
}

static bool read_member_header(NpzReader *npz, Span *bytes) {
    if (!gather(npz, MEMBER_BYTES, bytes))
        return false;
    const size_t name_length = field(npz, 26, 2), extra_length = field(npz, 28, 2);
    if (!gather(npz, MEMBER_BYTES + name_length + extra_length, bytes))
        return false;
    const Span rest = span_after(text_span(&npz->record), MEMBER_BYTES);
    return open_member(npz, (Span){rest.data, name_length}, span_after(rest, name_length));
}

// Each record of the directory has a fixed part, which gives the length of the rest.
static void read_record(NpzReader *npz, Span *bytes) {
    if (!gather(npz, SIGNATURE_BYTES, bytes))
        return;
    const Span signature = {npz->record.data, SIGNATURE_BYTES};
    if (span_is(signature, ZIP_MEMBER)) {
        read_member_header(npz, bytes);
    } else if (span_is(signature, ZIP_ENTRY)) {
        if (gather(npz, 46, bytes)) {
            npz->entries++;
            next_record(npz, field(npz, 28, 2) + field(npz, 30, 2) + field(npz, 32, 2));
        }
    } else if (span_is(signature, ZIP_END64)) {
        if (gather(npz, 12, bytes))
            next_record(npz, field(npz, 4, 8));
    } else if (span_is(signature, ZIP_LOCATOR)) {
        next_record(npz, 16);
    } else if (span_is(signature, ZIP_END)) {
        if (gather(npz, 22, bytes)) {
            next_record(npz, field(npz, 20, 2));
            npz->place = AT_END;
        }
    } else {
        refuse(npz, npz->members ? "a record is not where it should be" : "it is not a zip file");
    }
}

// A step that runs out of bytes is taken up again with the next piece; only the error stops it.
static bool feed(Reader *reader, Span bytes) {
    NpzReader *npz = (NpzReader *)reader;
    while (bytes.length > 0 && !error_failed(npz->error)) {
        const size_t skipped = MIN(bytes.length, npz->skipping);
        npz->skipping -= skipped;
        if (skipped > 0)
            bytes = span_after(bytes, skipped);
        else if (npz->place == AT_RECORD)
            read_record(npz, &bytes);
        else if (npz->place == AT_DESCRIPTOR)
            read_descriptor(npz, &bytes);
        else if (npz->place == AT_END)
            refuse(npz, "bytes follow its end");
        else
            (npz->is_deflated      ? read_deflated
             : npz->has_descriptor ? search_stored
                                   : read_stored)(npz, &bytes);
    }
    return !error_failed(npz->error);
}

static bool finish(Reader *reader, ReadResult *result) {
    NpzReader *npz = (NpzReader *)reader;
    if (npz->place != AT_END || npz->skipping > 0)
        return refuse(npz, "it ends too soon");
    if (npz->entries != npz->members)
        return refuse(npz, "its directory does not list the members that it has");
    return keys_finish(&npz->choice, npz->error) && npz->npy->finish(npz->npy, result);
}

static void close_reader(void *reader) {
    NpzReader *npz = reader;
    inflateEnd(&npz->stream);
    text_free(&npz->held);
    text_free(&npz->record);
}

Reader *npz_reader_open(Sink *sink, const ReadHints *hints) {
    NpzReader *npz = context_allocate(sink->context, 1, sizeof *npz);
    if (!npz || !context_defer(sink->context, close_reader, npz))
        return NULL;
    npz->reader = (Reader){feed, finish};
    npz->sink = sink;
    npz->record.payer = npz->held.payer = sink->context;
    npz->error = &sink->context->error;
    npz->choice.nearest.wanted = hints->key;
    npz->hints = *hints;
    return &npz->reader;
}
