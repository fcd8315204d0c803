"""Reductions of the windows of an array. Sums are in float64.

`longer` is the image, extended so that a window fits at each of its elements. `axes` has the
image's axis for each axis of the weights.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from library.core import Array, check, count_along, peek_all
from library.numpy._steps import scaled, wide, zero_padded

# The most weights that are added in SciPy's order, unless they are whole numbers.
MOST_ORDERED = 2**16
# Along one axis, a wider window is reduced by blocks.
WIDEST_LOOP = 64
_EPSILON = 2.0**-52


def windows_of(longer: Array, widths: Sequence[int], axes: Sequence[int]) -> Array:
    return np.lib.stride_tricks.sliding_window_view(longer, tuple(widths), tuple(axes))


def at_place(windows: Array, widths: Sequence[int], place: int) -> Any:
    """The element of each window at a row-major place."""
    index: list[Any] = []
    for width in widths[::-1]:
        place, index = place // width, [place % width, *index]
    return windows[tuple([..., *index])]


def weighted_sum(
    longer: Array, weights: Array, axes: Sequence[int], is_sparse: bool = False
) -> Any:
    """In the fastest order. If sparse, a weight of nearly 0 is left out, and a NaN with it."""
    windows = wide(windows_of(longer, weights.shape, axes))
    terms = windows * weights if weights.dtype.kind == "c" else scaled(windows, weights)
    terms = np.where(np.abs(weights) <= _EPSILON, 0, terms) if is_sparse else terms
    return np.sum(terms, tuple(range(longer.ndim, terms.ndim)))


def by_blocks(longer: Array, width: int, axis: int, function: Any) -> Any:
    """Each window reduced by a ufunc, at a cost that does not grow with the width.

    With the axis cut into blocks as wide as a window, each window is the end of one block and the
    beginning of the next. Nothing is subtracted, so no rounding error or NaN leaves its window.
    """
    lines = np.moveaxis(longer, axis, -1)
    extent = lines.shape[-1] - width + 1
    count = (extent - 1) // width + 2
    lines = zero_padded(lines, -1, 0, count * width - lines.shape[-1])
    blocks = lines.reshape((*lines.shape[:-1], count, width))
    ends = function.accumulate(blocks[..., ::-1], -1)[..., ::-1].reshape(lines.shape)[..., :extent]
    beginnings = function.accumulate(blocks, -1).reshape(lines.shape)[..., width - 1 :][
        ..., :extent
    ]
    is_one_block = count_along(1, 0, extent) % width == 0
    return np.moveaxis(np.where(is_one_block, ends, function(ends, beginnings)), -1, axis)


def plain_sum(longer: Array, width: int, axis: int) -> Any:
    if width <= WIDEST_LOOP:
        return np.sum(wide(windows_of(longer, [width], [axis])), -1)
    return by_blocks(wide(longer), width, axis, np.add)


def ordered_sum(longer: Array, weights: Array, axes: Sequence[int], is_sparse: bool = False) -> Any:
    """In SciPy's order, and so with its roundings.

    They decide the result of truncating a sum that is close to a whole number, as it is wherever a
    blurred image is flat. Weights that are not sparse have one axis.
    """
    if weights.size > MOST_ORDERED:
        check(
            np.floor(weights) == weights,
            ValueError(
                f"a result of integers may have up to {MOST_ORDERED} weights that are fractions, "
                f"not {weights.size}; use output=float64"
            ),
        )
        return weighted_sum(longer, weights, axes, is_sparse)
    windows, values = windows_of(longer, weights.shape, axes), peek_all(weights)

    def under(place: int) -> Array:
        return wide(at_place(windows, weights.shape, place))

    if is_sparse:
        total: Any = np.zeros(windows.shape[: longer.ndim])
        for place, weight in enumerate(values):
            total = total + under(place) * weight if abs(weight) > _EPSILON else total
        return total
    half, sign = len(values) // 2, _symmetry(values)
    if not sign:
        total = under(len(values) - 1) * values[-1]
        for place, weight in enumerate(values[:-1]):
            total = total + under(place) * weight
        return total
    # The middle comes first, and then each pair from the outside in.
    total = under(half) * values[half]
    for place in range(half):
        first, second = under(place), under(len(values) - 1 - place)
        total = total + (first + second if sign > 0 else first - second) * values[place]
    return total


def _symmetry(weights: list[float]) -> int:
    """1 or -1 if that times the weights before the middle one gives those after it, or else 0."""
    for sign in (1, -1) if len(weights) % 2 else ():
        gaps = [weights[-1 - i] - sign * weights[i] for i in range(len(weights) // 2)]
        if all(abs(gap) <= _EPSILON for gap in gaps):
            return sign
    return 0
