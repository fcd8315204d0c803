"""Interpolation."""

from typing import Any

import numpy as np

from library.core import Array, Like, check, integer
from library.numpy._steps import count_of
from library.scipy.interpolate._arguments import (
    before,
    doubles,
    order_of,
    reals,
    samples,
    with_points_at,
)

_MOST_AT_ONCE = 2**24  # pairs of a point and a node


class _Polynomial:
    """A form gives _evaluate, for a vector of points and the first so many derivatives."""

    _evaluate: Any
    xi: Array

    def _set_values(self, yi: Like, axis: int) -> None:
        _, y, self._axis = samples(self.xi, yi, axis, 1)
        self._rest, self.r = y.shape[1:], y[0].size
        self.yi: Any = y.reshape(len(y), self.r)

    def _shaped(self, values: Array, points: Array) -> Array:
        return with_points_at(values.reshape(points.shape + self._rest), points.ndim, self._axis)

    def __call__(self, x: Like) -> Array:
        """The values at x."""
        return self.derivative(x, 0)

    def derivative(self, x: Like, der: int = 1) -> Array:
        """Those of one derivative."""
        points = reals(x)
        found = self._evaluate(points.ravel(), min(order_of(der), self.xi.size) + 1)
        return self._shaped(found[-1], points)

    def derivatives(self, x: Like, der: int | None = None) -> Array:
        """The values and derivatives below the order `der`, along a new first axis."""
        points = reals(x)
        found = self._evaluate(
            points.ravel(), self.xi.size if der is None else count_of(der, "der")
        )
        return np.stack([self._shaped(each, points) for each in found])


class KroghInterpolator(_Polynomial):
    """The polynomial through the points. The values at a repeated xi are its derivatives."""

    def __init__(self, xi: Like, yi: Like, axis: int = 0) -> None:
        self.xi = reals(xi).ravel()
        self._set_values(yi, axis)
        x, self.n = self.xi, self.xi.size
        starts = np.maximum.accumulate(np.where(x != np.roll(x, 1), np.arange(self.n), 0))
        differences, factorial = self.yi[starts], 1.0
        newton = [differences[0]]
        for order in range(1, self.n):
            factorial *= order
            widths = (x[order:] - x[:-order])[:, None]
            given = self.yi[np.minimum(starts[:-order] + order, self.n - 1)] / factorial
            differences = np.where(widths == 0, given, np.diff(differences, axis=0) / widths)
            newton.append(differences[0])
        self.c = np.stack(newton)

    def _evaluate(self, points: Array, count: int) -> list[Any]:
        found: list[Any] = [np.zeros((points.size, self.r), self.c.dtype)] * count
        for j in range(self.n - 1, -1, -1):
            lower = [self.c[j]] + [order * found[order - 1] for order in range(1, count)]
            offsets = (points - self.xi[j])[:, None]
            found = [each * offsets + more for each, more in zip(found, lower, strict=True)]
        return found


def krogh_interpolate(xi: Like, yi: Like, x: Like, der: Any = 0, axis: int = 0) -> Any:
    """Its values at x, or those of one or several derivatives."""
    return _evaluated(KroghInterpolator(xi, yi, axis), x, der)


def _evaluated(polynomial: _Polynomial, x: Like, der: Any) -> Any:
    if np.ndim(der) == 0:
        return polynomial.derivative(x, der)
    return np.stack([polynomial.derivative(x, each) for each in der])


def _weights(x: Array) -> Any:
    """The products go by their logarithms, since a part of one can overflow."""
    gaps = (x[:, None] - x) * (4 / np.ptp(x))
    gaps = np.where(np.eye(x.size, dtype=bool), 1, gaps)
    check((gaps != 0) & ~np.isnan(gaps), ValueError("the points xi must differ"))
    return (1 - np.sum(gaps < 0, 1) % 2 * 2) * np.exp(-np.sum(np.log(np.abs(gaps)), 1))


class BarycentricInterpolator(_Polynomial):
    """The polynomial through the points, in a form that is stable at high degrees."""

    def __init__(
        self, xi: Like, yi: Like = None, axis: int = 0, *, wi: Like = None, rng: Any = None
    ) -> None:
        self.xi, self._axis = reals(xi).ravel(), integer(axis)
        np.random.default_rng(rng)  # Nothing here is random, so it is only checked.
        self.n, self.wi = self.xi.size, _weights(self.xi) if wi is None else reals(wi)
        self.set_yi(yi)

    def set_yi(self, yi: Like, axis: int | None = None) -> None:
        """Gives it other values at the same points."""
        self.yi = None
        if yi is not None:
            self._set_values(yi, self._axis if axis is None else axis)

    def add_xi(self, xi: Like, yi: Like = None) -> None:
        """Adds points, with values if it has any."""
        if (yi is None) != (self.yi is None):
            raise ValueError("values must be given for the new points exactly if the old have some")
        if yi is not None:
            more = np.moveaxis(doubles(yi), self._axis, 0)
            if more.shape != (np.size(xi), *self._rest):
                raise ValueError(f"values of the shape {np.shape(yi)} do not fit")
            self.yi = np.concatenate([self.yi, more.reshape(len(more), self.r)])
        self.xi = np.concatenate([self.xi, reals(xi).ravel()])
        self.n, self.wi = self.xi.size, _weights(self.xi)

    def _through(self, y: Array, points: Array) -> Any:
        gaps = points[:, None] - self.xi
        is_node = gaps == 0
        terms = np.where(np.any(is_node, 1, keepdims=True), is_node, self.wi / gaps)
        return terms @ y / np.sum(terms, 1, keepdims=True)

    def _evaluate(self, points: Array, count: int) -> list[Any]:
        if self.yi is None:
            raise ValueError("it has no values yet; call set_yi")
        found, y, step = [], self.yi, max(_MOST_AT_ONCE // self.n, 1)
        for order in range(count):
            if order > 0:
                gaps = self.xi[:, None] - self.xi
                ratios = before(np.where(gaps == 0, 0, self.wi / self.wi[:, None] / gaps), 1)
                y = np.sum(ratios * (y - y[:, None]), 1) * (order < self.n)
            starts = range(0, max(points.size, 1), step)
            found.append(np.concatenate([self._through(y, points[i : i + step]) for i in starts]))
        return found


def barycentric_interpolate(
    xi: Like, yi: Like, x: Like, axis: int = 0, *, der: Any = 0, rng: Any = None
) -> Any:
    """Its values at x, or those of one or several derivatives."""
    return _evaluated(BarycentricInterpolator(xi, yi, axis, rng=rng), x, der)
