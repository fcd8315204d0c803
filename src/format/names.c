#include "format/names.h"

#include "format/unicode.h"

static bool is_utf8(Span text) {
    for (size_t length; text.length > 0; text = span_after(text, length))
        if ((length = span_utf8_length(text)) == 0)
            return false;
    return true;
}

// A NUL becomes U+FFFD. Without a decoder the rest is copied. Returns the end.
static char *write_name(char *out, Span text, Decoder *decoder) {
    while (text.length > 0) {
        Span part = {text.data, strnlen(text.data, text.length)};
        text = span_after(text, MAX(part.length, 1));
        out = part.length == 0 ? stpcpy(out, UNICODE_REPLACEMENT)
              : decoder        ? unicode_decode(decoder, &part, out)
                               : mempcpy(out, part.data, part.length);
    }
    *out = '\0';
    return out + 1;
}

bool names_make(Context *context, const Span *texts, size_t count, Names *names) {
    *names = (Names){0};
    if (count == 0)
        return true;
    size_t bytes = count * sizeof(char *);
    for (size_t i = 0; i < count; i++)
        bytes += UNICODE_MAX_GROWTH * texts[i].length + 1;
    Buffer *buffer = buffer_create_on_host(context, bytes);
    if (!buffer)
        return false;
    *names = (Names){count, buffer->data, buffer};
    char *out = (char *)(names->items + count);
    Decoder *windows = NULL;
    for (size_t i = 0; i < count; i++) {
        const bool decodes = !is_utf8(texts[i]);
        if (decodes && !windows && !(windows = unicode_open_windows_1252(context)))
            return false;
        names->items[i] = out;
        out = write_name(out, texts[i], decodes ? windows : NULL);
    }
    return true;
}
