"""Peaks."""

import math
from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    axis_of,
    check,
    choice,
    count_along,
    cut,
    fresh,
    integer,
    number,
    pick,
    real_array,
)
from library.numpy._steps import vector
from library.scipy.signal._frames import frames, stretch
from library.scipy.signal._walks import least_between, spaced, tree_of, walk


def argrelextrema(
    data: Like, comparator: Any, axis: int = 0, order: int = 1, mode: str = "clip"
) -> Any:
    """The indices of the elements that compare true with `order` neighbours on each side."""
    data, mode = np.asarray(data), choice(mode, "mode", "clip wrap raise")
    axis = axis_of(axis, data.ndim)
    if not number(order) >= 1 or order != int(order):
        raise ValueError("order must be a whole number from 1 on")
    n = data.shape[axis]
    if n == 0:
        return np.nonzero(data)
    if mode == "raise":
        raise IndexError("the neighbours of the elements at the ends lie outside the array")
    reach = min(integer(order), n)
    longer = stretch(data, axis, -reach, n + reach, "edge" if mode == "clip" else mode)
    sides = frames(longer, axis, reach)
    before, after = cut(sides, axis, 0, n), cut(sides, axis, reach + 1, None)
    own = data[..., None]
    return np.nonzero(np.all(np.logical_and(comparator(own, before), comparator(own, after)), -1))


def argrelmin(data: Like, axis: int = 0, order: int = 1, mode: str = "clip") -> Any:
    """The indices of the elements that are below `order` neighbours on each side."""
    return argrelextrema(data, np.less, axis, order, mode)


def argrelmax(data: Like, axis: int = 0, order: int = 1, mode: str = "clip") -> Any:
    """The same for those above them."""
    return argrelextrema(data, np.greater, axis, order, mode)


def _signal(x: Like) -> Array:
    return vector(real_array(x), "x", np.float64)


def _indices(values: Like, name: str) -> Array:
    a = np.asarray(values)
    if a.size > 0 and not np.can_cast(a.dtype, np.int64):
        raise TypeError(f"{name} must be integers, not {a.dtype}")
    return vector(a, name, np.int64)


def _reach(wlen: Any, n: int) -> int:
    if wlen is not None and not number(wlen) > 1:
        raise ValueError("wlen must be above 1")
    return n if wlen is None else math.ceil(min(number(wlen), 2 * n)) // 2


def _is_left() -> Any:
    """Both sides of the peaks are searched together, the left in row 0."""
    return 1 - count_along(2, 0, 2)


def _prominences(x: Array, peaks: Array, wlen: Any) -> Any:
    reach, is_left, heights = _reach(wlen, x.size), _is_left(), pick(x, peaks)
    start = peaks + is_left
    limit = np.where(is_left, np.maximum(peaks - reach, 0), np.minimum(peaks + reach + 1, x.size))
    highs, lows = tree_of(x, np.maximum, reach + 1), tree_of(x, np.minimum, reach + 1)
    ends = walk(highs, np.less_equal, heights, start, limit, is_left)
    lowest = least_between(lows, np.minimum(start, ends), np.maximum(start, ends))
    bases = walk(lows, np.greater, lowest, start, limit, is_left) - is_left
    return fresh((heights - np.max(lowest, 0), bases[0], bases[1]))


def peak_prominences(x: Like, peaks: Like, wlen: float | None = None) -> Any:
    """How far one must descend from each peak to reach a higher one, and the lowest place on the
    way to the left and to the right."""
    x, peaks = _signal(x), _indices(peaks, "peaks")
    check((peaks >= 0) & (peaks < x.size), ValueError("a peak is not an index of x"))
    return _prominences(x, peaks, wlen)


def _widths(x: Array, peaks: Array, rel_height: float, data: Any) -> Any:
    if number(rel_height) < 0:
        raise ValueError("rel_height must not be negative")
    level, is_left = pick(x, peaks) - data[0] * number(rel_height), _is_left()
    lows, limit = tree_of(x, np.minimum, x.size), np.where(is_left, data[1] + 1, data[2])
    ends = walk(lows, np.greater, level, peaks + is_left, limit, is_left) - is_left
    inward = 2 * is_left - 1
    outer, inner = pick(x, ends), pick(x, ends + inward)
    places = ends + np.where(outer < level, inward * (level - outer) / (inner - outer), 0)
    return fresh((places[1] - places[0], level, places[0], places[1]))


