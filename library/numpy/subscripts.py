"""Slices as values."""

import math
from typing import Any

import numpy as np

from library.core import Array, DType, common_dtype, fresh, number, row
from library.numpy._steps import along


class _Points:
    """A slice as a range of points. An imaginary step is their number, with the stop among them."""

    def __init__(self, part: Any) -> None:
        if not isinstance(part, slice) or part.stop is None:
            raise TypeError("slices with a stop are needed, as in [0:4, 0:1:5j]")
        self.start, self.stop = 0 if part.start is None else part.start, part.stop
        step: Any = 1 if part.step is None else part.step
        self.is_counted = np.iscomplexobj(step)
        self.step = abs(step) if self.is_counted else step

    def spaced(self, dtype: DType) -> Any:
        """NumPy multiplies each point's number by the step; arange would round the step first."""
        step, distance = self.step, self.stop - self.start
        count = int(step) if self.is_counted else math.ceil(number(distance / step))
        if self.is_counted and count != 1:
            step = distance / float(count - 1)
        return np.arange(count, dtype=dtype) * step + self.start

    def line(self) -> Any:
        if self.is_counted:
            return np.linspace(self.start, self.stop, int(self.step))
        return np.arange(self.start, self.stop, self.step)


def _grid(key: Any, is_sparse: bool) -> Any:
    points = [_Points(part) for part in (key if isinstance(key, tuple) else (key,))]
    dtype = np.result_type(
        0, *[end for each in points for end in (each.start, each.stop, each.step)]
    )
    if not isinstance(key, tuple):
        return points[0].spaced(dtype) if points[0].is_counted else points[0].line()
    lines = [along(each.spaced(dtype), len(key), axis) for axis, each in enumerate(points)]
    if is_sparse:
        return fresh(tuple(lines))
    return np.stack(np.broadcast_arrays(*[line.astype(dtype) for line in lines]))


@row(subscripted=True)
def mgrid(key: Any) -> Any:
    """Written mgrid[0:4, 0:1:5j]: the coordinates of a grid, stacked."""
    return _grid(key, False)


@row(subscripted=True)
def ogrid(key: Any) -> Any:
    """The same, as a tuple of arrays that broadcast together."""
    return _grid(key, True)


def _widened(a: Array, ndim: int, first: int) -> Array:
    """With at least `ndim` axes, of which its own begin at `first`, or if that is negative end."""
    added = max(ndim - a.ndim, 0)
    before = first if first >= 0 else added + first + 1
    if added and a.ndim and not 0 <= before <= added:
        raise ValueError(f"{a.ndim} axes cannot be placed at {first} among {ndim}")
    before = min(max(before, 0), added)
    return a.reshape((1,) * before + a.shape + (1,) * (added - before))


def _joined(key: Any, settings: list[int]) -> Array:
    """A string first gives the axis, then perhaps the least number of axes, and where a part's own
    lie among those."""
    items = key if isinstance(key, tuple) else (key,)
    if items and isinstance(items[0], str):
        if items[0] in ("r", "c"):
            raise ValueError("there is no matrix class; use a directive such as '0,2'")
        given = [int(word) for word in items[0].split(",")]
        settings, items = given[:3] + settings[len(given) :], items[1:]
    if any([isinstance(item, str) for item in items]):
        raise ValueError("a directive must come first")
    parts = [_Points(item).line() if isinstance(item, slice) else item for item in items]
    dtype, (axis, ndim, first) = common_dtype(*parts), settings
    return np.concatenate([_widened(np.asarray(part, dtype), ndim, first) for part in parts], axis)


@row(subscripted=True)
def r_(key: Any) -> Array:
    """Written r_[0, x, 1:4] or r_['0,2', x, y]: numbers, arrays and ranges, joined."""
    return _joined(key, [0, 1, -1])


@row(subscripted=True)
def c_(key: Any) -> Array:
    """The same, side by side as columns."""
    return _joined(key, [-1, 2, 0])
