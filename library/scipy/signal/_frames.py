"""Steps that convolutions, resampling and spectra share. An axis is valid and not negative."""

from typing import Any

import numpy as np

from library.core import Array, DType, Like, count_along, cut, gather
from library.numpy._steps import along, inexact, mapped_inside, zero_padded

EXTENSIONS = "constant edge wrap reflect symmetric antireflect antisymmetric smooth line"


def transformable(value: Like) -> Array:
    """In the dtype that SciPy's Fourier transforms work in."""
    a = inexact(value)
    return a.astype(np.float32) if a.dtype == np.float16 else a


def frames(a: Array, axis: int, width: int, hop: int = 1) -> Array:
    """A view of the stretches that begin every `hop` elements. They lie along a new last axis."""
    return cut(np.lib.stride_tricks.sliding_window_view(a, width, axis), axis, None, None, hop)


def constant_of(value: Like, dtype: DType) -> Array | None:
    """What lies beyond the edges, for `stretch`."""
    if value is None or (isinstance(value, (int, float)) and value == 0):
        return None
    a = np.asarray(value)
    if a.size != 1 or (a.dtype.kind == "c" and dtype.kind != "c"):
        raise ValueError(f"the value beyond the edges must be one number that {dtype} can hold")
    return a.reshape(()).astype(dtype)


def _beyond(a: Array, axis: int, places: Array, mode: str, value: Like) -> Any:
    n = a.shape[axis]
    basis = {"antisymmetric": "symmetric", "antireflect": "reflect"}.get(mode, mode)
    inside = mapped_inside(places, n, "edge" if mode in ("constant", "smooth", "line") else basis)
    near = gather(a, [inside if each == axis else None for each in range(a.ndim)])
    first, last = cut(a, axis, 0, 1), cut(a, axis, -1, None)
    places, inside = along(places, a.ndim, axis), along(inside, a.ndim, axis)
    if mode == "constant":
        return np.where(places == inside, near, value)
    if mode == "antisymmetric":
        return np.where(places // n % 2 == 1, -near, near)
    if n == 1 or mode not in ("antireflect", "smooth", "line"):
        return near
    if mode == "antireflect":
        turned = np.where(places % (2 * n - 2) < n, near, last + last - near)
        steps, slope = places // (2 * n - 2) * 2, last - first
        return np.where(steps == 0, turned, turned + steps.astype(a.dtype) * slope)
    ends = np.where(places < 0, cut(a, axis, 1, 2) - first, last - cut(a, axis, -2, -1))
    slope = ends if mode == "smooth" else (last - first) / (n - 1)
    return np.where(places == inside, near, near + (places - inside).astype(a.dtype) * slope)


def stretch(
    a: Array, axis: int, start: int, stop: int, mode: str = "constant", value: Like = None
) -> Any:
    """The elements from start to stop, of an axis that goes on by one of EXTENSIONS. The constant
    is 0 without a value."""
    n = a.shape[axis]
    if start >= 0 and stop <= n:
        return cut(a, axis, start, stop)
    if n == 0 or (mode == "constant" and value is None):
        padded = zero_padded(a, axis, max(-start, 0), max(stop - n, 0))
        return cut(padded, axis, max(start, 0), max(start, 0) + stop - start)
    return _beyond(a, axis, count_along(1, 0, stop - start) + start, mode, value)


def slid(longer: Array, weights: Array, axes: list[int]) -> Any:
    """The weighted sum of each window that fits, in the operands' common dtype."""
    dtype = np.result_type(longer, weights)
    working = np.float32 if dtype == np.float16 else dtype
    windows = np.lib.stride_tricks.sliding_window_view(longer, weights.shape, tuple(axes))
    terms = windows.astype(working) * weights.astype(working)
    return np.sum(terms, tuple(range(longer.ndim, terms.ndim))).astype(dtype)
