"""What the distributions share. docs/random.md describes the streams, which are part of the API."""

from typing import Any

import numpy as np

from library.core import Array, DType, Like, fresh, guard, log_gamma_variate, real_array, writable

WIDE = np.dtype(np.float64)

# The least and the greatest value of a parameter, and their description.
Range = tuple[float, float, str]
NOT_NEGATIVE = (0.0, np.inf, "must not be negative")
POSITIVE = (5e-324, np.inf, "must be above 0")


def within(allowed: Range, value: Like, name: str, allows_nan: bool = True) -> Any:
    """NaN passes through a continuous distribution, as in NumPy, but no count can stand for it."""
    low, high, text = allowed
    if isinstance(value, (int, float)):
        if low <= value <= high or (allows_nan and value != value):
            return value
        raise ValueError(f"{name} {text}, not {value:g}")
    a = real_array(value, WIDE)
    fails = (a < low) | (a > high)
    return guard(a, fails if allows_nan else fails | np.isnan(a), "parameter")


def working(dtype: Any) -> DType:
    """The dtype in which values of a floating one are drawn."""
    asked = WIDE if dtype is None else np.dtype(dtype)
    if asked.kind != "f":
        raise TypeError(f"dtype must be float16, float32 or float64, not {asked}")
    return asked if asked.itemsize > 2 else np.dtype(np.float32)


def reals(values: Any, dtype: Any) -> Any:
    """The values in the floating dtype that was asked for."""
    working(dtype)
    return fresh(values.astype(dtype))


def counts(values: Any, dtype: Any) -> Any:
    """A count that the dtype cannot hold is an error."""
    asked = np.dtype(int if dtype is None else dtype)
    if asked.kind == "c":
        raise TypeError(f"dtype must be real, not {asked}")
    if asked.kind in "iu" and asked.itemsize < 8:
        values = guard(values, values > np.iinfo(asked).max, "parameter")
    return fresh(values.astype(asked))


def waiting(u: Array) -> Any:
    """Exponential values with the mean 1, from uniform ones."""
    return -np.log1p(-u)


def gamma_parts(keys: Array, shape: Array) -> tuple[Any, Any]:
    """Gamma values as scale * exp(logarithm), in which neither a tiny nor a huge one is lost."""
    return np.where((shape >= 1e20) & ~np.isinf(shape), shape, 1.0), log_gamma_variate(keys, shape)


def gamma_values(keys: Array, shape: Array) -> Any:
    scale, logarithm = gamma_parts(keys, shape)
    return scale * np.exp(logarithm)


def lifted(shape: Array, largest: Array) -> Array:
    """For gamma values that are only compared with one another. If even the largest of their shapes
    is so small that logarithms overflow, this magnifies it, which keeps the odds of each value."""
    return np.where(largest < 1e-300, shape * 2.0**200, shape)


def saturated(count: Array) -> Array:
    """A float64 count as an int64, or the largest of those."""
    return np.where(count < 2.0**63, count.astype(np.int64), 2**63 - 1)


def size_for(out: Array | None, size: Any, dtype: Any) -> Any:
    """The size of draws that may go into `out`."""
    if out is None:
        return size
    if writable(out).dtype != np.dtype(dtype):
        raise TypeError(f"out must be {np.dtype(dtype)}, not {out.dtype}")
    if not out.flags.forc:
        raise ValueError("out must be contiguous")
    return out.shape if size is None else size