def peak_widths(
    x: Like,
    peaks: Like,
    rel_height: float = 0.5,
    prominence_data: Any = None,
    wlen: float | None = None,
) -> Any:
    """Each peak's width at a share of its prominence below it, that level, and the places where
    the signal crosses it to the left and to the right."""
    x, peaks = _signal(x), _indices(peaks, "peaks")
    if prominence_data is None:
        return _widths(x, peaks, rel_height, peak_prominences(x, peaks, wlen))
    depths, left, right = prominence_data
    depths, left, right = _signal(depths), _indices(left, "bases"), _indices(right, "bases")
    if not depths.shape == left.shape == right.shape == peaks.shape:
        raise ValueError("the arrays of prominence_data need an element for each peak")
    check(
        (left >= 0) & (left <= peaks) & (peaks <= right) & (right < x.size),
        ValueError("each peak must lie between its bases, and they within x"),
    )
    return _widths(x, peaks, rel_height, (depths, left, right))


def _plateaus(x: Array) -> tuple[Any, Any]:
    """The first and last element of each run of equals that is above both of its neighbours."""
    changes = np.flatnonzero(x[1:] != x[:-1])
    before, last = changes[:-1], changes[1:]
    tops = pick(x, last)
    kept = np.flatnonzero((pick(x, before) < tops) & (pick(x, last + 1) < tops))
    return pick(before, kept) + 1, pick(last, kept)


class _Peaks:
    """Those that have met the conditions so far."""

    def __init__(self, places: Array, length: int) -> None:
        self.places, self.length = places, length
        self.properties: dict[str, Any] = {}

    def note(self, names: str, values: Any) -> None:
        self.properties.update(zip(names.split(), values, strict=True))

    def keep(self, indices: Array) -> None:
        self.places = pick(self.places, indices)
        self.properties = {name: pick(each, indices) for name, each in self.properties.items()}

    def _bound(self, value: Like) -> Any:
        bound = real_array(value)
        if bound.ndim > 0 and bound.shape != (self.length,):
            raise ValueError(f"a bound must be a number or as long as x, not {bound.shape}")
        return pick(bound, self.places) if bound.ndim else bound

    def confine(self, values: Array, interval: Any) -> None:
        """Each row of the values must lie within it."""
        is_array = isinstance(interval, np.ndarray) and interval.ndim > 0
        is_pair = (is_array or isinstance(interval, (tuple, list))) and len(interval) == 2
        low, high = interval if is_pair else (interval, None)
        within: Any = np.ones(values.shape, bool)
        within = within if low is None else within & (values >= self._bound(low))
        within = within if high is None else within & (values <= self._bound(high))
        self.keep(np.flatnonzero(np.all(np.atleast_2d(within), 0)))


def find_peaks(
    x: Like,
    height: Any = None,
    threshold: Any = None,
    distance: float | None = None,
    prominence: Any = None,
    width: Any = None,
    wlen: float | None = None,
    rel_height: float = 0.5,
    plateau_size: Any = None,
) -> Any:
    """The places of the local maxima that meet the conditions, and a dict of what was measured.
    A condition is a least value, or a pair of a least and a greatest."""
    x = _signal(x)
    if distance is not None and not number(distance) >= 1:
        raise ValueError("distance must be at least 1")
    first, last = _plateaus(x)
    peaks = _Peaks((first + last) // 2, x.size)
    if plateau_size is not None:
        peaks.note("plateau_sizes left_edges right_edges", (last - first + 1, first, last))
        peaks.confine(last - first + 1, plateau_size)
    if height is not None:
        peaks.note("peak_heights", [pick(x, peaks.places)])
        peaks.confine(peaks.properties["peak_heights"], height)
    if threshold is not None:
        drops = pick(x, peaks.places) - pick(x, peaks.places + 1 - 2 * _is_left())
        peaks.note("left_thresholds right_thresholds", drops)
        peaks.confine(drops, threshold)
    if distance is not None and peaks.places.size > 1:
        least = math.ceil(min(number(distance), x.size))
        peaks.keep(spaced(peaks.places, pick(x, peaks.places), least))
    names = "prominences left_bases right_bases"
    if prominence is not None or width is not None:
        peaks.note(names, _prominences(x, peaks.places, wlen))
    if prominence is not None:
        peaks.confine(peaks.properties["prominences"], prominence)
    if width is not None:
        data = [peaks.properties[name] for name in names.split()]
        widths = _widths(x, peaks.places, rel_height, data)
        peaks.note("widths width_heights left_ips right_ips", widths)
        peaks.confine(widths[0], width)
    return fresh(peaks.places), {name: fresh(each) for name, each in peaks.properties.items()}
