"""Interpolation."""

from typing import Any

import numpy as np

from library.core import Array, Like, check, choice, flag
from library.numpy._steps import horner, inexact
from library.scipy.interpolate._arguments import (
    before,
    coordinates,
    interval_of,
    reals,
)
from library.scipy.interpolate._basis import tensor_values
from library.scipy.interpolate._slopes import hermite, monotone_slopes
from library.scipy.interpolate.fitting import make_interp_spline
from library.scipy.interpolate.products import NdBSpline

_SPLINES = {"slinear": 1, "cubic": 3, "quintic": 5}
_LEGACY = {f"{name}_legacy": degree for name, degree in _SPLINES.items()}
_DEGREES = {"linear": 0, "nearest": 0, "pchip": 3} | _SPLINES | _LEGACY
_LOCAL = ("linear", "nearest", "pchip")


def _monotone(grid: Any, values: Array, points: list[Array]) -> Any:
    """One axis after the other, from the last. Each piece depends on four points of its line."""
    rest = values.ndim - len(grid)
    pieces = [interval_of(x, at, 0, x.size - 2) for x, at in zip(grid, points, strict=True)]

    def along(index: list[Any]) -> Any:
        axis = len(index)
        if axis == len(grid):
            return values[tuple(index)]
        x, piece = grid[axis], pieces[axis]
        first = np.clip(piece - 1, 0, x.size - 4)
        y = np.stack([along([*index, first + i]) for i in range(4)])
        h = before(np.stack([x[first + i + 1] - x[first + i] for i in range(3)]), rest)
        d, chosen = np.diff(y, axis=0) / h, before(np.asarray(piece - first), rest)[None]
        c = [
            np.take_along_axis(each, chosen, 0)[0]
            for each in hermite(y, monotone_slopes(h, d), h, d)
        ]
        return horner(c[::-1], before(points[axis] - x[piece], rest))

    return along([])


class RegularGridInterpolator:
    """Interpolates values on a grid, whose lines need not be evenly spaced."""

    def __init__(
        self,
        points: Any,
        values: Like,
        method: str = "linear",
        bounds_error: bool = True,
        fill_value: Any = np.nan,
    ) -> None:
        values, grid = inexact(values), [reals(each) for each in points]
        if [each.shape for each in grid] != [(n,) for n in values.shape[: len(grid)]]:
            raise ValueError(f"the grid does not fit values of the shape {values.shape}")
        for axis, x in enumerate(grid):
            order = np.where(x[0] > x[-1], np.arange(x.size)[::-1], np.arange(x.size))
            grid[axis] = x = x[order]
            check(x[1:] > x[:-1], ValueError(f"the points of axis {axis} must rise or fall"))
            values = np.take(values, order, axis)
        if fill_value is not None and not np.can_cast(
            np.asarray(fill_value).dtype, values.dtype, "same_kind"
        ):
            raise ValueError("fill_value must be None, or fit the values' dtype")
        self.grid, self.values, self.method = tuple(grid), values, method
        self.bounds_error, self.fill_value = flag(bounds_error), fill_value
        self._spline = self._prepare(method)

    def _prepare(self, method: str) -> Any:
        degree = _DEGREES[choice(method, "method", " ".join(_DEGREES))]
        if any(x.size <= degree for x in self.grid):
            raise ValueError(f"the method {method!r} needs {degree + 1} points along each axis")
        if method == "pchip" and self.values.dtype.kind == "c":
            raise ValueError("the method 'pchip' needs real values")
        if method in _LOCAL:
            return None
        knots, c = [], self.values
        for axis, x in enumerate(self.grid):
            spline = make_interp_spline(x, c, degree, axis=axis, check_finite=False)
            knots.append(spline.t)
            c = np.moveaxis(spline.c, 0, axis)
        return NdBSpline(tuple(knots), c, degree)

    def _by_neighbours(self, points: list[Array], is_nearest: bool) -> Any:
        firsts, factors = [], []
        for x, at in zip(self.grid, points, strict=True):
            first = interval_of(x, at, 0, max(x.size - 2, 0))
            share = (at - x[first]) / (x[first + 1] - x[first]) if x.size > 1 else np.zeros_like(at)
            firsts.append(first + (share > 0.5) if is_nearest else first)
            factors.append([1 - share, share][: x.size])
        return (
            self.values[tuple(firsts)]
            if is_nearest
            else tensor_values(self.values, firsts, factors)
        )

    def __call__(self, xi: Any, method: str | None = None, *, nu: Any = None) -> Array:
        """The values at points whose coordinates lie along a last axis, or are a tuple."""
        method = self.method if method is None else method
        spline = self._spline if method == self.method else self._prepare(method)
        points, rest = coordinates(xi, len(self.grid)), self.values.ndim - len(self.grid)
        if spline is not None:
            found = spline(np.stack(points, -1), nu=nu)
        elif nu is not None:
            raise ValueError(f"the method {method!r} gives no derivatives")
        elif method == "pchip":
            found = _monotone(self.grid, self.values, points)
        else:
            found = self._by_neighbours(points, method == "nearest")
        is_outside = lacks = np.zeros((), bool)
        for x, at in zip(self.grid, points, strict=True):
            is_outside, lacks = is_outside | (at < x[0]) | (at > x[-1]), lacks | np.isnan(at)
        if self.bounds_error:
            check(~(is_outside | lacks), ValueError("a point lies outside the grid"))
        elif self.fill_value is not None:
            found = np.where(
                before(is_outside, rest), np.asarray(self.fill_value, found.dtype), found
            )
        return np.array(np.where(before(lacks, rest), np.nan, found), order="C")


def interpn(
    points: Any,
    values: Like,
    xi: Any,
    method: str = "linear",
    bounds_error: bool = True,
    fill_value: Any = np.nan,
) -> Array:
    """The values of such an interpolator at xi."""
    if method == "splinef2d":
        if np.ndim(values) != 2 or (fill_value is None and not bounds_error):
            raise ValueError("'splinef2d' takes a matrix of values, and does not extrapolate")
        method = "cubic"
    return RegularGridInterpolator(points, values, method, bounds_error, fill_value)(xi)
