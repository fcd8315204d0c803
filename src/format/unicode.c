#include "format/unicode.h"

#include <errno.h>
#include <iconv.h>

enum { PIECE_BYTES = 4096 };

struct Decoder {
    iconv_t iconv;
    size_t unit; // bytes
};

static void close_decoder(void *decoder) {
    iconv_close(((Decoder *)decoder)->iconv);
}

static Decoder *open_decoder(Context *context, const char *encoding, size_t unit) {
    Decoder *decoder = context_allocate(context, 1, sizeof *decoder);
    if (!decoder)
        return NULL;
    *decoder = (Decoder){iconv_open("UTF-8", encoding), unit};
    if ((intptr_t)decoder->iconv != -1)
        return context_defer(context, close_decoder, decoder) ? decoder : NULL;
    if (errno == ENOMEM)
        (void)FAIL_HOST_MEMORY(&context->error);
    error_set(&context->error, ERROR_VALUE,
              "the server's C library lacks its gconv module for %s; save the file as UTF-8",
              encoding);
    return NULL;
}

Decoder *unicode_open_windows_1252(Context *context) {
    return open_decoder(context, "CP1252", 1);
}

char *unicode_decode(Decoder *decoder, Span *bytes, char *out) {
    char *in = (char *)bytes->data;
    size_t room = UNICODE_MAX_GROWTH * bytes->length;
    while (iconv(decoder->iconv, &in, &bytes->length, &out, &room) == (size_t)-1 &&
           errno == EILSEQ) {
        out = mempcpy(out, UNICODE_REPLACEMENT, strlen(UNICODE_REPLACEMENT));
        room -= strlen(UNICODE_REPLACEMENT);
        in += decoder->unit;
        bytes->length -= decoder->unit;
    }
    bytes->data = in;
    return out;
}

typedef struct {
    Reader reader, *inner;
    Error *error;
    Decoder *decoder;
    size_t held; // bytes of a character that is cut between two pieces
    char piece[PIECE_BYTES];
} Utf16Reader;

static bool feed(Reader *reader, Span bytes) {
    Utf16Reader *utf16 = (Utf16Reader *)reader;
    while (bytes.length > 0) {
        char text[UNICODE_MAX_GROWTH * PIECE_BYTES];
        const size_t taken = MIN(bytes.length, PIECE_BYTES - utf16->held);
        memcpy(utf16->piece + utf16->held, bytes.data, taken);
        bytes = span_after(bytes, taken);
        Span rest = {utf16->piece, utf16->held + taken};
        const char *end = unicode_decode(utf16->decoder, &rest, text);
        memmove(utf16->piece, rest.data, utf16->held = rest.length);
        if (!utf16->inner->feed(utf16->inner, (Span){text, (size_t)(end - text)}))
            return false;
    }
    return true;
}

static bool finish(Reader *reader, ReadResult *result) {
    Utf16Reader *utf16 = (Utf16Reader *)reader;
    return utf16->inner->finish(utf16->inner, result) &&
           (utf16->held == 0 ||
            FAIL(utf16->error, ERROR_VALUE,
                 "the UTF-16 text ends inside a character; send the file with curl -T"));
}

Reader *unicode_open_utf16(Context *context, bool big_endian, Reader *inner) {
    Utf16Reader *utf16 = inner ? context_allocate(context, 1, sizeof *utf16) : NULL;
    if (!utf16)
        return NULL;
    *utf16 = (Utf16Reader){{feed, finish},
                           inner,
                           &context->error,
                           open_decoder(context, big_endian ? "UTF-16BE" : "UTF-16LE", 2)};
    return utf16->decoder ? &utf16->reader : NULL;
}
