"""Dierckx's smoothing spline.

Knots are added where a least-squares spline misses the points most, until the weighted squares of
the misses add up to less than s. Then the jumps of the highest derivative at those knots get the
penalty that brings the sum back up to s.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from library.core import Array, number
from library.numpy._steps import zero_padded
from library.scipy.interpolate._basis import basis_rows, inner_knots, spline_values
from library.scipy.interpolate._squares import least_squares

_TOLERANCE = 1e-3  # of the sum, in proportion to s
_MOST_TRIES = 60


def _with_more_knots(is_knot: Array, misses: Array, count: int) -> Any:
    """Each halves the interval with the most misses, whose halves share them by their points.

    Both arrays have an element for each distinct point. The ends count as knots.
    """
    places, last = np.arange(is_knot.size), is_knot.size - 1
    low = np.maximum.accumulate(np.where(is_knot, places, 0))
    high = np.minimum.accumulate(np.where(is_knot, places, last)[::-1])[::-1]
    shares = np.where(is_knot & (places % last > 0), misses / 2, misses)
    sums = np.bincount(low, np.where(is_knot, 0, misses))[low] + shares[low] + shares[high]
    density = sums / (high - low - 1)
    # Down to the interval of which each point is the middle.
    for _ in range(last.bit_length()):
        middle = (low + high + 1) // 2
        low, high = np.where(places > middle, middle, low), np.where(places < middle, middle, high)
    order = np.argsort(np.where(is_knot, np.inf, -density * (high - low - 1)), kind="stable")
    return is_knot | np.isin(places, order[:count])


def _jumps(t: Array, k: int) -> tuple[Array, Array]:
    """The rows that give them, at each inner knot."""
    columns, entries = basis_rows(t, k, t[k : t.size - k - 1], k)
    steps = zero_padded(entries[1:], 1, 1, 0) - zero_padded(entries[:-1], 1, 0, 1)
    return columns[:-1, :1] + np.arange(k + 2), steps


def _root(excess: Callable[[float], float]) -> None:
    """Calls a rising function until it is near 0: by steps of 3 and then by false position."""
    place, ends = 0.0, {}
    for _ in range(_MOST_TRIES):
        value = excess(place)
        if abs(value) < _TOLERANCE / 4:
            return
        ends[value > 0] = place, value
        if len(ends) < 2:
            place -= math.copysign(3, value)
            continue
        other, far = ends[value <= 0]
        ends[value <= 0] = other, far / 2  # so that neither end stays for long
        place -= value * (place - other) / (value - far)


class Smoothing:
    """Its results are the knots t, the coefficients c and the sum, `residual`."""

    def __init__(self, x: Array, y: Array, w: Array, k: int, with_ends: Any, s: float) -> None:
        self.x, self.y, self.w, self.k = x, y, w, k
        sites, which = np.unique(x, return_inverse=True)
        if sites.size <= k:
            raise ValueError(f"a spline of degree {k} needs more distinct points than {sites.size}")
        is_knot, most = np.arange(sites.size) % (sites.size - 1) == 0, sites.size - k - 1
        count, added, before = 0, 0, math.inf
        while True:
            inner = sites[is_knot][1:-1] if count < most else inner_knots(sites, k)
            self.t = with_ends(inner)
            columns, entries = basis_rows(self.t, k, x)
            misses = self._fit(columns, entries * w[:, None], y * w)
            excess, gain = self.residual - s, before - self.residual
            if not excess >= _TOLERANCE * s or count >= most:
                break
            # As many as the last ones' gain says are needed, within a factor of 2 of those.
            needed = int(added * excess / gain) if gain > _TOLERANCE * s else 2 * added
            added, before = max(min(needed, 2 * added), added // 2, 1), self.residual
            is_knot = _with_more_knots(is_knot, np.bincount(which, misses), added)
            count += added
        if count > 0 and excess <= -_TOLERANCE * s:
            self._penalise(columns, entries * w[:, None], s)

    def _fit(self, columns: Array, entries: Array, sides: Array) -> Any:
        self.c = least_squares(columns, entries, sides, self.t.size - self.k - 1)
        misses = (self.w * (self.y - spline_values(self.t, self.c, self.k, self.x))) ** 2
        self.residual = number(np.sum(misses))
        return misses

    def _penalise(self, columns: Array, entries: Array, s: float) -> None:
        places, jumps = _jumps(self.t, self.k)
        jumps = jumps * (np.linalg.norm(entries) / np.linalg.norm(jumps))
        columns = np.concatenate([np.concatenate([columns, columns[:, -1:]], 1), places])
        entries, sides = (
            zero_padded(entries, 1, 0, 1),
            zero_padded(self.y * self.w, 0, 0, len(jumps)),
        )

        def excess(weight: float) -> float:
            self._fit(columns, np.concatenate([entries, jumps * math.exp(weight)]), sides)
            return math.log(max(self.residual / s, 1e-300))

        _root(excess)
