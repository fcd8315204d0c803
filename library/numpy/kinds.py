"""Kinds of dtypes and values."""

from typing import Any

import numpy as np

from library.core import Array, DType, Like


def common_type(*arrays: Array) -> Any:
    """The floating or complex type that holds them all. Integers count as float64."""
    if any([a.dtype.kind == "b" for a in arrays]):
        raise TypeError("bools have no common type with numbers")
    return np.result_type(
        np.float16, *[a.dtype if a.dtype.kind in "fc" else float for a in arrays]
    ).type


def min_scalar_type(a: Like, /) -> DType:
    """The smallest dtype of its kind that has a number in its range; for an array, its dtype."""
    given = np.asarray(a)
    if given.ndim > 0 or given.dtype.kind == "b":
        return given.dtype
    value = given.item()
    if given.dtype.kind in "iu":
        bits = value.bit_length() if value >= 0 else (~value).bit_length() + 1
        size = min([size for size in (1, 2, 4, 8) if bits <= 8 * size])
        return np.dtype(f"{'u' if value >= 0 else 'i'}{size}")
    # These are NumPy's round bounds.
    if given.dtype.kind == "c":
        is_small = abs(value.real) < 3.4e38 and abs(value.imag) < 3.4e38
        return np.dtype(np.complex64) if is_small else given.dtype
    if abs(value) < 65000 or not np.isfinite(value) or given.dtype == np.float16:
        return np.dtype(np.float16)
    return np.dtype(np.float32) if abs(value) < 3.4e38 else given.dtype
