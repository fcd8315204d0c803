#include "format/compression.h"

#include <strings.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    PIECE_BYTES = 128 * 1024,
    // An upload may inflate to this many bytes, and this many more for each that it takes.
    FREE_EXPANSION = 1 << 30,
    MAX_RATIO = 100,
    MAX_WINDOW_BITS = 27, // of zstd: what its highest level and --long use
    GZIP_WINDOW_BITS = MAX_WBITS + 16,
};

typedef struct {
    Reader reader, *inner;
    Sink *sink;
    const ReadHints *hints;
    Error *error;
    z_stream gzip;
    ZSTD_DCtx *zstd; // NULL for gzip
    size_t charged;  // for its window
    bool is_whole;   // a member or a frame has just ended; another may follow
    char piece[PIECE_BYTES];
} Inflater;

// pzstd opens its files with a frame that is to be skipped.
Compression compression_find(Span head) {
    uint32_t magic = 0;
    if (head.length > 0)
        memcpy(&magic, head.data, MIN(head.length, sizeof magic));
    if (magic == ZSTD_MAGICNUMBER ||
        (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START)
        return COMPRESSION_ZSTD;
    return span_starts_with(head, "\x1F\x8B\x08") ? COMPRESSION_GZIP : COMPRESSION_NONE;
}

static bool is_named(Span name, const char *word) {
    return name.length == strlen(word) && strncasecmp(name.data, word, name.length) == 0;
}

bool compression_parse(Span name, Compression *compression, Error *error) {
    *compression = is_named(name, "gzip") || is_named(name, "x-gzip") ? COMPRESSION_GZIP
                   : is_named(name, "zstd")                           ? COMPRESSION_ZSTD
                                                                      : COMPRESSION_NONE;
    return *compression || name.length == 0 || is_named(name, "identity") ||
           FAIL(error, ERROR_VALUE,
                "the Content-Encoding '%.*s' is not supported; an upload may have gzip or zstd",
                SPAN_PRINT(name));
}

bool compression_check(Integer packed, Integer inflated, Error *error) {
    return inflated <= FREE_EXPANSION + MAX_RATIO * packed ||
           FAIL(error, ERROR_TOO_LARGE,
                "the file expands beyond the limit of %d GiB plus %d times its compressed size; "
                "send it without compression",
                FREE_EXPANSION >> 30, MAX_RATIO);
}

bool compression_count(Sink *sink, const ReadHints *hints, size_t packed, size_t inflated) {
    sink->packed += hints->is_inflated ? 0 : packed;
    sink->inflated += inflated;
    return compression_check(sink->packed, sink->inflated, &sink->context->error) &&
           context_check(sink->context);
}

static bool refuse(const Inflater *inflater, const char *problem) {
    return FAIL(inflater->error, ERROR_VALUE,
                "the %s data is damaged (%s); send the whole file with curl -T",
                inflater->zstd ? "zstd" : "gzip", problem);
}

// Each of these two takes what it can from `in`, and fills `out` as far as it can.
static bool step_gzip(Inflater *inflater, ZSTD_inBuffer *in, ZSTD_outBuffer *out) {
    z_stream *stream = &inflater->gzip;
    if (inflater->is_whole && inflateReset(stream) != Z_OK)
        return FAIL_HOST_MEMORY(inflater->error);
    stream->next_in = in->src;
    stream->avail_in = (uInt)in->size;
    stream->next_out = out->dst;
    stream->avail_out = (uInt)out->size;
    const int status = inflate(stream, Z_NO_FLUSH);
    in->pos = in->size - stream->avail_in;
    out->pos = out->size - stream->avail_out;
    inflater->is_whole = status == Z_STREAM_END;
    if (status == Z_MEM_ERROR)
        return FAIL_HOST_MEMORY(inflater->error);
    return status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR ||
           refuse(inflater, stream->msg ? stream->msg : zError(status));
}

static bool step_zstd(Inflater *inflater, ZSTD_inBuffer *in, ZSTD_outBuffer *out) {
    const size_t status = ZSTD_decompressStream(inflater->zstd, out, in);
    inflater->is_whole = status == 0;
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
        return FAIL_HOST_MEMORY(inflater->error);
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
        return FAIL(inflater->error, ERROR_TOO_LARGE,
                    "the zstd data needs a window of more than %d MiB; compress it with --long=%d "
                    "or less",
                    1 << (MAX_WINDOW_BITS - 20), MAX_WINDOW_BITS);
    if (ZSTD_isError(status))
        return refuse(inflater, ZSTD_getErrorName(status));
    const size_t charged = inflater->charged;
    inflater->charged = MAX(charged, ZSTD_sizeof_DCtx(inflater->zstd));
    return inflater->charged == charged ||
           context_charge(inflater->sink->context, inflater->charged - charged);
}

// A zstd frame usually states its size, which spares inflating up to the limit.
static bool check_stated_size(const Inflater *inflater, Span bytes) {
    if (!inflater->zstd || inflater->sink->packed > 0 || inflater->hints->length < 0)
        return true;
    const unsigned long long size = ZSTD_getFrameContentSize(bytes.data, bytes.length);
    return size >= ZSTD_CONTENTSIZE_ERROR ||
           compression_check(inflater->hints->length, size, inflater->error);
}

static bool feed(Reader *reader, Span bytes) {
    Inflater *inflater = (Inflater *)reader;
    if (!check_stated_size(inflater, bytes))
        return false;
    for (bool has_more = false; bytes.length > 0 || has_more;) {
        ZSTD_inBuffer in = {bytes.data, MIN(bytes.length, PIECE_BYTES)};
        ZSTD_outBuffer out = {inflater->piece, PIECE_BYTES};
        if (!(inflater->zstd ? step_zstd : step_gzip)(inflater, &in, &out) ||
            !compression_count(inflater->sink, inflater->hints, in.pos, out.pos) ||
            !inflater->inner->feed(inflater->inner, (Span){inflater->piece, out.pos}))
            return false;
        bytes = span_after(bytes, in.pos);
        has_more = out.pos == out.size && !inflater->is_whole;
    }
    return true;
}

static bool finish(Reader *reader, ReadResult *result) {
    Inflater *inflater = (Inflater *)reader;
    return inflater->is_whole ? inflater->inner->finish(inflater->inner, result)
                              : refuse(inflater, "it ends too soon");
}

static void close_reader(void *reader) {
    Inflater *inflater = reader;
    inflateEnd(&inflater->gzip);
    ZSTD_freeDCtx(inflater->zstd);
}

Reader *compression_open(Compression compression, Sink *sink, const ReadHints *hints,
                         Reader *inner) {
    Context *context = sink->context;
    Inflater *inflater = inner ? context_allocate(context, 1, sizeof *inflater) : NULL;
    if (!inflater || !context_defer(context, close_reader, inflater))
        return NULL;
    inflater->reader = (Reader){feed, finish};
    inflater->inner = inner;
    inflater->sink = sink;
    inflater->hints = hints;
    inflater->error = &context->error;
    const bool ok = compression == COMPRESSION_GZIP
                        ? inflateInit2(&inflater->gzip, GZIP_WINDOW_BITS) == Z_OK
                        : (inflater->zstd = ZSTD_createDCtx()) &&
                              !ZSTD_isError(ZSTD_DCtx_setParameter(
                                  inflater->zstd, ZSTD_d_windowLogMax, MAX_WINDOW_BITS));
    return ok || FAIL_HOST_MEMORY(&context->error) ? &inflater->reader : NULL;
}
