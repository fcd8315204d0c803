"""Repeating and triangles."""

from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    any_true,
    axis_of,
    count_along,
    cut,
    fresh,
    integer,
    integers,
    require_cast,
    row,
)
from library.numpy._steps import resized, with_axis


def _repeated(a: Array, axis: int, times: int, singly: bool) -> Array:
    """Each element `times` if `singly`, and else the whole."""
    if times == 1:
        return a
    opened = np.expand_dims(a, axis + singly)
    spread = np.broadcast_to(opened, resized(opened.shape, axis + singly, times))
    return spread.reshape(resized(a.shape, axis, a.shape[axis] * times))


def tile(A: Like, reps: Any) -> Any:
    """The whole array repeated along axes."""
    times = integers(reps)
    a = np.array(A, ndmin=len(times))
    for axis, count in enumerate(times, a.ndim - len(times)):
        a = _repeated(a, axis, count, False)
    return a if all(count == 1 for count in times) else fresh(a)


@row(also="ndarray.repeat")
def repeat(a: Like, repeats: Like, axis: int | None = None) -> Any:
    """Each element repeated along an axis."""
    a, axis = with_axis(a, axis)
    if type(repeats) is int and 0 <= repeats < 2**31:
        return fresh(_repeated(a, axis, repeats, True))
    times = np.asarray(repeats, None if isinstance(repeats, (np.ndarray, np.generic)) else np.int64)
    require_cast(times.dtype, np.int64, "safe")
    if times.ndim > 1 or times.size not in (1, a.shape[axis]):
        raise ValueError(
            f"repeats of shape {times.shape} do not match axis {axis} of shape {a.shape}"
        )
    times = times.astype(np.int64)
    if times.size == 1:
        return fresh(_repeated(a, axis, integer(times.reshape(())), True))
    # In float64 the total cannot wrap, and it is exact for any array that can exist.
    total = float(np.sum(times, dtype=np.float64))
    if any_true(times < 0) or total >= 2.0**53:
        raise ValueError("repeats must not be negative, and must sum to less than 2**53")
    return np.take(
        a, np.searchsorted(np.cumsum(times), count_along(1, 0, int(total)), "right"), axis
    )


def _rolled(a: Array, shift: int, axis: int) -> Any:
    moved = shift % (a.shape[axis] or 1)
    parts = cut(a, axis, -moved, None), cut(a, axis, None, -moved)
    return np.concatenate(parts, axis) if moved else a


def roll(a: Like, shift: Any, axis: Any = None) -> Any:
    """The elements moved round along axes."""
    a, shifts = np.asarray(a), integers(shift)
    if axis is None:
        total = shifts[0] if len(shifts) == 1 else sum(shifts)
        if a.ndim == 1:
            return fresh(_rolled(a, total, 0))
        return fresh(_rolled(a.reshape(-1), total, 0).reshape(a.shape))
    rolled, axes = a, integers(axis)
    if len(shifts) != len(axes) and len(shifts) != 1 and len(axes) != 1:
        raise ValueError(f"there are {len(shifts)} shifts for {len(axes)} axes")
    for i in range(len(axes) if len(shifts) == 1 else len(shifts)):
        rolled = _rolled(rolled, shifts[i % len(shifts)], axis_of(axes[i % len(axes)], a.ndim))
    return fresh(rolled, a)


def _triangle(m: Like, k: int, is_upper: bool) -> Any:
    a, k = np.asarray(m), integer(k)
    if a.ndim == 0:
        raise TypeError("the array has no axes")
    distances = count_along(2, 1, a.shape[-1]) - count_along(2, 0, a.shape[-min(a.ndim, 2)])
    return fresh(np.where(distances < k if is_upper else distances > k, np.zeros((), a.dtype), a))


def tril(m: Like, k: int = 0) -> Any:
    """Zeros above the k-th diagonal."""
    return _triangle(m, k, False)


def triu(m: Like, k: int = 0) -> Any:
    """Zeros below the k-th diagonal."""
    return _triangle(m, k, True)


@row(view=True)
def diag(v: Like, k: int = 0) -> Array:
    """A matrix's k-th diagonal, or the matrix with this one."""
    a, k = np.asarray(v), integer(k)
    if a.ndim == 2:
        return np.diagonal(a, k)
    if a.ndim != 1:
        raise ValueError(f"one or two axes are needed, not shape {a.shape}")
    extent = a.size + abs(k)
    result = np.zeros((extent, extent), a.dtype)
    result.reshape(-1)[k if k >= 0 else -k * extent :: extent + 1][: a.size] = a
    return result


def diagflat(v: Like, k: int = 0) -> Array:
    """The matrix with all the elements on its k-th diagonal."""
    return diag(np.reshape(v, -1), k)
