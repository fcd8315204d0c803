"""What piecewise polynomials share, whatever their basis."""

from typing import Any

import numpy as np

from library.core import Array, Like, bare_object, check, integer
from library.scipy.interpolate._arguments import (
    before,
    doubles,
    extrapolation,
    in_period,
    integral,
    interval_of,
    order_of,
    reals,
    with_points_at,
)


def piece_at(x: Array, points: Any) -> Any:
    """The breakpoints may fall."""
    sign = np.where(x[-1] < x[0], -1.0, 1.0)
    return interval_of(sign * x, sign * points, 0, x.size - 2)


def is_outside(x: Array, points: Any) -> Any:
    return (points < np.minimum(x[0], x[-1])) | (points > np.maximum(x[0], x[-1]))


class _Piecewise:
    """A basis gives _values, _derived, _integrated, _raised and _plus, on coefficients."""

    _values: Any
    _derived: Any
    _integrated: Any
    _raised: Any
    _plus: Any

    def __init__(self, c: Like, x: Like, extrapolate: Any = None, axis: int = 0) -> None:
        c, self.x, self.axis = doubles(c), reals(x), integer(axis)
        self.extrapolate = extrapolation(extrapolate)
        if not 0 <= self.axis < c.ndim - 1:
            raise ValueError(f"coefficients of shape {c.shape} have no two axes from {axis} on")
        self.c = np.moveaxis(c, (self.axis, self.axis + 1), (0, 1))
        if self.x.ndim != 1 or self.x.size < 2:
            raise ValueError("x must be a vector of at least 2 breakpoints")
        if len(self.c) == 0 or self.c.shape[1] != self.x.size - 1:
            raise ValueError(f"{self.x.size - 1} pieces cannot have coefficients of {c.shape}")
        steps = np.diff(self.x)
        check(np.all(steps >= 0) | np.all(steps <= 0), ValueError("x must rise or fall throughout"))

    @classmethod
    def construct_fast(cls, c: Like, x: Like, extrapolate: Any = None, axis: int = 0) -> Any:
        """Without checks. The first two axes of c are the powers and the pieces."""
        made = bare_object(cls)
        made.c, made.x, made.axis = np.asarray(c), np.asarray(x), axis
        made.extrapolate = extrapolation(extrapolate)
        return made

    def _widths(self) -> Any:
        return before(np.diff(self.x), self.c.ndim - 2)

    def _at(self, c: Array, pieces: Any, points: Any) -> Any:
        start, rest = self.x[pieces], c.ndim - 2
        offsets, widths = before(points - start, rest), before(self.x[pieces + 1] - start, rest)
        return self._values([each[pieces] for each in c], offsets, widths)

    def _with(self, c: Array, extrapolate: Any) -> Any:
        return self.construct_fast(c, self.x, extrapolate, self.axis)

    def _derivative(self, nu: int) -> Any:
        c = self.c
        for _ in range(min(nu, len(c) - 1)):
            c = self._derived(c)
        return c if nu < len(self.c) else np.zeros_like(c)

    def __call__(self, x: Like, nu: int = 0, extrapolate: Any = None) -> Array:
        """The values at x, or those of the nu-th derivative."""
        points, mode = reals(x), extrapolation(extrapolate, self.extrapolate)
        if mode == "periodic":
            points = in_period(points, self.x[0], self.x[-1])
        values = self._at(self._derivative(order_of(nu)), piece_at(self.x, points), points)
        lacks = np.isnan(points) if mode else np.isnan(points) | is_outside(self.x, points)
        values = np.where(before(lacks, self.c.ndim - 2), np.nan, values)
        return with_points_at(values, points.ndim, self.axis)

    def derivative(self, nu: int = 1) -> Any:
        """The nu-th derivative, as another such polynomial."""
        if integer(nu) < 0:
            return self.antiderivative(-nu)
        return self._with(np.array(self._derivative(nu)), self.extrapolate)

    def _whole_pieces(self, integrated: Array) -> Any:
        return self._values(integrated, self._widths(), self._widths())

    def antiderivative(self, nu: int = 1) -> Any:
        """The nu-th integral, which is continuous and 0 at the first breakpoint."""
        if integer(nu) <= 0:
            return self.derivative(-nu)
        c = self.c
        for _ in range(nu):
            c = self._integrated(c)
            whole = self._whole_pieces(c)
            c = self._plus(c, np.cumulative_sum(whole[:-1], axis=0, include_initial=True))
        return self._with(c, False if self.extrapolate == "periodic" else self.extrapolate)

    def integrate(self, a: float, b: float, extrapolate: Any = None) -> Any:
        """The integral from a to b."""
        c, mode = self._integrated(self.c), extrapolation(extrapolate, self.extrapolate)
        numbers = before(np.arange(self.x.size - 1), c.ndim - 2)

        def within(start: Any, end: Any) -> Any:
            first, last = piece_at(self.x, start), piece_at(self.x, end)
            is_between = (numbers >= first) != (numbers >= last)
            between = np.sum(np.where(is_between, self._whole_pieces(c), 0), 0)
            ends = self._at(c, last, end) - self._at(c, first, start)
            return np.where(first <= last, between, -between) + ends

        start, end = reals(a).reshape(()), reals(b).reshape(())
        if mode == "periodic":
            return np.array(integral(within, start, end, self.x[0], self.x[-1]))
        lacks = False if mode else is_outside(self.x, start) | is_outside(self.x, end)
        found = within(start, end)
        return np.where(lacks, found * np.nan, found)

    def extend(self, c: Like, x: Like) -> None:
        """Adds pieces at either end; x has their outer breakpoints."""
        c, x = doubles(c), reals(x)
        if c.ndim < 2 or x.shape != c.shape[1:2] or c.shape[2:] != self.c.shape[2:]:
            raise ValueError(f"coefficients of {c.shape} and breakpoints of {x.shape} do not fit")
        if c.size == 0:
            return
        sign = -1 if self.x[-1] < self.x[0] else 1
        if not np.all(sign * np.diff(x) >= 0):
            raise ValueError("x must rise or fall as the present breakpoints do")
        is_after = sign * (x[0] - self.x[-1]) >= 0
        if not is_after and not sign * (x[-1] - self.x[0]) <= 0:
            raise ValueError("x must lie before or after all the present breakpoints")
        order, step = max(len(c), len(self.c)), 1 if is_after else -1
        self.c = np.concatenate([self._raised(each, order) for each in (self.c, c)][::step], 1)
        self.x = np.concatenate([self.x, x][::step])
