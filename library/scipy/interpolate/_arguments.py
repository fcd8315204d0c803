"""What the interpolators share in reading arguments and shaping results."""

from typing import Any

import numpy as np

from library.core import Array, Like, axis_of, check, flag, integer, real_array


def doubles(value: Like) -> Array:
    a = np.asarray(value)
    return a.astype(np.complex128 if a.dtype.kind == "c" else np.float64)


def reals(value: Like) -> Array:
    return real_array(value, np.float64)


def before(a: Any, ndim: int) -> Any:
    """With so many axes of 1 after its own."""
    return a.reshape(a.shape + (1,) * ndim)


def with_points_at(values: Array, point_ndim: int, axis: int) -> Array:
    """The points' axes come first in `values`, and take the place of `axis` in the result."""
    points = list(range(point_ndim))
    return np.array(np.moveaxis(values, points, [axis + each for each in points]), order="C")


def extrapolation(value: Any, otherwise: Any = True) -> Any:
    if isinstance(value, str) and value != "periodic":
        raise ValueError(f"extrapolate is True, False or 'periodic', not {value!r}")
    return otherwise if value is None else value if isinstance(value, str) else flag(value)


def order_of(nu: Any) -> int:
    if integer(nu) < 0:
        raise ValueError("the order of a derivative cannot be negative")
    return integer(nu)


def require_finite(a: Array, name: str) -> None:
    check(np.isfinite(a), ValueError(f"{name} must hold only finite values"))


def samples(x: Like, y: Like, axis: Any, least: int) -> tuple[Array, Array, int]:
    """y has the samples along its first axis."""
    if np.iscomplexobj(x):
        raise ValueError("x must be real")
    x, y = reals(x), doubles(y)
    if x.ndim != 1 or x.size < least:
        raise ValueError(f"x must be a vector of at least {least} elements")
    axis = axis_of(axis, y.ndim)
    if y.shape[axis] != x.size:
        raise ValueError(f"x has {x.size} elements, and y has {y.shape[axis]} along axis {axis}")
    return x, np.moveaxis(y, axis, 0), axis


def interval_of(edges: Array, points: Array, first: int, last: int) -> Any:
    """Of rising edges. An interval has its left edge, and the outer two go on for ever."""
    return np.clip(np.searchsorted(edges, points, "right") - 1, first, last)


def in_period(points: Any, start: Any, end: Any) -> Any:
    return start + (points - start) % (end - start)


def integral(within: Any, a: Like, b: Like, start: Any, end: Any) -> Any:
    """Of a periodic function, from `within`, which integrates between two points of a period."""
    turns = np.floor((b - start) / (end - start)) - np.floor((a - start) / (end - start))
    return within(in_period(a, start, end), in_period(b, start, end)) + turns * within(start, end)


def coordinates(xi: Any, ndim: int) -> list[Array]:
    """One array for each axis, from points in a last axis or from a tuple of coordinates."""
    if isinstance(xi, tuple) and len(xi) > 1:
        parts = list(np.broadcast_arrays(*[reals(each) for each in xi]))
    else:
        points = reals(xi[0] if isinstance(xi, tuple) else xi)
        points = points.reshape(-1, ndim) if points.ndim < 2 else points
        parts = [points[..., axis] for axis in range(points.shape[-1])]
    if len(parts) != ndim:
        raise ValueError(f"the points have {len(parts)} coordinates, and {ndim} are needed")
    return parts
