"""Reductions over runs of entries, and the product of a sparse matrix with a dense one."""

from collections.abc import Callable
from typing import Any

import numpy as np

from library.core import Array, compute, count_along, gather, peek_all, pick, scatter

_FEW_PLACES = 1 << 15  # padding up to here costs less than further kernels


def counting(count: int) -> Array:
    return count_along(1, 0, count)


def runs_of(keys: Array) -> tuple[Array, Array]:
    """Where each run of equal keys starts and stops."""
    places = counting(keys.size)
    start = np.flatnonzero((places == 0) | (keys != pick(keys, places - 1)))
    return start, np.append(start[1:], keys.size)[: start.size]


def expanded(start: Array, stop: Array) -> tuple[Array, Array]:
    """For each place in these spans, in their order: its span's number, and the place."""
    ends = np.cumsum(stop - start)
    compute(ends)
    steps = counting(int(ends[-1]) if ends.size else 0)
    owners = np.searchsorted(ends, steps, "right")
    compute(owners)
    return owners, steps + pick(stop - ends, owners)


class Spans:
    """Among `size` places, those from each start up to its stop, as tables with a row for a span.

    Spans of like lengths share a table, so that padding at most doubles the work. A table is never
    stored, and each of its rows is one ordinary reduction, whose bits repeat.
    """

    def __init__(self, start: Array, stop: Array, size: int) -> None:
        lengths, count = stop - start, start.size
        sizes = peek_all(np.stack([np.max(lengths, initial=0), np.sum(lengths)]))
        longest, self.ranks = min(int(sizes[0]), size) if count else 1, None
        self.tables = [(start, lengths, longest)]
        if count * longest <= 2 * (sizes[1] + count) + _FEW_PLACES:
            return
        widths = [0, *[2**power for power in range((longest - 1).bit_length())], longest]
        kinds = np.searchsorted(np.array(widths), lengths).astype(np.uint8)
        order = np.argsort(kinds)
        start, lengths = pick(start, order), pick(lengths, order)
        self.ranks = scatter(np.zeros(count, np.int64), order, counting(count))
        edges = np.searchsorted(pick(kinds, order), counting(len(widths) + 1).astype(np.uint8))
        compute(start, lengths, self.ranks, edges)
        ends = [int(each) for each in peek_all(edges)]
        self.tables = [
            (start[ends[i] : ends[i + 1]], lengths[ends[i] : ends[i + 1]], width)
            for i, width in enumerate(widths)
            if ends[i] < ends[i + 1]
        ]

    def reduce(self, function: Callable[[Array, Array], Any]) -> Any:
        """The function reduces axis 1 of a table. It takes the places, and which are inside their
        span; the others repeat the first."""
        parts = []
        for start, lengths, width in self.tables:
            steps = count_along(2, 1, width)
            inside = steps < lengths[:, None]
            parts.append(function(start[:, None] + np.where(inside, steps, 0), inside))
        if self.ranks is None:
            return parts[0]
        return gather(np.concatenate(parts), [self.ranks] + [None] * (parts[0].ndim - 1))

    def sum(self, values: Array) -> Any:
        return self.reduce(lambda at, inside: np.sum(np.where(inside, pick(values, at), 0), 1))


Rows = tuple[Spans, Array, Array]  # each row's entries, and their columns and values


def product(rows: Rows, x: Array) -> Any:
    """A sparse matrix times a dense vector or matrix. Every such product is made here."""
    spans, columns, data = rows
    dtype = np.result_type(data, x)

    def sums(places: Array, inside: Array) -> Any:
        values, at = pick(data, places), pick(columns, places).astype(np.int64)
        if x.ndim == 2:
            values, inside = values[..., None], inside[..., None]
            at = at[..., None] * x.shape[1] + counting(x.shape[1])
        return np.sum(np.where(inside, values * pick(x, at), 0), 1).astype(dtype)

    return spans.reduce(sums)
