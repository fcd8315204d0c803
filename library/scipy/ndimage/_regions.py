"""The elements of an array that have certain labels. No step is repeated for each label."""

from typing import Any

import numpy as np

from library.core import Array, Like, check, count_along, peek_all, pick, real_array
from library.numpy._steps import is_inexact
from library.numpy.histograms import _add_up
from library.scipy.ndimage._components import counting_dtype

# The elements that are not wanted take turns among so many slots, since writes to one would queue.
_SPARE_SLOTS = 256


def with_spares(slots: Array, is_wanted: Any, count: int) -> Array:
    """A vector of slots below `count` where they are wanted, and of spare ones elsewhere."""
    return np.where(is_wanted, slots, count + (count_along(1, 0, slots.size) & _SPARE_SLOTS - 1))


def last_in_slots(slots: Array, values: Array, count: int) -> Array:
    """The last of the values that go to each slot, or -1."""
    found = np.full(count + _SPARE_SLOTS, -1)
    np.put(found, slots, values)
    return found[:count]


def tally(cells: Array, is_wanted: Array, count: int) -> Any:
    """How often each integer below `count` is among the wanted cells."""
    slots = with_spares(cells.reshape(-1), is_wanted.reshape(-1), count)
    return _add_up(slots, None, count + _SPARE_SLOTS)[:count]


def _find_slots(labels: Array, index: Array) -> tuple[Array, Array, int]:
    """The slot of each label and of each item of the index, and how many there are."""
    if index.size == 0:
        return with_spares(labels.astype(np.int64), False, 0), index.astype(np.int64), 0
    if not is_inexact(labels.dtype) and not is_inexact(index.dtype):
        low, high = [int(each) for each in peek_all(np.stack([np.min(index), np.max(index)]))]
        if high - low < 4 * index.size + 1024 and high < 2**63:
            is_wanted, count = (
                (labels >= np.int64(low)) & (labels <= np.int64(high)),
                high - low + 1,
            )
            slots = with_spares(labels.astype(np.int64) - low, is_wanted, count)
            return slots, index.astype(np.int64) - low, count
    ordered = np.sort(index, None)
    slots = np.searchsorted(ordered, labels)
    slots = with_spares(slots, pick(ordered, slots) == labels, index.size)
    return slots, np.searchsorted(ordered, index), index.size


class Region:
    """The elements that a mask selects. Each measure is a scalar."""

    def __init__(self, values: Array, mask: Array) -> None:
        self.shape, self.values, self.mask = values.shape, values, mask

    def count(self) -> Any:
        return np.sum(self.mask)

    def total(self, terms: Array) -> Any:
        return np.sum(np.where(self.mask, terms, np.zeros((), terms.dtype)))

    def deviations(self) -> Any:
        return self.values - self.total(self.values) / self.count()

    def extreme_place(self, largest: bool) -> Any:
        """The first row-major place of the extreme, which is NaN if there is one."""
        check(np.any(self.mask), ValueError("no element has the label"))
        first = np.argmax(self.mask)
        filled = np.where(self.mask, self.values, pick(self.values, first))
        return np.maximum(np.argmax(filled) if largest else np.argmin(filled), first)

    def median(self) -> Any:
        return np.median(self.values[self.mask])


class Regions:
    """Those of each item of an index. A measure has the index's shape."""

    def __init__(self, values: Array, labels: Array, index: Array) -> None:
        self.shape, self.values = values.shape, values
        self.slots, self.chosen, self.size = _find_slots(labels.reshape(-1), index)

    def _sums(self, terms: Array | None) -> Any:
        weights = None if terms is None else real_array(terms, np.float64).reshape(-1)
        return _add_up(self.slots, weights, self.size + _SPARE_SLOTS)

    def count(self) -> Any:
        return pick(self._sums(None), self.chosen)

    def total(self, terms: Array) -> Any:
        return pick(self._sums(terms), self.chosen)

    def deviations(self) -> Any:
        means = self._sums(self.values) / self._sums(None)
        return self.values - pick(means, self.slots).reshape(self.shape)

    def extreme_place(self, largest: bool) -> Any:
        """In a stable order with NaN last, the last or the first place; -1 if there is none."""
        order = np.argsort(self.values, None)[:: 1 if largest else -1]
        return pick(last_in_slots(pick(self.slots, order), order, self.size + 1), self.chosen)

    def grouped(self, order: Array) -> tuple[Array, Array]:
        """An order of the places, sorted stably by slot; and where each region begins in it."""
        narrow = np.uint16 if self.size + _SPARE_SLOTS <= 2**16 else counting_dtype(2 * self.size)
        counts = self._sums(None)
        starts = pick(np.cumsum(counts) - counts, self.chosen)
        return pick(order, np.argsort(pick(self.slots, order).astype(narrow))), starts

    def median(self) -> Any:
        dtype = self.values.dtype if is_inexact(self.values.dtype) else np.float64
        if self.values.size == 0:
            return np.full(self.chosen.shape, np.nan, dtype)
        (order, starts), counts = self.grouped(np.argsort(self.values, None)), self.count()
        low, high = [
            pick(self.values, pick(order, starts + rank)).astype(dtype)
            for rank in ((counts - 1) // 2, counts // 2)
        ]
        return np.where(counts > 0, (low + high) / 2, np.nan)

    def bin_counts(self, bins: Array, is_inside: Array, count: int) -> Array:
        """For each region, a row that tells how many of its elements are in each bin."""
        is_wanted = is_inside.reshape(-1) & (self.slots < self.size)
        cells = tally(self.slots * count + bins.reshape(-1), is_wanted, self.size * count)
        table = cells.reshape(self.size, count)
        return np.take(table, self.chosen.reshape(-1), 0, mode="clip")


def select(input: Like, labels: Like, index: Like) -> Region | Regions:
    """Without labels the whole array is one region, and without an index all positive labels."""
    values = np.asarray(input)
    if labels is None:
        return Region(values, np.ones(values.shape, bool))
    values, labels = np.broadcast_arrays(values, real_array(labels))
    if index is None:
        return Region(values, labels > 0)
    wanted = real_array(index)
    return Regions(values, labels, wanted) if wanted.ndim else Region(values, labels == index)
