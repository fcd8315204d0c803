#include "array/dtype.h"

#include "base/suggestion.h"

typedef struct {
    const char *name, *kernel_type, *code, *aliases;
    DTypeKind kind;
    size_t size;
} DTypeRow;

#define DTYPE_ROW(id, name, kind, type, code, aliases)                                             \
    {name, #type, code, aliases, KIND_##kind, sizeof(type)},
static const DTypeRow rows[] = {DTYPES(DTYPE_ROW){"none", "", "", "", KIND_BOOL, 1}};

const char *dtype_name(DType dtype) {
    return rows[dtype].name;
}

const char *dtype_code(DType dtype) {
    return rows[dtype].code;
}

const char *dtype_aliases(DType dtype) {
    return rows[dtype].aliases;
}

const char *dtype_kernel_type(DType dtype) {
    return rows[dtype].kernel_type;
}

DType dtype_part(DType dtype) {
    return dtype_is_complex(dtype) ? dtype_of(KIND_FLOAT, dtype_size(dtype) / 2) : dtype;
}

DType dtype_of(DTypeKind kind, size_t size) {
    DType dtype = 0;
    while (dtype < DTYPE_COUNT && (rows[dtype].kind != kind || rows[dtype].size != size))
        dtype++;
    return dtype;
}

DType dtype_find(Span text) {
    if (text.length > 1 && (text.data[0] == '<' || text.data[0] == '=' || text.data[0] == '|'))
        text = span_after(text, 1);
    for (DType dtype = 0; dtype < DTYPE_COUNT; dtype++)
        if (span_is(text, rows[dtype].name) || span_is(text, rows[dtype].code))
            return dtype;
    DType dtype = 0;
    while (dtype < DTYPE_COUNT && !span_among(text, rows[dtype].aliases))
        dtype++;
    return dtype;
}

bool dtype_parse(Span text, DType *dtype, Error *error) {
    *dtype = dtype_find(text);
    if (*dtype != DTYPE_NONE)
        return true;
    Suggestion nearest = {.wanted = text};
    for (DType known = 0; known < DTYPE_COUNT; known++)
        suggestion_offer(&nearest, span_of(rows[known].name));
    return FAIL(error, ERROR_TYPE,
                "data type '%.*s' not understood: the dtypes are bool, int8 to int64, uint8 to "
                "uint64, float16 to float64, complex64 and complex128%s",
                SPAN_PRINT(text), nearest.text);
}

bool dtype_parse_ordered(Span text, DType *dtype, bool *big_endian, Error *error) {
    *dtype = span_starts_with(text, ">") ? dtype_find(span_after(text, 1)) : DTYPE_NONE;
    *big_endian = dtype_size(*dtype) > 1;
    return *dtype != DTYPE_NONE || dtype_parse(text, dtype, error);
}

Integer dtype_lowest(DType dtype) {
    return dtype_kind(dtype) == KIND_SIGNED ? -dtype_highest(dtype) - 1 : 0;
}

Integer dtype_highest(DType dtype) {
    return ((Integer)1 << (8 * dtype_size(dtype) - (dtype_kind(dtype) == KIND_SIGNED))) - 1;
}

Integer dtype_read_integer(DType dtype, const void *element) {
    u64 bits = 0;
    memcpy(&bits, element, dtype_size(dtype));
    return bits > dtype_highest(dtype) ? bits + 2 * dtype_lowest(dtype) : bits;
}

c128 dtype_read_complex(DType dtype, const void *element) {
    Scalar value = {0};
    memcpy(value.bytes, element, dtype_size(dtype));
    switch (dtype) {
    case DTYPE_FLOAT16:
        return (c128){f32_from_f16(value.as_f16), 0};
    case DTYPE_FLOAT32:
    case DTYPE_COMPLEX64:
        return (c128){value.as_c64.re, value.as_c64.im};
    case DTYPE_FLOAT64:
    case DTYPE_COMPLEX128:
        return value.as_c128;
    default:
        return (c128){(double)dtype_read_integer(dtype, element), 0};
    }
}

static void write_inexact(DType dtype, double value, void *element) {
    Scalar scalar = {0};
    if (dtype == DTYPE_FLOAT16)
        scalar.as_f16 = f16_from_f64(value);
    else if (dtype_part(dtype) == DTYPE_FLOAT32)
        scalar.as_f32 = (f32)value;
    else
        scalar.as_f64 = value;
    memcpy(element, scalar.bytes, dtype_size(dtype));
}

bool dtype_write_integer(DType dtype, Integer value, void *element, Error *error) {
    if (dtype_is_inexact(dtype)) {
        write_inexact(dtype, (double)value, element);
        return true;
    }
    if (dtype == DTYPE_BOOL)
        value = value != 0;
    else if (value < dtype_lowest(dtype) || value > dtype_highest(dtype))
        return FAIL(error, ERROR_OVERFLOW, "the integer %s is out of bounds for %s",
                    integer_text(value).text, dtype_name(dtype));
    const u64 bits = (u64)value;
    memcpy(element, &bits, dtype_size(dtype));
    return true;
}

bool dtype_write_real(DType dtype, double value, void *element, Error *error) {
    if (dtype_is_inexact(dtype)) {
        write_inexact(dtype, value, element);
        return true;
    }
    if (dtype == DTYPE_BOOL)
        return dtype_write_integer(dtype, value != 0, element, error);
    if (isnan(value))
        return FAIL(error, ERROR_VALUE, "NaN cannot be converted to %s", dtype_name(dtype));
    if (fabs(value) > 0x1p100)
        return FAIL(error, ERROR_OVERFLOW, "%g is out of bounds for %s", value, dtype_name(dtype));
    return dtype_write_integer(dtype, (Integer)value, element, error);
}
