"""Interpolation."""

from typing import Any

import numpy as np

from library.core import Array, Like, check, choice, integer
from library.scipy.interpolate._arguments import (
    before,
    doubles,
    extrapolation,
    require_finite,
    samples,
)
from library.scipy.interpolate._banded import solve_banded
from library.scipy.interpolate._slopes import akima_slopes, hermite, monotone_slopes
from library.scipy.interpolate.pieces import PPoly


def _fit(spline: Any, x: Like, y: Like, axis: int, extrapolate: Any, find_slopes: Any) -> None:
    x, y, spline.axis = samples(x, y, axis, 2)
    require_finite(x, "x")
    require_finite(y, "y")
    check(x[1:] > x[:-1], ValueError("x must rise, without repeats"))
    h = before(np.diff(x), y.ndim - 1)
    d = np.diff(y, axis=0) / h
    spline.c = np.stack(hermite(y, find_slopes(y, h, d), h, d))
    spline.x, spline.extrapolate = x, extrapolate


def _real(d: Array) -> Array:
    if d.dtype.kind == "c":
        raise ValueError("y must be real")
    return d


class CubicHermiteSpline(PPoly):
    """The cubic pieces with these values and slopes."""

    def __init__(
        self, x: Like, y: Like, dydx: Like, axis: int = 0, extrapolate: Any = None
    ) -> None:
        slopes = doubles(dydx)
        if slopes.shape != np.shape(y):
            raise ValueError("y and dydx must have the same shape")
        require_finite(slopes, "dydx")
        _fit(self, x, y, axis, extrapolation(extrapolate), lambda *_: np.moveaxis(slopes, axis, 0))


class PchipInterpolator(CubicHermiteSpline):
    """Cubic pieces that rise and fall only where the points do."""

    def __init__(self, x: Like, y: Like, axis: int = 0, extrapolate: Any = None) -> None:
        mode = extrapolation(extrapolate)
        _fit(self, x, y, axis, mode, lambda _, h, d: monotone_slopes(h, _real(d)))


def pchip_interpolate(xi: Like, yi: Like, x: Like, der: Any = 0, axis: int = 0) -> Any:
    """The values of that interpolator at x, or those of one or several derivatives."""
    spline = PchipInterpolator(xi, yi, axis)
    return spline(x, der) if np.ndim(der) == 0 else [spline(x, each) for each in der]


class Akima1DInterpolator(CubicHermiteSpline):
    """Cubic pieces whose slopes follow the straighter side of each point."""

    def __init__(
        self, x: Like, y: Like, axis: int = 0, *, method: str = "akima", extrapolate: Any = None
    ) -> None:
        if method not in ("akima", "makima"):
            raise NotImplementedError(f"method is 'akima' or 'makima', not {method!r}")
        mode = extrapolation(extrapolate, False)
        _fit(self, x, y, axis, mode, lambda _, h, d: akima_slopes(_real(d), method == "makima"))

    def extend(self, c: Like, x: Like, right: bool = True) -> None:
        """Is refused, as in SciPy."""
        raise NotImplementedError("an Akima interpolator cannot be extended")


def _end_row(condition: Any, h: Array, d: Array, sign: int, is_parabola: bool) -> list[Any]:
    """The factors of the outer slope and of the next, and what they add up to. `h` and `d` begin at
    that end."""
    if isinstance(condition, str):
        kind = choice(condition, "a boundary condition", "not-a-knot clamped natural")
        if kind == "not-a-knot" and (len(h) == 1 or is_parabola):
            return [1.0, float(is_parabola), d[0] * (1 + is_parabola)]
        if kind == "not-a-knot":
            both = h[0] + h[1]
            return [h[1], both, ((h[0] + 2 * both) * h[1] * d[0] + h[0] ** 2 * d[1]) / both]
        condition = 1 if kind == "clamped" else 2, np.zeros(d.shape[1:])
    if not isinstance(condition, (tuple, list)) or len(condition) != 2:
        raise ValueError("a boundary condition is a name, or a pair (order, value)")
    order, value = integer(condition[0]), doubles(condition[1])
    if order not in (1, 2) or value.shape != d.shape[1:]:
        raise ValueError(f"a boundary condition has the order 1 or 2, and the shape {d.shape[1:]}")
    return [1.0, 0.0, value] if order == 1 else [2.0, 1.0, 3 * d[0] - sign * h[0] * value / 2]


def _inner_rows(h: Array, d: Array) -> tuple[Array, Array]:
    """The second derivative is the same on both sides of a point."""
    wide = before(h, d.ndim - 1)
    entries = np.stack([h[1:], 2 * (h[:-1] + h[1:]), h[:-1]], 1)
    return entries, 3 * (wide[1:] * d[:-1] + wide[:-1] * d[1:])


def _smooth_slopes(conditions: Any, y: Array, h: Array, d: Array) -> Any:
    count, h = len(y), h.ravel()
    columns = np.arange(count)[:, None] + np.arange(-1, 2)
    names = [each if isinstance(each, str) else None for each in conditions]
    if names == ["periodic"] * 2:
        check(np.isclose(y[0], y[-1], 1e-15, 1e-15), ValueError("y must end as it begins"))
        entries, sides = _inner_rows(np.concatenate([h[-1:], h]), np.concatenate([d[-1:], d]))
        slopes = solve_banded(columns[:-1], entries, sides, 1, True)
        return np.concatenate([slopes, slopes[:1]])
    is_parabola = count == 3 and names == ["not-a-knot"] * 2
    first = _end_row(conditions[0], h, d, 1, is_parabola)
    last = _end_row(conditions[1], h[::-1], d[::-1], -1, is_parabola)
    entries, sides = _inner_rows(h, d)
    entries = np.vstack(
        [np.array([0, first[0], first[1]]), entries, np.array([last[1], last[0], 0])]
    )
    sides = np.concatenate([np.asarray(first[2])[None], sides, np.asarray(last[2])[None]])
    return solve_banded(np.clip(columns, 0, count - 1), entries, sides, 1)


class CubicSpline(CubicHermiteSpline):
    """The cubic pieces through the points that have two continuous derivatives."""

    def __init__(
        self, x: Like, y: Like, axis: int = 0, bc_type: Any = "not-a-knot", extrapolate: Any = None
    ) -> None:
        conditions = (bc_type, bc_type) if isinstance(bc_type, str) else bc_type
        if len(conditions) != 2 or (
            isinstance(bc_type, (tuple, list))
            and "periodic" in [each for each in bc_type if isinstance(each, str)]
        ):
            raise ValueError("bc_type is a name, or a pair of conditions that are not 'periodic'")
        is_periodic = isinstance(bc_type, str) and bc_type == "periodic"
        mode = extrapolation(extrapolate, "periodic" if is_periodic else True)
        _fit(self, x, y, axis, mode, lambda y, h, d: _smooth_slopes(conditions, y, h, d))
