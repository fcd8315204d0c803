#include "format/names.h"

#include "format/unicode.h"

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
    for (size_t i = 0; i < count; i++) {
        names->items[i] = out;
        out = unicode_write_text(out, texts[i]);
        *out++ = '\0';
    }
    return true;
}
