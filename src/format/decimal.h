// Floats as the shortest decimal that reads back to the same value of their dtype.
#ifndef ARRAYD_FORMAT_DECIMAL_H
#define ARRAYD_FORMAT_DECIMAL_H

#include "array/dtype.h"

enum { DECIMAL_MAX_LENGTH = 26 };

// Writes a finite float16, float32 or float64 as Python's repr does, and returns its end.
char *decimal_write_float(char *out, DType dtype, const void *element);

char *decimal_write_unsigned(char *out, uint64_t value);

#endif
