"""Labels and measurements."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    check,
    compute,
    count_along,
    flag,
    fresh,
    number,
    pick,
    real_array,
    row,
)
from library.numpy._steps import count_of, wide
from library.scipy.ndimage._regions import Region, Regions, select, tally


@row(also="ndimage.sum")
def sum_labels(input: Like, labels: Like = None, index: Like = None) -> Any:
    """The sum of the elements that have each label of the index."""
    regions = select(input, labels, index)
    return fresh(regions.total(regions.values))


def mean(input: Like, labels: Like = None, index: Like = None) -> Any:
    """Their mean."""
    regions = select(input, labels, index)
    return fresh(regions.total(regions.values) / regions.count())


def variance(input: Like, labels: Like = None, index: Like = None) -> Any:
    """Their mean squared distance from that."""
    regions = select(input, labels, index)
    deviations = regions.deviations()
    return fresh(regions.total(deviations * deviations.conj()) / regions.count())


def standard_deviation(input: Like, labels: Like = None, index: Like = None) -> Any:
    """The square root of the variance."""
    return np.sqrt(variance(input, labels, index))


def median(input: Like, labels: Like = None, index: Like = None) -> Any:
    """The middle one of the elements that have each label of the index."""
    return fresh(select(input, labels, index).median())


class _Extreme:
    def __init__(self, regions: Region | Regions, largest: bool) -> None:
        if regions.values.size == 0:
            raise ValueError("an empty array has no smallest or largest element")
        self.values, self.places = regions.values, regions.extreme_place(largest)

    def value(self) -> Any:
        found = pick(self.values, self.places)
        return fresh(np.where(self.places < 0, np.zeros((), found.dtype), found))

    def position(self) -> Any:
        shape, places = self.values.shape, np.maximum(self.places, 0).reshape(-1)
        lines = [places // math.prod(shape[axis + 1 :]) % n for axis, n in enumerate(shape)]
        points = _points(lines)
        return points if self.places.ndim else points[0] if points else ()


def _points(coordinates: list[Array]) -> list[tuple[Any, ...]]:
    """Of Python's numbers, so that many regions do not make many arrays."""
    lines = np.stack([each.reshape(-1) for each in coordinates]).tolist() if coordinates else []
    return list(zip(*lines, strict=True))


def minimum(input: Like, labels: Like = None, index: Like = None) -> Any:
    """The smallest of them; 0 for a label that does not occur."""
    return _Extreme(select(input, labels, index), False).value()


def maximum(input: Like, labels: Like = None, index: Like = None) -> Any:
    """The largest, likewise."""
    return _Extreme(select(input, labels, index), True).value()


def minimum_position(input: Like, labels: Like = None, index: Like = None) -> Any:
    """The coordinates of the smallest, as a tuple; a list of them for several labels."""
    return _Extreme(select(input, labels, index), False).position()


def maximum_position(input: Like, labels: Like = None, index: Like = None) -> Any:
    """Those of the largest."""
    return _Extreme(select(input, labels, index), True).position()


def extrema(input: Like, labels: Like = None, index: Like = None) -> tuple[Any, Any, Any, Any]:
    """The minimum, the maximum, and the position of each."""
    regions = select(input, labels, index)
    low, high = _Extreme(regions, False), _Extreme(regions, True)
    compute(low.places, high.places)
    return low.value(), high.value(), low.position(), high.position()


def center_of_mass(input: Like, labels: Like = None, index: Like = None) -> Any:
    """The mean of the coordinates, weighted by the elements; a list for several labels."""
    regions = select(input, labels, index)
    weights = wide(regions.values)
    means = [
        regions.total(weights * count_along(weights.ndim, axis, n)) / regions.total(weights)
        for axis, n in enumerate(weights.shape)
    ]
    return _points(means) if isinstance(regions, Regions) else fresh(tuple(means))


def _select_strictly(input: Like, labels: Like, index: Like) -> Region | Regions:
    if labels is None and index is not None:
        raise ValueError("an index needs labels")
    if index is not None:
        wanted = real_array(index)
        check(
            wanted.astype(np.asarray(labels).dtype) == wanted,
            ValueError("the index has a value that the labels' dtype cannot hold"),
        )
    return select(input, labels, index)


def histogram(
    input: Like, min: float, max: float, bins: int, labels: Like = None, index: Like = None
) -> Any:
    """The counts in equal bins from min to max; for several labels a list, with None for those that
    do not occur."""
    regions, count = _select_strictly(input, labels, index), count_of(bins, "bins")
    low, high, values = number(min), number(max), real_array(regions.values, np.float64)
    if low > high:
        raise ValueError(f"min must not be above max, as {low} is above {high}")
    edges = np.linspace(low, high, count + 1)
    places = np.searchsorted(edges[:-1], values, "right") - 1
    is_inside = (values >= low) & (values <= high) & (count > 0)
    if isinstance(regions, Regions):
        rows, sizes = regions.bin_counts(places, is_inside, count), regions.count().reshape(-1)
        return [rows[i] if size else None for i, size in enumerate(sizes.tolist())]
    if index is not None and not np.any(regions.mask):
        return None
    return fresh(tally(places, is_inside & regions.mask, count))


def labeled_comprehension(
    input: Like,
    labels: Like,
    index: Like,
    func: Callable[..., Any],
    out_dtype: Any,
    default: Any,
    pass_positions: bool = False,
) -> Any:
    """What a function gives for the elements that have each label of the index."""
    wanted, count = None if index is None else np.reshape(index, -1), 1 + flag(pass_positions)
    regions = _select_strictly(input, labels, wanted)
    if isinstance(regions, Region):
        places = np.flatnonzero(regions.mask)
        return func(*[pick(regions.values, places), places][:count])
    order, starts = regions.grouped(count_along(1, 0, regions.values.size))
    arguments = [pick(regions.values, order), order][:count]
    results = np.full(starts.shape, default, out_dtype)
    compute(starts, *arguments)
    for i, (start, size) in enumerate(_points([starts, regions.count()])):
        if size > 0:
            results[i] = func(*[each[start : start + size].copy() for each in arguments])
    return results.reshape(np.shape(index))[()]
