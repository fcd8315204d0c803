"""The elements of each result in order, and NumPy's ways to choose among them."""

import math
from typing import Any

import numpy as np

from library.core import Array, DType, axes_of, check, count_along, flag, pick
from library.numpy._selection import is_worth_selecting, select
from library.numpy._steps import wide

# Hyndman and Fan's alpha and beta.
_CONTINUOUS = {
    "interpolated_inverted_cdf": (0, 1),
    "hazen": (0.5, 0.5),
    "weibull": (0, 0),
    "median_unbiased": (1 / 3, 1 / 3),
    "normal_unbiased": (0.375, 0.375),
}
# For more quantiles than this, one sort is quicker than a selection for each.
_MOST_SELECTIONS = 2
_ROUNDINGS: dict[str, Any] = {"lower": np.floor, "higher": np.ceil, "nearest": np.rint}


def is_choosing(method: str) -> bool:
    """Whether it gives an element as it is."""
    return method in ("lower", "higher", "nearest", "inverted_cdf", "closest_observation")


def rounded(values: Array, precision: DType) -> Array:
    """float64 values with the digits of that dtype."""
    return values if precision == np.float64 else wide(values.astype(precision))


def between(low: Array, high: Array, part: Array) -> Any:
    """Interpolates as NumPy does, from the nearer end."""
    gap = np.subtract(high, low, dtype=np.float64)
    return np.where(part < 0.5, low + gap * part, high - gap * (1 - part))


class Ranks:
    """`rows` has a row for each result, and `last` the rank of its last element that counts."""

    def __init__(
        self, a: Array, axis: Any, keepdims: bool, skips_nan: bool, weights: Array | None = None
    ) -> None:
        axes = axes_of(axis, a.ndim)
        kept = [each for each in range(a.ndim) if each not in axes]
        self.shape = tuple([a.shape[each] for each in kept])
        table = math.prod(self.shape), math.prod([a.shape[each] for each in axes])
        if flag(keepdims):
            self.shape = tuple([1 if each in axes else n for each, n in enumerate(a.shape)])
        order = kept + sorted(axes)
        # No elements give what one NaN does.
        rows = a.transpose(order).reshape(table) if table[1] else np.full((table[0], 1), np.nan)
        self.rows, self.weights, self.skips_nan = rows, None, skips_nan
        self.is_sorted = a.dtype.kind == "c" or not is_worth_selecting(rows, table[1])
        if weights is not None and table[1]:
            places = np.argsort(rows)
            self.rows, self.is_sorted = np.take_along_axis(rows, places, 1), True
            self.weights = np.take_along_axis(weights.transpose(order).reshape(table), places, 1)
        elif self.is_sorted:
            self.rows = np.sort(rows)
        self.last: Any = np.int64(rows.shape[1] - 1)
        if skips_nan:
            self.last = np.maximum(0, self.last - np.sum(np.isnan(self.rows), 1))

    def _selected(self, ranks: list[Any]) -> list[Array] | None:
        shape = np.broadcast_shapes(np.shape(ranks[0]), (len(self.rows),))
        tables = [np.broadcast_to(each, shape).reshape(-1, shape[-1], 1) for each in ranks]
        if not 1 <= len(tables[0]) <= _MOST_SELECTIONS:
            return None
        found = []
        for columns in zip(*tables, strict=True):
            elements = select(self.rows, [each.astype(np.int64) for each in columns])
            if elements is None:
                return None
            found.append(elements)
        return [np.stack(each).reshape(shape) for each in zip(*found, strict=True)]

    def ranked(self, *ranks: Any) -> list[Array]:
        """The elements of each row at neighbouring ranks, whose last axes go through the rows."""
        found = None if self.is_sorted else self._selected(list(ranks))
        if found is None and not self.is_sorted:
            self.rows, self.is_sorted = np.sort(self.rows), True
        return found or [self.at(each) for each in ranks]

    def at(self, positions: Any, table: Array | None = None) -> Any:
        """The element of each row at the positions, whose last axis goes through the rows."""
        table = self.rows if table is None else table
        rows, length = table.shape
        return pick(
            table,
            positions
            if rows == 1
            else count_along(1, 0, rows) * length + positions.astype(np.int64),
        )

    def with_nan(self, values: Array) -> Any:
        """Where NaN is skipped, a row of nothing else has given NaN already."""
        if self.rows.dtype.kind not in "fc" or self.skips_nan:
            return values
        if self.is_sorted:
            return np.where(np.isnan(self.at(self.last)), self.at(self.last), values)
        return np.where(np.any(np.isnan(self.rows), 1), np.nan, values)

    def _interpolate(self, place: Array) -> Any:
        below = np.floor(place)
        low, high = self.ranked(below, np.minimum(below + 1, self.last))
        return between(low, high, place - below)

    def choose(self, q: Array, method: str, precision: DType) -> Any:
        """A place in a row is rounded to `precision`."""
        last = self.last
        place = rounded(q * last, precision)
        if method == "midpoint":
            place = (np.floor(place) + np.ceil(place)) * 0.5
        elif method in _ROUNDINGS:
            place = _ROUNDINGS[method](place)
        elif method != "linear":
            rank = rounded((last + 1) * q, precision)
            place = np.minimum(last, np.maximum(0, _place_by_rank(rank, q, method)))
        return self.ranked(place)[0] if is_choosing(method) else self._interpolate(place)

    def choose_by_weight(self, q: Array, weights: Array, precision: DType) -> Any:
        """The first element with which the share of the weight reaches q, and is not 0.

        The shares are rounded to the dtype that q was given in, so that equal ones compare equal.
        """
        is_skipped = np.isnan(self.rows) & self.skips_nan
        sums = np.cumsum(np.where(is_skipped, 0, weights), 1)
        total, length = sums[:, -1:], weights.shape[1]
        is_fit = ((total > 0) & (total < np.inf)) | is_skipped[:, :1]
        check(
            ~(weights < 0) & is_fit,
            ValueError("weights must be finite, not negative, and not all 0"),
        )
        shares = rounded(sums / total, precision)
        # A binary search of each row for the count of the shares that fall short.
        found: Any = np.int64(0)
        for power in reversed(range(length.bit_length())):
            position = np.minimum(found + (2**power - 1), length - 1)
            share = self.at(position, shares)
            found = np.where((share < q) | (share == 0), position + 1, found)
        return self.at(np.minimum(found, self.last))


def _place_by_rank(rank: Array, q: Array, method: str) -> Any:
    """It counts from 0, and may lie outside the row."""
    if method in _CONTINUOUS:
        alpha, beta = _CONTINUOUS[method]
        return rank + (alpha + q * (1 - alpha - beta)) - 1
    if method == "averaged_inverted_cdf":
        return (np.ceil(rank) - 1 + np.floor(rank)) * 0.5
    return (np.ceil(rank) if method == "inverted_cdf" else np.rint(rank)) - 1
