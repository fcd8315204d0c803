#include "array/promotion.h"

DType promote_to_inexact(DType dtype) {
    if (dtype_is_inexact(dtype))
        return dtype;
    return dtype_of(KIND_FLOAT, MIN(2 * dtype_size(dtype), 8));
}

DType promote(DType a, DType b) {
    if (a == b || b == DTYPE_NONE)
        return a;
    if (a == DTYPE_NONE)
        return b;
    const DType low = dtype_kind(a) <= dtype_kind(b) ? a : b, high = low == a ? b : a;
    const DTypeKind kind = dtype_kind(high);
    if (low == DTYPE_BOOL)
        return high;
    if (dtype_kind(low) == kind)
        return dtype_of(kind, MAX(dtype_size(low), dtype_size(high)));
    if (kind == KIND_SIGNED) {
        const size_t size = MAX(2 * dtype_size(low), dtype_size(high));
        return size > 8 ? DTYPE_FLOAT64 : dtype_of(KIND_SIGNED, size);
    }
    const size_t part = MAX(dtype_size(promote_to_inexact(low)), dtype_size(dtype_part(high)));
    return dtype_of(kind, kind == KIND_COMPLEX ? 2 * part : part);
}

DType promote_weak(DType array, DType weak) {
    if (array == DTYPE_NONE || weak == DTYPE_NONE)
        return promote(array, weak);
    if (dtype_kind(weak) <= dtype_kind(array) || (dtype_is_integer(weak) && array != DTYPE_BOOL))
        return array;
    return dtype_kind(array) == KIND_FLOAT ? promote(array, DTYPE_COMPLEX64) : weak;
}

DType promote_for_sum(DType dtype) {
    if (dtype_is_inexact(dtype))
        return dtype;
    return dtype_kind(dtype) == KIND_UNSIGNED ? DTYPE_UINT64 : DTYPE_INT64;
}

bool casts_safely(DType from, DType to) {
    return promote(from, to) == to;
}

bool casts_within_kind(DType from, DType to) {
    return dtype_kind(from) <= dtype_kind(to);
}
