// Integer helpers, and numbers as they appear in messages.
#ifndef ARRAYD_BASE_NUMBERS_H
#define ARRAYD_BASE_NUMBERS_H

#include "base/span.h"

#include <stdint.h>

// Wide enough for every int64 and uint64, and for arithmetic that passes beyond them.
__extension__ typedef __int128 Integer;
__extension__ typedef unsigned __int128 UnsignedInteger;

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// For a >= 0 and b > 0.
static inline int64_t divide_up(int64_t a, int64_t b) {
    return a / b + (a % b != 0);
}

// The least n for which 2^n >= a, for a > 0.
static inline int log2_up(int64_t a) {
    return a == 1 ? 0 : 64 - __builtin_clzll((uint64_t)a - 1);
}

typedef struct {
    char text[48];
} NumberText;

NumberText integer_text(Integer value);

// Such as "1073741824 bytes (1.0 GiB)".
NumberText bytes_text(size_t bytes);

// Reads all of `text` as decimal digits with an optional sign. False if it is not, or overflows.
bool integer_parse(Span text, Integer *value);

// Reads a size such as 512MiB, 2G or 1.5GB. Only a unit that ends in a bare B is decimal.
bool bytes_parse(const char *text, size_t *bytes);

#endif
