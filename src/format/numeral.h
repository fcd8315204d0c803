// Numbers as JSON and CSV spell them, read exactly: integers in all their 64 bits, and the rest
// rounded correctly to float64.
#ifndef ARRAYD_FORMAT_NUMERAL_H
#define ARRAYD_FORMAT_NUMERAL_H

#include "array/dtype.h"

enum { NUMERAL_MAX_LENGTH = 1100 }; // the longest exact decimal of a float64 fits

typedef enum {
    NUMERAL_POSITIVE, // an integer that uint64 holds
    NUMERAL_NEGATIVE, // one that int64 holds, written with a minus
    NUMERAL_HUGE,     // one that neither holds
    NUMERAL_FLOAT,
} NumeralKind;

typedef struct {
    union {
        uint64_t magnitude; // of the first two kinds
        double real;        // of the others; infinite if the number is beyond float64
    };
    NumeralKind kind;
    bool has_bare_mark; // no digit follows its decimal mark
} Numeral;

// Reads a sign, digits with at most one decimal `mark`, and an exponent, as far as they go. Returns
// where they end, or NULL if there is no digit or the number is too long.
const char *numeral_read(const char *text, const char *end, char mark, Numeral *numeral);

static inline bool numeral_is_exact(const Numeral *numeral) {
    return numeral->kind <= NUMERAL_NEGATIVE;
}

static inline bool numeral_is_infinite(const Numeral *numeral) {
    return !numeral_is_exact(numeral) && isinf(numeral->real);
}

static inline double numeral_real(const Numeral *numeral) {
    static const double signs[] = {[NUMERAL_POSITIVE] = 1, [NUMERAL_NEGATIVE] = -1};
    return numeral_is_exact(numeral) ? signs[numeral->kind] * (double)numeral->magnitude
                                     : numeral->real;
}

// Converts as numpy.array does. A value beyond the dtype's range is an error, for floats too.
bool numeral_convert(const Numeral *numeral, DType dtype, void *element, Error *error);

// The same, with the usual cases in line.
static inline bool numeral_store(const Numeral *numeral, DType dtype, void *element, Error *error) {
    if (dtype == DTYPE_FLOAT64) {
        memcpy(element, &(double){numeral_real(numeral)}, sizeof(double));
    } else if (dtype == DTYPE_INT64 && numeral_is_exact(numeral) &&
               numeral->magnitude <= INT64_MAX) {
        const int64_t sign = 1 - 2 * (numeral->kind == NUMERAL_NEGATIVE);
        memcpy(element, &(int64_t){sign * (int64_t)numeral->magnitude}, sizeof(int64_t));
    } else if (dtype == DTYPE_FLOAT32 && fabs(numeral_real(numeral)) < 0x1p127) {
        memcpy(element, &(float){(float)numeral_real(numeral)}, sizeof(float));
    } else {
        return numeral_convert(numeral, dtype, element, error);
    }
    return true;
}

#endif
