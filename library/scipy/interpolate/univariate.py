"""Interpolation."""

from typing import Any

import numpy as np

from library.core import Array, Like, bare_object, check, integer
from library.scipy.interpolate._arguments import reals
from library.scipy.interpolate._basis import inner_knots
from library.scipy.interpolate.fitting import make_interp_spline, make_lsq_spline
from library.scipy.interpolate.pieces import PPoly

_OUTSIDE = ["extrapolate", "zeros", "raise", "const"]


def _outside(ext: Any) -> int:
    if ext not in [*_OUTSIDE, 0, 1, 2, 3]:
        raise ValueError(f"ext is one of {_OUTSIDE} or its number, not {ext!r}")
    return _OUTSIDE.index(ext) if isinstance(ext, str) else integer(ext)


def _read(x: Like, y: Like, w: Like, bbox: Any, k: int) -> tuple[Array, Array, Array, Any]:
    """Also gives the function that adds the outer knots to the inner."""
    x, y = reals(x), reals(y)
    weights = np.ones(x.shape) if w is None else reals(w)
    if not 1 <= integer(k) <= 5 or len(bbox) != 2 or x.size <= k:
        raise ValueError("k must be from 1 to 5 and less than the points, and bbox a pair")
    if not x.shape == y.shape == weights.shape == (x.size,):
        raise ValueError("x, y and w must be vectors of one length")
    first, last = (np.full(k + 1, x[i] if bbox[i] is None else bbox[i]) for i in (0, -1))
    return x, y, weights, lambda inner: np.concatenate([first, inner, last])


class _Univariate:
    """The interface that SciPy has from FITPACK."""

    ext: int
    _spline: Any
    _residual: Any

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
        made._spline, made._residual, made.ext = spline, None, ext
        return made

    def derivative(self, n: int = 1) -> Any:
        """The n-th derivative, as another spline."""
        return self._with(self._spline.derivative(n), 1 if self.ext == 3 else self.ext)

    def antiderivative(self, n: int = 1) -> Any:
        """The n-th integral, likewise."""
        return self._with(self._spline.antiderivative(n), self.ext)


class InterpolatedUnivariateSpline(_Univariate):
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
        x, y, _, with_ends = _read(x, y, w, bbox, k)
        self._spline = make_interp_spline(
            x, y, k, with_ends(inner_knots(x, k)), None, 0, check_finite
        )
        self.ext, self._residual = _outside(ext), np.float64(0)


class LSQUnivariateSpline(_Univariate):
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
        x, y, weights, with_ends = _read(x, y, w, bbox, k)
        self._spline = make_lsq_spline(x, y, with_ends(reals(t)), k, weights, 0, check_finite)
        self.ext, self._residual = _outside(ext), np.sum((weights * (y - self._spline(x))) ** 2)
