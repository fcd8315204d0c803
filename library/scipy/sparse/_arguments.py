"""Readers of the arguments of sparse matrices."""

from typing import Any

import numpy as np

from library.core import Array, DType, Like, check, choice, integer
from library.scipy.sparse._entries import Shape


def index_dtype(largest: int, is_wide: bool = False) -> DType:
    return np.dtype(np.int64 if is_wide or largest >= 2**31 else np.int32)


def is_whole(value: Any) -> bool:
    if isinstance(value, (np.ndarray, np.generic)):
        return value.ndim == 0 and value.dtype.kind in "iu"
    return isinstance(value, int)


def is_dense(value: Any) -> bool:
    """Whether it is a number or makes an array."""
    return isinstance(value, (int, float, complex, np.generic, np.ndarray, list, tuple, range))


def shape_of(value: Any, allows_vector: bool) -> Shape:
    shape = tuple([integer(each) for each in value])
    if len(shape) != 2 and not (allows_vector and len(shape) == 1):
        raise ValueError(f"the shape must have {'1 or ' * allows_vector}2 axes, unlike {shape}")
    if min(shape) < 0 or max(shape) >= 2**63:
        raise ValueError(f"the shape {shape} has an extent that is negative or too large")
    return shape


def plane_of(shape: Shape) -> Shape:
    """A vector counts as one row."""
    return (1, *shape)[-2:]


def values_of(value: Like, dtype: Any = None, copy: bool = False) -> Array:
    if not is_dense(value):
        raise ValueError(f"a {type(value).__name__} is not an array of numbers")
    values = np.array(value, dtype) if copy else np.asarray(value, dtype)
    if values.dtype == np.float16:
        raise ValueError("a sparse matrix cannot hold float16; use float32")
    return values


def indices_of(value: Like, name: str) -> Array:
    """As int32 where the dtype fits in that, and else as int64."""
    a = values_of(value)
    if a.ndim != 1 or a.dtype.kind == "c":
        raise ValueError(f"{name} must be a vector of integers, not {a.dtype} of shape {a.shape}")
    if a.dtype.kind == "f":
        check(a == np.trunc(a), ValueError(f"{name} must be integers"))
    fits = np.can_cast(a.dtype, np.int32) or (a.size == 0 and a.dtype.kind == "f")
    return np.asarray(a, np.int32 if fits else np.int64)


def extent_of(indices: Array) -> int:
    """The least that holds them."""
    if indices.size == 0:
        raise ValueError("without entries the shape cannot be inferred; give it")
    return max(int(np.max(indices)) + 1, 0)


def require_vector(a: Any, name: str, size: int, kinds: str = "iu") -> None:
    """The arrays of a matrix are attributes, which may have been given any value."""
    if not isinstance(a, np.ndarray) or a.shape != (size,) or a.dtype.kind not in kinds:
        found = f"{a.dtype} of shape {a.shape}" if isinstance(a, np.ndarray) else type(a).__name__
        wanted = "integers" if kinds == "iu" else "numbers"
        raise ValueError(f"{name} must be a vector of {size} {wanted}, not {found}")


def checked(indices: Array, name: str, extent: int) -> Array:
    """As int64."""
    wide = np.asarray(indices, np.int64)
    message = f"a sparse matrix's {name} must be at least 0 and below {extent}"
    check((wide >= 0) & (wide < extent), ValueError(message))
    return wide


def format_of(name: Any, default: str) -> str:
    if name in ("bsr", "dok", "lil"):
        raise NotImplementedError(f"there is no format {name!r}; use csr, csc, coo or dia")
    if name is not None and not isinstance(name, str):
        raise TypeError(f"a format is a string, not a {type(name).__name__}")
    return default if name is None else choice(name, "format", "csr csc coo dia")
