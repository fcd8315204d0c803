"""Interpolation."""

from typing import Any

import numpy as np

from library.core import Array, Like, axis_of, check, flag, integer, real_array
from library.numpy._steps import inexact
from library.scipy.interpolate._arguments import before, with_points_at
from library.scipy.interpolate.fitting import make_interp_spline

_DEGREES = {"zero": 0, "slinear": 1, "quadratic": 2, "cubic": 3}
_LOCAL = ("linear", "nearest", "nearest-up", "previous", "next")


class interp1d:
    """A function through the points: linear, by a neighbour, or a spline."""

    def __init__(
        self,
        x: Like,
        y: Like,
        kind: Any = "linear",
        axis: int = -1,
        copy: bool = True,
        bounds_error: bool | None = None,
        fill_value: Any = np.nan,
        assume_sorted: bool = False,
    ) -> None:
        x, y = real_array(x), inexact(y)
        self.copy = flag(copy)
        x, y = (np.array(x), np.array(y)) if self.copy else (x, y)
        if x.ndim != 1 or y.ndim == 0 or x.size == 0 or y.shape[axis] != x.size:
            raise ValueError(f"x of the shape {x.shape} and y of {y.shape} do not fit")
        self.axis = axis_of(axis, y.ndim)
        if not flag(assume_sorted):
            order = np.argsort(x, kind="stable")
            x, y = x[order], np.take(y, order, self.axis)
        self.x, self.y, self._kind, self._spline = x, y, kind, None
        if isinstance(kind, str) and kind not in _LOCAL and kind not in _DEGREES:
            raise NotImplementedError(f"there is no kind {kind!r}")
        if kind not in _LOCAL:
            degree = _DEGREES[kind] if isinstance(kind, str) else integer(kind)
            self._spline = make_interp_spline(x, self._lines(), degree, check_finite=False)
        self.bounds_error = None if bounds_error is None else flag(bounds_error)
        self.fill_value = fill_value

    def _lines(self) -> Any:
        return np.moveaxis(self.y, self.axis, 0)

    @property
    def fill_value(self) -> Any:
        """What points outside get: a value, a pair for below and above, or 'extrapolate'."""
        return self._fill

    @fill_value.setter
    def fill_value(self, value: Any) -> None:
        if isinstance(value, str):
            if value != "extrapolate" or self.bounds_error:
                raise ValueError("the only name for fill_value is 'extrapolate', without an error")
            self.bounds_error, self._outer = False, None
        else:
            pair = value if isinstance(value, tuple) and len(value) == 2 else (value, value)
            shape = self._lines().shape[1:]
            self._outer = [np.broadcast_to(each, shape or (1,)).reshape(shape) for each in pair]
            self.bounds_error = self.bounds_error is None or self.bounds_error
        self._fill = value

    def _inside(self, points: Array) -> Any:
        x, y, last, kind = self.x, self._lines(), self.x.size - 1, self._kind
        if self._spline is not None:
            return self._spline(points)
        if kind == "linear":
            high = np.clip(np.searchsorted(x, points), min(1, last), last)
            low = high - min(1, last)
            slopes = (y[high] - y[low]) / before(x[high] - x[low], y.ndim - 1) if last else 0
            return slopes * before(points - x[low], y.ndim - 1) + y[low]
        if kind in ("previous", "next"):
            is_next = kind == "next"
            places = np.searchsorted(x, points, "left" if is_next else "right") - (not is_next)
            lacks = before((places < 0) | (places > last), y.ndim - 1)
            return np.where(lacks, np.nan, y[np.clip(places, 0, last)])
        middles = x[1:] / 2 + x[:-1] / 2
        return y[np.searchsorted(middles, points, "left" if kind == "nearest" else "right")]

    def __call__(self, x: Like) -> Array:
        """The values at x."""
        points = inexact(real_array(x))
        values, sides = self._inside(points), (points < self.x[0], points > self.x[-1])
        if self.bounds_error:
            check(~(sides[0] | sides[1]), ValueError("a point lies outside the range of x"))
        for is_beyond, fill in zip(sides, self._outer or (), strict=False):
            values = np.where(before(is_beyond, fill.ndim), fill.astype(values.dtype), values)
        return with_points_at(values, points.ndim, self.axis)
