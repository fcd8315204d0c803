"""Interpolation."""

from typing import Any

import numpy as np

from library.core import Array, Like, axis_of, check, flag, integers
from library.scipy.interpolate._arguments import coordinates, doubles, interval_of, order_of, reals
from library.scipy.interpolate._basis import (
    basis_at,
    basis_rows,
    check_knots,
    degree_of,
    tensor_values,
)
from library.scipy.interpolate.pieces import PPoly
from library.scipy.sparse.classes import csr_array, csr_matrix


def _orders(nu: Any, ndim: int) -> list[int]:
    orders = [0] * ndim if nu is None else [order_of(each) for each in integers(nu)]
    if len(orders) != ndim:
        raise ValueError(f"nu needs an order for each of {ndim} axes")
    return orders


class NdBSpline:
    """A product of splines along several axes, with a vector of knots for each."""

    def __init__(self, t: Any, c: Like, k: Any, *, extrapolate: bool | None = None) -> None:
        if not isinstance(t, tuple):
            raise ValueError("t must be a tuple of vectors")
        self.t, self.c = tuple([reals(each) for each in t]), doubles(c)
        self.k = tuple([degree_of(each) for each in integers(k) * (1 if np.ndim(k) else len(t))])
        self.extrapolate = extrapolate is None or flag(extrapolate)
        counts = tuple([check_knots(*each) for each in zip(self.t, self.k, strict=True)])
        if self.c.shape[: len(t)] != counts:
            raise ValueError(f"these knots need {counts} coefficients, not {self.c.shape}")

    @classmethod
    def design_matrix(cls, xvals: Like, t: Any, k: Any, extrapolate: bool = True) -> Any:
        """A CSR array of each product's value at each point, in the order of c's elements."""
        points, degrees = reals(xvals), integers(k) * (1 if np.ndim(k) else len(t))
        if points.ndim != 2 or not points.shape[1] == len(t) == len(degrees):
            raise ValueError(f"points of the shape {points.shape} do not fit these t and k")
        places, values, total = np.zeros((len(points), 1), int), np.ones((len(points), 1)), 1
        for x, knots, degree in zip(points.T, map(reals, t), map(degree_of, degrees), strict=True):
            count, (columns, entries) = check_knots(knots, degree), basis_rows(knots, degree, x)
            if not flag(extrapolate):
                is_inside = (x >= knots[degree]) & (x <= knots[count])
                check(is_inside, ValueError("a point lies outside the knots"))
            shape = len(points), places.shape[1] * (degree + 1)
            places = (places[..., None] * count + columns[:, None]).reshape(shape)
            values, total = (values[..., None] * entries[:, None]).reshape(shape), total * count
        ends = np.arange(len(points) + 1) * places.shape[1]
        return csr_array(csr_matrix((values.ravel(), places.ravel(), ends), (len(points), total)))

    def __call__(self, xi: Like, *, nu: Any = None, extrapolate: bool | None = None) -> Array:
        """The values at points whose coordinates lie along a last axis; nu gives derivatives."""
        points, found = reals(xi), []
        if points.shape[-1:] != (len(self.t),):
            raise ValueError(f"points of the shape {points.shape} lack {len(self.t)} coordinates")
        for axis, order in enumerate(_orders(nu, len(self.t))):
            t, k, x = self.t[axis], self.k[axis], points[..., axis]
            if not (self.extrapolate if extrapolate is None else flag(extrapolate)):
                x = np.where((x < t[k]) | (x > t[t.size - k - 1]), np.nan, x)
            found.append(basis_at(t, k, x, order))
        return np.array(
            tensor_values(self.c, [each[0] for each in found], [each[1] for each in found])
        )


class NdPPoly:
    """A piecewise polynomial on a grid. c has an axis of powers for each of the grid's, and then
    one of pieces for each."""

    def __init__(self, c: Like, x: Any, extrapolate: bool | None = None) -> None:
        self.c, self.x = doubles(c), tuple([reals(each) for each in x])
        self.extrapolate = extrapolate is None or flag(extrapolate)
        if [(n + 1,) for n in self.c.shape[len(x) : 2 * len(x)]] != [each.shape for each in self.x]:
            raise ValueError(f"coefficients of the shape {self.c.shape} do not fit the breakpoints")
        for each in self.x:
            check(each[1:] >= each[:-1], ValueError("the breakpoints must rise"))

    def _along(self, axis: int) -> Any:
        """As polynomials of one variable."""
        c = np.moveaxis(self.c, (axis, len(self.x) + axis), (0, 1))
        return PPoly.construct_fast(c, self.x[axis], self.extrapolate)

    def derivative(self, nu: Any) -> Any:
        """With an order for each axis. A negative one integrates."""
        made = NdPPoly(self.c, self.x, self.extrapolate)
        for axis, order in enumerate(integers(nu)):
            made.c = np.moveaxis(
                made._along(axis).derivative(order).c, (0, 1), (axis, len(self.x) + axis)
            )
        return made

    def antiderivative(self, nu: Any) -> Any:
        """The reverse."""
        return self.derivative([-order for order in integers(nu)])

    def __call__(self, x: Any, nu: Any = None, extrapolate: bool | None = None) -> Array:
        """The values at points whose coordinates lie along a last axis, or are a tuple."""
        ndim, pieces, factors = len(self.x), [], []
        c = self.derivative(_orders(nu, ndim)).c
        for edges, at, order in zip(self.x, coordinates(x, ndim), c.shape, strict=False):
            if not (self.extrapolate if extrapolate is None else flag(extrapolate)):
                at = np.where((at < edges[0]) | (at > edges[-1]), np.nan, at)
            pieces.append(interval_of(edges, at, 0, edges.size - 2))
            offsets = at - edges[pieces[-1]]
            factors.append(
                [offsets**power for power in range(order - 1, 0, -1)] + [offsets * 0 + 1]
            )
        return np.array(tensor_values(c, [0] * ndim + pieces, factors + [[np.ones(())]] * ndim))

    def integrate_1d(self, a: float, b: float, axis: int, extrapolate: bool | None = None) -> Any:
        """The integral along one axis: a polynomial of the others, or else a number."""
        axis = axis_of(axis, len(self.x))
        c, others = (
            self._along(axis).integrate(a, b, extrapolate),
            self.x[:axis] + self.x[axis + 1 :],
        )
        return (
            NdPPoly(c, others, self.extrapolate if extrapolate is None else extrapolate)
            if others
            else c
        )

    def integrate(self, ranges: Any, extrapolate: bool | None = None) -> Any:
        """The integral over a box, which has a pair of ends for each axis."""
        if len(ranges) != len(self.x):
            raise ValueError(f"ranges needs a pair for each of {len(self.x)} axes")
        rest = self
        for a, b in ranges:
            rest = rest.integrate_1d(a, b, 0, extrapolate)
        return rest
