"""The values of an image's spline at given points.

The points are a dict with float64 coordinates for some of the image's axes. They broadcast to the
result's shape. Along any other axis, the result's element is at the image's.
"""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from library.core import Array, count_along, flag, pick
from library.numpy._steps import is_inexact, mapped_inside, resized, scaled, wide
from library.scipy.ndimage._output import Output, fill_value, known_mode
from library.scipy.ndimage._splines import (
    PREFILTER_MODES,
    prefiltered,
    spline_order,
    tap_weights,
)

# The prefilter has no rule for these modes, so SciPy first adds this many elements at each end.
_PADDED_MODES = ("nearest", "grid-constant")
_PADDING = 12
_MOST_TAPS = 2**13


def _folded(x: Array, extent: int, mode: str) -> Any:
    """The coordinate near the image that stands for x. At a tie of order 0 it is SciPy's choice."""
    if mode in ("constant", *_PADDED_MODES):
        return x
    if extent == 1:
        return x * 0
    if mode == "grid-wrap":
        return x - extent * np.floor(x / extent)
    if mode == "wrap":
        last = extent - 1
        return np.where(x == last, x, x - last * (np.trunc(x / last) - (x < 0)))
    repeats_edge = int(mode != "mirror")
    period = 2 * (extent - 1 + repeats_edge)
    turn = np.where(x < 0, -repeats_edge - x, x)
    turn = turn - period * np.trunc(turn / period)
    return np.where(turn + (x < 0) >= extent, period - repeats_edge - turn, turn)


def _tap_inside(place: Any, step: int, extent: int, mode: str) -> Any:
    """As `mapped_inside`, in fewer steps, for a place that is `step` from one of -1 to `extent`."""
    rule = "edge" if mode in _PADDED_MODES else PREFILTER_MODES[mode]
    if rule == "edge" or extent <= 4:
        return mapped_inside(place, extent, rule)
    if rule == "wrap":
        place = np.where(place < 0, place + extent, place) if step <= 0 else place
        return np.where(place < extent, place, place - extent) if step >= 0 else place
    if step <= 0:
        place = np.abs(place) if rule == "reflect" else np.maximum(place, ~place)
    return np.minimum(place, 2 * extent - 1 - (rule == "reflect") - place) if step >= 0 else place


def _both(first: Any, second: Any) -> Any:
    """Of two conditions. None stands for one that always holds."""
    return second if first is None else first if second is None else first & second


def _moved(start: Any, distance: Array) -> Any:
    return distance if start is None else start + distance


