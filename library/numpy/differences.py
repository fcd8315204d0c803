"""Differences and sampled curves."""

import math
from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    axes_of,
    axis_of,
    cut,
    fresh,
    integer,
    number,
    require_cast,
    row,
)
from library.numpy._steps import along, inexact, is_inexact, resized, zero_padded


@row(view=True)
def diff(a: Like, n: int = 1, axis: int = -1, prepend: Like = None, append: Like = None) -> Any:
    """The n-th differences between neighbours."""
    a, n = np.asarray(a), integer(n)
    if n == 0:
        return a
    if n < 0 or a.ndim == 0:
        raise ValueError("n must not be negative, and the array needs an axis")
    axis = axis_of(axis, a.ndim)
    if prepend is not None or append is not None:
        parts = [np.asarray(part) for part in (prepend, a, append) if part is not None]
        edge = resized(a.shape, axis, 1)
        a = np.concatenate([np.broadcast_to(p, edge) if p.ndim == 0 else p for p in parts], axis)
    difference = np.not_equal if a.dtype.kind == "b" else np.subtract
    while True:
        a, n = difference(cut(a, axis, 1, None), cut(a, axis, None, -1)), n - 1
        if n == 0 or a.shape[axis] == 0:
            return a


def ediff1d(ary: Like, to_end: Like = None, to_begin: Like = None) -> Array:
    """The differences of the flattened array."""
    a = np.ravel(ary)
    parts = [a[1:] - a[:-1]]
    for place, given in ((0, to_begin), (2, to_end)):
        if given is not None:
            end = np.ravel(given)
            require_cast(end.dtype, a.dtype, "same_kind")
            parts.insert(place, end.astype(a.dtype))
    return np.concatenate(parts)


def _steps(spacing: Like, f: Array, axis: int) -> Array:
    """Between neighbours along the axis, in f's dtype. Even ones have no axes."""
    x = np.asarray(spacing)
    require_cast(x.dtype, np.float64, "safe")
    x = x.astype(np.float64)
    if x.ndim == 0:
        return x.astype(f.dtype)
    if x.shape != (f.shape[axis],):
        raise ValueError(
            f"coordinates of shape {x.shape} do not match axis {axis} of shape {f.shape}"
        )
    return along(x[1:] - x[:-1], f.ndim, axis).astype(f.dtype)


def _differentiate(f: Array, steps: Array, axis: int, edge_order: int) -> Any:
    def step(start: int, count: int) -> Any:
        return cut(steps, axis, start, start + count) if steps.ndim else steps

    def slope(start: int, count: int) -> Any:
        rise = cut(f, axis, start + 1, start + 1 + count) - cut(f, axis, start, start + count)
        return rise / step(start, count)

    def bend(near: int, far: int, count: int) -> Any:
        """What the parabola through three points adds to the slope of the step `near`."""
        share = step(near, count) / (step(near, count) + step(far, count))
        return (slope(far, count) - slope(near, count)) * share

    inner = f.shape[axis] - 2
    if steps.ndim:
        middle = slope(0, inner) + bend(0, 1, inner)
    else:
        middle = (cut(f, axis, 2, None) - cut(f, axis, None, -2)) / (steps + steps)
    first, last = slope(0, 1), slope(inner, 1)
    if edge_order == 2:
        first, last = first - bend(0, 1, 1), last - bend(inner, inner - 1, 1)
    return fresh(np.concatenate([first, middle, last], axis), f)


def gradient(f: Like, *varargs: Like, axis: Any = None, edge_order: int = 1) -> Any:
    """Central differences along each axis, with spacings or coordinates."""
    f, edge_order = inexact(f), integer(edge_order)
    axes, spacings = axes_of(axis, f.ndim), varargs or (1,)
    if len(spacings) == 1 and np.ndim(spacings[0]) == 0:
        spacings *= len(axes)
    if len(spacings) != len(axes):
        raise TypeError(f"give one spacing, or one for each of the {len(axes)} axes")
    results = []
    for each, spacing in zip(axes, spacings, strict=True):
        if edge_order not in (1, 2) or f.shape[each] <= edge_order:
            raise ValueError(
                f"edge_order must be 1 or 2, and below the extent of axis {each} of shape {f.shape}"
            )
        results.append(_differentiate(f, _steps(spacing, f, each), each, edge_order))
    return results[0] if len(results) == 1 else tuple(results)


def trapezoid(y: Like, x: Like = None, dx: Like = 1.0, axis: int = -1) -> Any:
    """The integral by the trapezoidal rule."""
    y = np.asarray(y)
    own = axis_of(axis, y.ndim)
    if x is not None:
        dx = along(diff(x), y.ndim, own) if np.ndim(x) == 1 else diff(x, 1, axis)
    return np.sum(np.multiply(dx, cut(y, own, 1, None) + cut(y, own, None, -1)) / 2.0, axis)


def unwrap(
    p: Like, discont: Like = None, axis: int = -1, *, period: float = 6.283185307179586
) -> Any:
    """The values, moved by whole periods so that they do not jump."""
    p, length = np.asarray(p), number(period)
    axis = axis_of(axis, p.ndim)
    steps = diff(p, 1, axis)
    dtype = np.result_type(steps, period)
    half = length / 2 if is_inexact(dtype) else math.floor(length / 2)
    wrapped = (steps - -half) % period + -half
    # A step of half a period up stays one, though it wraps to half a period down.
    if is_inexact(dtype) or length % 2 == 0:
        wrapped = np.where((wrapped == -half) & (steps > 0), half, wrapped)
    is_small = np.less(abs(steps), length / 2 if discont is None else discont)
    totals = np.cumsum(np.where(is_small, 0, wrapped - steps), axis)
    return fresh((p + zero_padded(totals, axis, min(p.shape[axis], 1), 0)).astype(dtype), p)
