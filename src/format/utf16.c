#include "format/utf16.h"

#include "format/unicode.h"

enum { PIECE_BYTES = 4096 };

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

Reader *utf16_reader_open(Context *context, bool big_endian, Reader *inner) {
    Utf16Reader *utf16 = inner ? context_allocate(context, 1, sizeof *utf16) : NULL;
    if (!utf16)
        return NULL;
    *utf16 = (Utf16Reader){
        {feed, finish}, inner, &context->error, unicode_open_utf16(context, big_endian)};
    return utf16->decoder ? &utf16->reader : NULL;
}
