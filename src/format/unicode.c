#include "format/unicode.h"

#include <errno.h>
#include <iconv.h>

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

Decoder *unicode_open_utf16(Context *context, bool big_endian) {
    return open_decoder(context, big_endian ? "UTF-16BE" : "UTF-16LE", 2);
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
