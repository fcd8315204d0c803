"""A matrix as a list of entries, on which the operations of every format work."""

from collections.abc import Callable
from typing import Any

import numpy as np

from library.core import Array, compute, pick, scatter
from library.scipy.sparse._spans import Rows, Spans, counting, expanded, runs_of

Shape = tuple[int, ...]

_MOST_PRODUCTS = 1 << 22  # that are held at once, beyond those of one row


class Entries:
    """Valid int64 rows and columns with their values, in any order. Those at one place add up.

    `is_wide` says that the matrix had 64-bit indices, which a result then keeps.
    """

    def __init__(self, row: Any, col: Any, data: Any, shape: Shape, is_wide: bool = False) -> None:
        self.row, self.col, self.data = row, col, data
        self.shape, self.size, self.is_wide = shape, data.size, is_wide

    def moved(self, row: Any, col: Any, shape: Shape) -> Any:
        return Entries(row, col, self.data, shape, self.is_wide)

    def holding(self, data: Any) -> Any:
        return Entries(self.row, self.col, data, self.shape, self.is_wide)

    def transposed(self) -> Any:
        return self.moved(self.col, self.row, self.shape[::-1])

    def at(self, places: Array) -> Any:
        row, col, data = [pick(each, places) for each in (self.row, self.col, self.data)]
        return Entries(row, col, data, self.shape, self.is_wide)

    def where(self, mask: Any) -> Any:
        places = np.flatnonzero(mask)
        return self if places.size == self.size else self.at(places)

    def computed(self) -> Any:
        """A wait keeps only what it asks for, so this goes before several of them."""
        compute(self.row, self.col, self.data)
        return self

    def without_zeros(self) -> Any:
        return self.computed().where(self.data != 0)

    def keys(self) -> Any:
        """Integers that are in the row-major order of the places."""
        count = self.shape[0] * self.shape[1]
        if count < 2**63:
            return (self.row * self.shape[1] + self.col).astype("i4" if count < 2**31 else "i8")
        row, col = [np.searchsorted(np.sort(each), each) for each in (self.row, self.col)]
        return row * self.size + col

    def is_canonical(self) -> bool:
        keys = self.keys()
        return bool(np.all(keys[1:] > keys[:-1]))

    def sorted(self) -> Any:
        """In row-major order. Those at one place keep theirs."""
        return self.at(np.argsort(self.keys())).computed()

    def canonical(self) -> Any:
        """Sorted, with one entry for a place."""
        if self.computed().is_canonical():
            return self
        whole = self.sorted()
        start, stop = runs_of(whole.keys())
        if start.size == self.size:
            return whole
        sums = Spans(start, stop, self.size).sum(whole.data).astype(self.data.dtype)
        return whole.at(start).holding(sums).computed()

    def rows(self) -> Rows:
        """Entries in the row after the last are left out."""
        row = self.row.astype("i4" if self.shape[0] < 2**31 - 1 else "i8")
        order = np.argsort(row)
        ends = np.searchsorted(pick(row, order), counting(self.shape[0] + 1).astype(row.dtype))
        columns, data = pick(self.col, order), pick(self.data, order)
        compute(ends, columns, data)
        return Spans(ends[:-1], ends[1:], self.size), columns, data

    def dense(self) -> Any:
        own, zeros = self.canonical(), np.zeros(self.shape, self.data.dtype)
        return scatter(zeros, own.row * self.shape[1] + own.col, own.data) if own.size else zeros

    def values_at(self, row: Array, col: Array) -> tuple[Any, Any]:
        """The values at a vector of places, and which of these have an entry."""
        own, zeros = self.canonical(), np.zeros(row.size, self.data.dtype)
        if own.size == 0:
            return zeros, zeros != 0
        keys = joined([own, Entries(row, col, zeros, self.shape)], self.shape).keys()
        places = np.searchsorted(keys[: own.size], keys[own.size :])
        found = pick(keys[: own.size], places) == keys[own.size :]
        return np.where(found, pick(own.data, places), zeros), found

    def overwritten(self, news: Any) -> Any:
        """The last of the new values at a place takes that of the old."""
        both = joined([self.canonical(), news], self.shape).sorted()
        return both.at(runs_of(both.keys())[1] - 1)

    def broadcast(self, shape: Shape) -> Any:
        if self.shape == shape:
            return self
        copies = [1 if own == n else n for own, n in zip(self.shape, shape, strict=True)]
        row, col = np.indices(copies).reshape(2, -1)
        return kronecker(Entries(row, col, np.ones(row.size, bool), tuple(copies)), self, False)


def from_dense(a: Array, is_wide: bool = False) -> Any:
    places, width = np.flatnonzero(a), max(a.shape[1], 1)
    return Entries(places // width, places % width, pick(a, places), a.shape, is_wide)


def joined(parts: list[Any], shape: Shape) -> Any:
    arrays = zip(*[(each.row, each.col, each.data) for each in parts], strict=True)
    row, col, data = [np.concatenate(each) for each in arrays]
    return Entries(row, col, data, shape, any([each.is_wide for each in parts]))


def kronecker(a: Any, b: Any, multiplies: bool = True) -> Any:
    """A copy of b at each entry of a, and times that entry if it `multiplies`."""
    row, col = a.row[:, None] * b.shape[0] + b.row, a.col[:, None] * b.shape[1] + b.col
    data = a.data[:, None] * b.data if multiplies else np.broadcast_to(b.data, row.shape)
    shape = a.shape[0] * b.shape[0], a.shape[1] * b.shape[1]
    return Entries(row.ravel(), col.ravel(), data.ravel(), shape, a.is_wide or b.is_wide)


def combined(function: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    """An elementwise function that gives 0 for two zeros."""
    a, b = a.canonical(), b.canonical()
    both = joined([a, b], a.shape).computed()
    order = np.argsort(both.keys())
    compute(order)
    start, stop = runs_of(pick(both.keys(), order))
    # The sort is stable, so a place's entry of `a` comes first and that of `b` last.
    first, last, zero = pick(order, start), pick(order, stop - 1), np.zeros((), both.data.dtype)
    left = np.where(first < a.size, pick(both.data, first), zero)
    right = np.where(last >= a.size, pick(both.data, last), zero)
    return both.at(first).holding(function(left, right)).without_zeros()


def multiplied(a: Any, b: Any) -> Any:
    """The matrix product. Each entry of `a` meets a row of `b`, and the terms are sorted and added,
    for some rows at a time."""
    a, b = a.canonical(), b.canonical()
    start, stop = np.searchsorted(b.row, a.col), np.searchsorted(b.row, a.col, "right")
    before = np.cumsum(stop - start) - (stop - start)
    batches = pick(before, np.searchsorted(a.row, a.row)) // _MOST_PRODUCTS
    compute(start, stop, batches)
    ends, parts = [0, *runs_of(batches)[1].tolist()], []
    shape, is_wide = (a.shape[0], b.shape[1]), a.is_wide or b.is_wide
    for first, last in zip(ends, ends[1:] or [0], strict=False):
        owners, places = expanded(start[first:last], stop[first:last])
        left, right = a.at(owners + first), b.at(places)
        terms = Entries(left.row, right.col, left.data * right.data, shape, is_wide)
        parts.append(terms.canonical().without_zeros().computed())
    return joined(parts, shape)
