"""Interpolation."""

from typing import Any

import numpy as np

from library.core import Array, Like, bare_object, check, flag, fresh, integer, number
from library.scipy.interpolate._arguments import reals, require_finite
from library.scipy.interpolate._basis import inner_knots
from library.scipy.interpolate._smoothing import Smoothing
from library.scipy.interpolate.fitting import make_interp_spline, make_lsq_spline
from library.scipy.interpolate.pieces import PPoly
from library.scipy.interpolate.splines import BSpline

_OUTSIDE = ["extrapolate", "zeros", "raise", "const"]


def _outside(ext: Any) -> int:
    if ext not in [*_OUTSIDE, 0, 1, 2, 3]:
        raise ValueError(f"ext is one of {_OUTSIDE} or its number, not {ext!r}")
    return _OUTSIDE.index(ext) if isinstance(ext, str) else integer(ext)


def _read(x: Like, y: Like, w: Like, bbox: Any, k: int, check_finite: bool) -> Any:
    """Also gives the outer knots, in two rows."""
    x, y = reals(x), reals(y)
    weights = np.ones(x.shape) if w is None else reals(w)
    if not 1 <= integer(k) <= 5 or len(bbox) != 2 or x.size <= k:
        raise ValueError("k must be from 1 to 5 and less than the points, and bbox a pair")
    if not x.shape == y.shape == weights.shape == (x.size,):
        raise ValueError("x, y and w must be vectors of one length")
    for name, a in {"x": x, "y": y, "w": weights}.items() if flag(check_finite) else ():
        require_finite(a, name)
    ends = [np.full(k + 1, x[i] if bbox[i] is None else bbox[i], np.float64) for i in (0, -1)]
    return fresh((x, y, weights, np.stack(ends)))


def _knots(ends: Array, inner: Array) -> Array:
    return np.concatenate([ends[0], inner, ends[1]])


class UnivariateSpline:
    """A smooth spline of degree k whose weighted squares of the differences from the points add up
    to s, by default their number."""

    _points: Any
    _residual: Any

    def __init__(
        self,
        x: Like,
        y: Like,
        w: Like = None,
        bbox: Any = (None, None),
        k: int = 3,
        s: float | None = None,
        ext: Any = 0,
        check_finite: bool = False,
    ) -> None:
        self._points, self.ext = _read(x, y, w, bbox, k, check_finite), _outside(ext)
        self.set_smoothing_factor(self._points[0].size if s is None else s)

    def set_smoothing_factor(self, s: float) -> None:
        """Fits the points again."""
        if self._points is None:
            raise ValueError("this spline's knots are fixed")
        if not number(s) >= 0:
            raise ValueError(f"s must not be negative, and is {s}")
        x, y, w, ends = self._points
        k = ends.shape[1] - 1
        if s == 0:
            self._spline = make_interp_spline(
                x, y, k, _knots(ends, inner_knots(x, k)), None, 0, False
            )
            self._residual = np.float64(0)
            return
        check(x[1:] >= x[:-1], ValueError("x must rise"))
        check((ends[0] <= x[0]) & (ends[1] >= x[-1]), ValueError("x goes beyond bbox"))
        fit = Smoothing(x, y, w, k, lambda inner: _knots(ends, inner), number(s))
        self._spline = BSpline.construct_fast(fit.t, fit.c, k)
        self._residual = np.float64(fit.residual)

    def __call__(self, x: Like, nu: int = 0, ext: Any = None) -> Any:
        """The values at x, or those of the nu-th derivative."""
        points, mode = reals(x), _OUTSIDE[self.ext if ext is None else _outside(ext)]
        if not 0 <= integer(nu) <= self._spline.k:
            raise ValueError(f"a spline of degree {self._spline.k} has no derivative {nu}")
        start, end = self._spline.t[0], self._spline.t[-1]
        is_outside = (points < start) | (points > end)
        if mode == "raise":
            check(~is_outside, ValueError("a point lies outside the spline's range"))
        values = self._spline(np.clip(points, start, end) if mode == "const" else points, nu)
        return np.where(is_outside, 0, values) if mode == "zeros" else values

    def get_knots(self) -> Array:
        """Without the repeats at the ends."""
        t, k = self._spline.t, self._spline.k
        return np.array(t[k : t.size - k])

    def get_coeffs(self) -> Array:
        """Those of the B-splines."""
        return np.array(self._spline.c[: self._spline.t.size - self._spline.k - 1])

    def get_residual(self) -> Any:
        """The sum of the squared and weighted differences from the points."""
        return self._residual

    def integral(self, a: float, b: float) -> Any:
        """From a to b. Outside its range the spline counts as 0."""
        return self._spline.integrate(a, b, False)[()]

    def derivatives(self, x: float) -> Array:
        """The value and all the derivatives at a point."""
        return np.stack([self(x, nu, "raise") for nu in range(self._spline.k + 1)])

    def roots(self) -> Any:
        """Where it is 0."""
        return PPoly.from_spline(self._spline).roots(False, False)

    def _with(self, spline: Any, ext: int) -> Any:
        made = bare_object(type(self))
        made._spline, made._points, made._residual, made.ext = spline, None, None, ext
        return made

    def derivative(self, n: int = 1) -> Any:
        """The n-th derivative, as another spline."""
        return self._with(self._spline.derivative(n), 1 if self.ext == 3 else self.ext)

    def antiderivative(self, n: int = 1) -> Any:
        """The n-th integral, likewise."""
        return self._with(self._spline.antiderivative(n), self.ext)


class InterpolatedUnivariateSpline(UnivariateSpline):
    """The spline of degree k through the points."""

    def __init__(
        self,
        x: Like,
        y: Like,
        w: Like = None,
        bbox: Any = (None, None),
        k: int = 3,
        ext: Any = 0,
        check_finite: bool = False,
    ) -> None:
        super().__init__(x, y, w, bbox, k, 0, ext, check_finite)


class LSQUnivariateSpline(UnivariateSpline):
    """The spline with the inner knots t that is nearest to the points in weighted least squares."""

    def __init__(
        self,
        x: Like,
        y: Like,
        t: Like,
        w: Like = None,
        bbox: Any = (None, None),
        k: int = 3,
        ext: Any = 0,
        check_finite: bool = False,
    ) -> None:
        x, y, weights, ends = _read(x, y, w, bbox, k, check_finite)
        self._spline = make_lsq_spline(x, y, _knots(ends, reals(t)), k, weights, 0, False)
        self._points = None
        self.ext, self._residual = _outside(ext), np.sum((weights * (y - self._spline(x))) ** 2)
