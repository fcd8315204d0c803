"""Interpolation."""

from typing import Any

import numpy as np

from library.core import Array, Like, axis_of, bare_object, check, integer
from library.numpy._steps import vector, zero_padded
from library.scipy.interpolate._arguments import (
    before,
    doubles,
    extrapolation,
    in_period,
    integral,
    order_of,
    reals,
    require_finite,
    with_points_at,
)
from library.scipy.interpolate._basis import basis_rows, check_knots, degree_of, spline_values
from library.scipy.sparse.classes import csr_array, csr_matrix


def _derived(t: Array, c: Array, k: int, times: int) -> tuple[Array, Array, int]:
    """As in SciPy, there are then as many coefficients as knots."""
    if times > k:
        raise ValueError(f"a spline of degree {k} has no derivative of order {times}")
    for degree in range(k, k - times, -1):
        count = t.size - degree - 1
        widths = t[degree + 1 : -1] - t[1:count]
        check(widths != 0, ValueError(f"repeated knots leave it no derivative of order {times}"))
        slopes = (c[1:count] - c[: count - 1]) * degree / before(widths, c.ndim - 1)
        t, c = t[1:-1], zero_padded(slopes, 0, 0, degree)
    return t, c, k - times


def _integrated(t: Array, c: Array, k: int, times: int) -> tuple[Array, Array, int]:
    for order in range(k + 1, k + times + 1):
        areas = c[: t.size - order] * before(t[order:] - t[:-order], c.ndim - 1)
        totals = np.cumulative_sum(
            zero_padded(areas, 0, 0, order + 1), axis=0, include_initial=True
        )
        t, c = np.concatenate([t[:1], t, t[-1:]]), totals / order
    return t, c, k + times


class BSpline:
    """A spline of degree k with the knots t, as a sum of B-splines."""

    def __init__(self, t: Like, c: Like, k: int, extrapolate: Any = True, axis: int = 0) -> None:
        self.t, self.k, c = reals(t), degree_of(k), doubles(c)
        self.extrapolate, self.axis = extrapolation(extrapolate, False), axis_of(axis, c.ndim)
        self.c = np.moveaxis(c, self.axis, 0)
        if len(self.c) < check_knots(self.t, self.k):
            raise ValueError(f"{self.t.size} knots and degree {k} need more coefficients")

    @classmethod
    def construct_fast(
        cls, t: Like, c: Like, k: int, extrapolate: Any = True, axis: int = 0
    ) -> Any:
        """Without checks. The coefficients lie along the first axis of c."""
        made = bare_object(cls)
        made.t, made.c, made.k = np.asarray(t), np.asarray(c), degree_of(k)
        made.extrapolate, made.axis = extrapolate, axis
        return made

    @classmethod
    def basis_element(cls, t: Like, extrapolate: Any = True) -> Any:
        """The one B-spline that has these knots."""
        t = reals(t)
        k = degree_of(len(t) - 2)
        knots = np.concatenate([np.full(k, t[0] - 1), t, np.full(k, t[-1] + 1)])
        return cls.construct_fast(knots, 1.0 * (np.arange(knots.size) == k), k, extrapolate)

    @classmethod
    def design_matrix(cls, x: Like, t: Like, k: int, extrapolate: Any = False) -> Any:
        """A CSR array of each B-spline's value at each point."""
        points, t, k = vector(reals(x), "x"), reals(t), degree_of(k)
        mode = extrapolation(extrapolate, False)
        count = check_knots(t, k)
        require_finite(points, "x")
        if mode == "periodic":
            points = in_period(points, t[k], t[count])
        elif not mode:
            check((points >= t[k]) & (points <= t[count]), ValueError("x lies outside the knots"))
        columns, values = basis_rows(t, k, points)
        parts = values.ravel(), columns.ravel(), np.arange(points.size + 1) * (k + 1)
        return csr_array(csr_matrix(parts, (points.size, count)))

    @property
    def tck(self) -> tuple[Array, Array, int]:
        """The knots, the coefficients and the degree."""
        return self.t, self.c, self.k

    def _ends(self) -> tuple[Any, Any]:
        return self.t[self.k], self.t[self.t.size - self.k - 1]

    def __call__(self, x: Like, nu: int = 0, extrapolate: Any = None) -> Array:
        """The values at x, or those of the nu-th derivative."""
        points, mode = reals(x), extrapolation(extrapolate, self.extrapolate)
        start, end = self._ends()
        if mode == "periodic":
            points = in_period(points, start, end)
        elif not mode:
            points = np.where((points < start) | (points > end), np.nan, points)
        values = spline_values(self.t, self.c, self.k, points, order_of(nu))
        return with_points_at(values, points.ndim, self.axis)

    def derivative(self, nu: int = 1) -> Any:
        """The nu-th derivative, as another spline."""
        t, c, k = splder(self.tck, nu)
        return self.construct_fast(t, c, k, self.extrapolate, self.axis)

    def antiderivative(self, nu: int = 1) -> Any:
        """The nu-th integral, as another spline."""
        mode = False if self.extrapolate == "periodic" else self.extrapolate
        t, c, k = splantider(self.tck, nu)
        return self.construct_fast(t, c, k, mode, self.axis)

    def integrate(self, a: float, b: float, extrapolate: Any = None) -> Any:
        """The integral from a to b. Where it does not extrapolate, the spline counts as 0."""
        mode, (start, end) = extrapolation(extrapolate, self.extrapolate), self._ends()
        t, c, k = _integrated(self.t, self.c, self.k, 1)
        low, high = reals(a).reshape(()), reals(b).reshape(())

        def within(first: Any, last: Any) -> Any:
            return spline_values(t, c, k, last) - spline_values(t, c, k, first)

        if mode == "periodic":
            return np.array(integral(within, low, high, start, end))
        if not mode:
            low, high = np.clip(low, start, end), np.clip(high, start, end)
        return np.array(within(low, high))


def splder(tck: Any, n: int = 1) -> Any:
    """The n-th derivative of a BSpline, or of its knots, coefficients and degree."""
    if isinstance(tck, BSpline):
        return tck.derivative(n)
    t, c, k = tck
    change = _derived if integer(n) >= 0 else _integrated
    return change(reals(t), doubles(c), degree_of(k), abs(n))


def splantider(tck: Any, n: int = 1) -> Any:
    """The n-th integral, likewise."""
    degree_of(abs(integer(n)))
    return tck.antiderivative(n) if isinstance(tck, BSpline) else splder(tck, -n)
