#include "format/unicode.h"

enum { REPLACEMENT = 0xFFFD, LEADING = 0xD800, TRAILING = 0xDC00, SURROGATES = 0x400 };

static char *write_point(char *out, unsigned point) {
    const int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *out++ = (char)(more ? 0xFF80U >> more | point >> 6 * more : point);
    for (int i = more - 1; i >= 0; i--)
        *out++ = (char)(0x80 | (point >> 6 * i & 0x3F));
    return out;
}

static bool is_utf8(Span text) {
    for (size_t length; text.length > 0; text = span_after(text, length))
        if ((length = span_utf8_length(text)) == 0)
            return false;
    return true;
}

char *unicode_write_text(char *out, Span text) {
    // Bytes 0x80 to 0x9F of Windows-1252. The others are their own code points.
    static const uint16_t windows[] = {
        0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    const bool copies = is_utf8(text);
    for (size_t i = 0; i < text.length; i++) {
        const uint8_t byte = (uint8_t)text.data[i];
        if (byte == 0)
            out = write_point(out, REPLACEMENT);
        else if (copies)
            *out++ = text.data[i];
        else
            out = write_point(out, byte >= 0x80 && byte < 0xA0 ? windows[byte - 0x80] : byte);
    }
    return out;
}

static char *decode_unit(Utf16Decoder *decoder, unsigned unit, char *out) {
    const unsigned waiting = decoder->surrogate;
    const bool trails = unit - TRAILING < SURROGATES;
    decoder->surrogate = unit - LEADING < SURROGATES ? (uint16_t)unit : 0;
    if (waiting && trails)
        return write_point(out, 0x10000 + (waiting - LEADING) * SURROGATES + unit - TRAILING);
    if (waiting)
        out = write_point(out, REPLACEMENT);
    return decoder->surrogate ? out : write_point(out, trails ? REPLACEMENT : unit);
}

char *utf16_decode(Utf16Decoder *decoder, Span bytes, char *out) {
    for (size_t i = 0; i < bytes.length; i++) {
        const uint8_t byte = (uint8_t)bytes.data[i];
        if (decoder->has_byte)
            out = decode_unit(decoder, utf16_unit(decoder->big_endian, decoder->byte, byte), out);
        decoder->byte = byte;
        decoder->has_byte = !decoder->has_byte;
    }
    return out;
}
