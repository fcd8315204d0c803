"""Readers of the arguments that describe a recursive filter."""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, check, flag, number
from library.numpy._steps import inexact, vector, zero_padded

# Far beyond any filter whose design survives float64.
_MOST_ORDER, _MOST_ROOTS = 500, 2048


def line(value: Like, name: str) -> Array:
    """A single number counts as a vector."""
    return vector(np.atleast_1d(value), name)


def filled_line(value: Like, name: str) -> Array:
    a = line(value, name)
    if a.size == 0:
        raise ValueError(f"{name} must not be empty")
    return a


def short_line(value: Like, name: str) -> Array:
    """Roots or coefficients, for work that grows with the square of their number."""
    a = line(value, name)
    if a.size > _MOST_ROOTS:
        raise ValueError(f"{name} may have up to {_MOST_ROOTS} elements, not {a.size}")
    return a


def fitted(lines: Array, count: int) -> Array:
    """Cut off, or filled up with zeros."""
    return zero_padded(lines[..., :count], -1, 0, max(count - lines.shape[-1], 0))


def section_rows(value: Like) -> Array:
    sos = inexact(value)
    if sos.ndim != 2 or sos.shape[1] != 6 or sos.size == 0:
        raise ValueError(f"sos must have shape (n_sections, 6), not {sos.shape}")
    return sos


def sections_of(value: Like) -> Array:
    """Those that can be run, in their own dtype."""
    sos = np.atleast_2d(value)
    check(section_rows(sos)[:, 3] == 1, ValueError("sos[:, 3] should be all ones"))
    return sos


def leading_zeros(is_zero: Like) -> int:
    """How many a vector of truths begins with."""
    return int(np.sum(np.logical_and.accumulate(is_zero)))


def denominator(value: Like) -> Array:
    """From its first coefficient that is not 0."""
    a = inexact(line(value, "the denominator"))
    a = a[leading_zeros(a == 0) :]
    if a.size == 0:
        raise ValueError("the denominator must have a coefficient that is not 0")
    return a


def gain(k: Any) -> Any:
    if np.size(k) != 1:
        raise ValueError("k must be a single gain")
    return k if isinstance(k, (int, float, complex)) else np.asarray(k).reshape(())


def rate(fs: Any, default: float | None = None) -> float:
    if fs is None and default is not None:
        return default
    if fs is None or isinstance(fs, str) or np.ndim(fs) > 0:
        raise ValueError("the sampling frequency fs must be a single number")
    return number(fs)


def order_of(N: Any) -> int:
    order = number(N)
    if not 0 <= order <= _MOST_ORDER or order % 1:
        raise ValueError(f"a filter's order must be an integer from 0 to {_MOST_ORDER}, not {N}")
    return int(order)


def own_namespace(xp: Any, device: Any) -> None:
    if xp is not None or device is not None:
        raise TypeError("xp and device are not supported; the request chooses the device")


def ripple(decibels: Any) -> float:
    """The e for which a power of 1 / (1 + e**2) is that far down."""
    return math.sqrt(math.expm1(number(decibels) * (math.log(10) / 10)))


def frequencies(value: Like, analog: bool, fs: Any) -> list[float]:
    """Those of a digital filter as fractions of Nyquist's."""
    if flag(analog) and fs is not None:
        raise ValueError("an analog filter has no fs")
    is_plain = isinstance(value, (list, tuple)) and all([np.isscalar(each) for each in value])
    values = value if is_plain else [value] if np.isscalar(value) else np.ravel(value).tolist()
    return [2 * number(each) / rate(fs, 2.0) for each in values]
