#include "format/base64.h"

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_encode(Text *out, Span bytes) {
    const size_t length = (bytes.length + 2) / 3 * 4;
    char *end = text_reserve(out, length);
    if (!end)
        return;
    for (size_t at = 0; at < bytes.length; at += 3) {
        const size_t left = bytes.length - at;
        unsigned group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < left ? (unsigned char)bytes.data[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            *end++ = (char)(i <= left ? alphabet[group >> (18 - 6 * i) & 63] : '=');
    }
    text_advance(out, length);
}

bool base64_decode(Span text, unsigned char *out, size_t *length) {
    unsigned char values[256] = {0}; // one more than each character's value
    for (unsigned char i = 0; i < 64; i++)
        values[(unsigned char)alphabet[i]] = i + 1;
    unsigned group = 0, bits = 0, padding = 0;
    *length = 0;
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char c = (unsigned char)text.data[i];
        padding += c == '=';
        if (c == '=' || c == '\n' || c == '\r')
            continue;
        if (values[c] == 0 || padding > 0)
            return false;
        group = group << 6 | (values[c] - 1U);
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            out[(*length)++] = (unsigned char)(group >> bits);
        }
    }
    return bits < 6 && (padding == 0 || padding == bits / 2);
}