class Resampler(Output):
    def __init__(
        self,
        image: Array,
        shape: Sequence[int],
        output: Any,
        order: int,
        mode: str,
        cval: Any,
        prefilter: bool,
    ) -> None:
        if image.ndim == 0 or len(shape) == 0:
            raise RuntimeError("the input and the output must each have an axis")
        if min(shape) < 0:
            raise ValueError(f"the result cannot have the shape {tuple(shape)}")
        super().__init__(output, shape, image.dtype)
        self.image, self.cval = image, fill_value(cval, image)
        self.order, self.mode = spline_order(order), known_mode(mode, PREFILTER_MODES)
        self.prefilters = flag(prefilter) and self.order > 1

    def keeps(self, axis: int) -> bool:
        """Whether an axis needs no work if its coordinates are 0, 1, 2 and so on."""
        return (
            (self.prefilters or self.order < 2)
            and len(self.shape) == self.image.ndim
            and self.shape[axis] == self.image.shape[axis]
        )

    def at(self, points: dict[int, Array], is_grid: bool = False) -> Array:
        """In a grid, each coordinate varies only along its own axis."""
        if self.image.size == 0 or 0 in self.shape:
            return self.finish(self.nearest(np.full(self.shape, self.cval)))
        image, points = self.coefficients(points)
        points = {axis: _folded(x, image.shape[axis], self.mode) for axis, x in points.items()}
        if is_grid and self.order > 1:
            for axis in sorted(points, key=lambda each: self.shape[each] / image.shape[each]):
                shape = resized(image.shape, axis, self.shape[axis])
                image = self.interpolated(image, {axis: points[axis]}, shape)
        else:
            image = self.interpolated(image, points, self.shape) if points else wide(image)
        return self.finish(self.nearest(image))

    def coefficients(self, points: dict[int, Array]) -> tuple[Array, dict[int, Array]]:
        """And the points among them."""
        image = self.image
        if self.prefilters and self.mode in _PADDED_MODES:
            widths = [[_PADDING * (axis in points)] * 2 for axis in range(image.ndim)]
            if self.mode == "nearest":
                image = np.pad(image, widths, "edge")
            else:
                image = np.pad(wide(image), widths, constant_values=self.cval)
            points = {axis: x + _PADDING for axis, x in points.items()}
        for axis in points if self.prefilters else ():
            image = prefiltered(image, axis, self.order, self.mode, self.dtype)
        return image, points

    def interpolated(self, image: Array, points: dict[int, Array], shape: Sequence[int]) -> Any:
        count = (self.order + 1) ** len(points)
        if count > _MOST_TAPS:
            raise ValueError(f"each point would take {count} taps, and the most is {_MOST_TAPS}")
        start, is_valid, axes = None, None, []
        for axis, extent in enumerate(image.shape):
            stride = math.prod(image.shape[axis + 1 :])
            if axis in points:
                is_valid = _both(is_valid, self.is_valid(points[axis], extent))
                axes.append(self.taps(points[axis], extent, stride))
            else:
                start = _moved(start, count_along(len(shape), axis, extent) * stride)
        is_ordered = self.order == 1 and not is_inexact(self.dtype)
        total = (self.in_order if is_ordered else self.weighted)(image, axes, start)
        if self.order > 1:
            total = scaled(total, np.asarray(float(math.factorial(self.order)) ** -len(axes)))
        return np.broadcast_to(self.or_constant(is_valid, total), shape)

    def or_constant(self, condition: Any, values: Array) -> Any:
        return values if condition is None else np.where(condition, values, self.cval)

    def is_valid(self, x: Array, extent: int) -> Any:
        """Elsewhere the result is the constant."""
        if self.mode == "constant":
            return (x >= 0) & (x <= extent - 1)
        return None if self.mode in _PADDED_MODES else x == x

    def taps(self, x: Array, extent: int, stride: int) -> list[tuple[Any, Any, Any]]:
        """For each, the distance in the image, the weight, and whether it has an element."""
        x = x if self.order % 2 else x + 0.5
        whole = np.floor(x)
        near = np.clip(whole, -8, extent + 8) if self.mode in _PADDED_MODES else whole
        middle = near.astype(np.int64)
        weights = tap_weights(self.order, x - whole) if self.order else [None]
        taps = []
        for step, weight in enumerate(weights, -(self.order // 2)):
            place = middle + step if step else middle
            inside = _tap_inside(place, step, extent, self.mode)
            is_present = inside == place if self.mode == "grid-constant" else None
            taps.append((inside if stride == 1 else inside * stride, weight, is_present))
        return taps

    def weighted(self, image: Array, axes: list[Any], start: Any, is_present: Any = None) -> Any:
        """The sum over the taps of the axes, with the first axis outermost."""
        if not axes:
            return self.or_constant(is_present, wide(pick(image, start)))
        terms = []
        for distance, weight, has_tap in axes[0]:
            inner = self.weighted(
                image, axes[1:], _moved(start, distance), _both(is_present, has_tap)
            )
            terms.append(inner if weight is None else scaled(inner, weight))
        return sum(terms[1:], terms[0])

    def in_order(self, image: Array, axes: list[Any], start: Any) -> Any:
        """The same with SciPy's roundings, which decide an integer result at a half."""
        corners = [[[tap] for tap in taps[::-1]] for taps in itertools.product(*axes)]
        terms = [self.weighted(image, corner, start) for corner in corners]
        return sum(terms[1:], terms[0])
