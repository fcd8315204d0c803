// The 14 element types, their names, and one value of any of them.
#ifndef ARRAYD_ARRAY_DTYPE_H
#define ARRAYD_ARRAY_DTYPE_H

#include "base/error.h"
#include "base/numbers.h"
#include "kernels/prelude.h"

// enumerator, name, kind, the type in kernels/, NumPy's short code, NumPy's other names
#define DTYPES(X)                                                                                  \
    X(BOOL, "bool", BOOL, u8, "b1", "? bool_")                                                     \
    X(INT8, "int8", SIGNED, i8, "i1", "b byte")                                                    \
    X(INT16, "int16", SIGNED, i16, "i2", "h short")                                                \
    X(INT32, "int32", SIGNED, i32, "i4", "i intc")                                                 \
    X(INT64, "int64", SIGNED, i64, "i8", "l q n p int int_ intp long longlong")                    \
    X(UINT8, "uint8", UNSIGNED, u8, "u1", "B ubyte")                                               \
    X(UINT16, "uint16", UNSIGNED, u16, "u2", "H ushort")                                           \
    X(UINT32, "uint32", UNSIGNED, u32, "u4", "I uintc")                                            \
    X(UINT64, "uint64", UNSIGNED, u64, "u8", "L Q N P uint uintp ulong ulonglong")                 \
    X(FLOAT16, "float16", FLOAT, f16, "f2", "e half")                                              \
    X(FLOAT32, "float32", FLOAT, f32, "f4", "f single")                                            \
    X(FLOAT64, "float64", FLOAT, f64, "f8", "d float double")                                      \
    X(COMPLEX64, "complex64", COMPLEX, c64, "c8", "F csingle")                                     \
    X(COMPLEX128, "complex128", COMPLEX, c128, "c16", "D complex cdouble")

#define DTYPE_ENUMERATOR(id, ...) DTYPE_##id,
typedef enum { DTYPES(DTYPE_ENUMERATOR) DTYPE_COUNT, DTYPE_NONE = DTYPE_COUNT } DType;

typedef enum { KIND_BOOL, KIND_UNSIGNED, KIND_SIGNED, KIND_FLOAT, KIND_COMPLEX } DTypeKind;

typedef union {
    unsigned char bytes[16]; // first, so that {0} clears all of it
    u8 as_u8;
    i64 as_i64;
    u64 as_u64;
    f16 as_f16;
    f32 as_f32;
    f64 as_f64;
    c64 as_c64;
    c128 as_c128;
} Scalar;

const char *dtype_name(DType dtype);
const char *dtype_code(DType dtype);
const char *dtype_aliases(DType dtype); // separated by spaces
const char *dtype_kernel_type(DType dtype);

static inline DTypeKind dtype_kind(DType dtype) {
#define DTYPE_KIND(id, name, kind, ...) KIND_##kind,
    static const u8 kinds[] = {DTYPES(DTYPE_KIND) KIND_BOOL};
    return (DTypeKind)kinds[dtype];
}

static inline size_t dtype_size(DType dtype) {
#define DTYPE_SIZE(id, name, kind, type, ...) sizeof(type),
    static const u8 sizes[] = {DTYPES(DTYPE_SIZE) 1};
    return sizes[dtype];
}

static inline bool dtype_is_integer(DType dtype) {
    return dtype_kind(dtype) == KIND_SIGNED || dtype_kind(dtype) == KIND_UNSIGNED;
}
static inline bool dtype_is_inexact(DType dtype) {
    return dtype_kind(dtype) >= KIND_FLOAT;
}
static inline bool dtype_is_complex(DType dtype) {
    return dtype_kind(dtype) == KIND_COMPLEX;
}

// The type of a complex dtype's parts; any other dtype itself.
DType dtype_part(DType dtype);

// DTYPE_NONE if there is none of that kind and size.
DType dtype_of(DTypeKind kind, size_t size);

// Any of NumPy's spellings for the machine's byte order, such as "float32", "f4", "<f4" or
// "single"; else DTYPE_NONE.
DType dtype_find(Span text);
bool dtype_parse(Span text, DType *dtype, Error *error);

// The same, and also a spelling such as ">f4". A dtype of one byte is never `big_endian`.
bool dtype_parse_ordered(Span text, DType *dtype, bool *big_endian, Error *error);

// The range of an integer dtype.
Integer dtype_lowest(DType dtype);
Integer dtype_highest(DType dtype);

// One element of a bool or integer dtype, and one of any dtype.
Integer dtype_read_integer(DType dtype, const void *element);
c128 dtype_read_complex(DType dtype, const void *element);

// Convert a Python number as numpy.array does: one that an integer dtype cannot hold is an error.
bool dtype_write_integer(DType dtype, Integer value, void *element, Error *error);
bool dtype_write_real(DType dtype, double value, void *element, Error *error);

#endif
