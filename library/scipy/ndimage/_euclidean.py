"""Exact Euclidean distances to the background, one axis at a time.

After some axes, an element's height is its least squared distance along those. The next axis gives
it the lowest of the parabolas height[j] + (x - j)² of its line. Of equals the first j wins.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from library.core import Array, any_true, compute, count_along, pick, scatter
from library.numpy._steps import resized, wide
from library.scipy.ndimage._components import counting_dtype

# The first try looks so many of the shortest steps to each side.
_NEAR = 32

# For each group of parabolas: where its second half gets lower than its first, and which parabola
# of the second half does so.
Level = tuple[Array, Array]


def _first_axis(is_background: Array, step: float) -> tuple[Array, Array]:
    """The heights, and the coordinates that give them. Each line lists its background in a column
    of a table, where an element finds the last before it and the next."""
    extent, lines = len(is_background), is_background.size // len(is_background)
    truths, dtype = is_background.reshape(extent, lines), counting_dtype(4 * extent)
    x = count_along(2, 0, extent).astype(dtype)
    places = np.cumsum(truths, 0, dtype).astype(np.int64) * lines + count_along(2, 1, lines)
    beyond = np.where(count_along(2, 0, extent + 2) == 0, -2 * extent, 3 * extent).astype(dtype)
    table = scatter(np.broadcast_to(beyond, (extent + 2, lines)), places, x, only=truths)
    back, ahead = x - pick(table, places), pick(table, places + lines) - x
    gap = np.where(back <= ahead, -back, ahead)
    heights = np.where(np.abs(gap) < extent, np.square(wide(gap) * step), np.inf)
    return heights.reshape(is_background.shape), (x + gap).reshape(is_background.shape)


def _with_ends(heights: Array, axis: int, before: int, after: int) -> Array:
    ends = [np.full(resized(heights.shape, axis, count), np.inf) for count in (before, after)]
    return np.concatenate([ends[0], heights, ends[1]], axis)


def _lowest_nearby(heights: Array, axis: int, step: float, radius: int) -> tuple[Array, Array]:
    longer = _with_ends(heights, axis, radius, radius)
    windows = np.lib.stride_tricks.sliding_window_view(longer, 2 * radius + 1, axis)
    sums = windows + np.square((count_along(1, 0, 2 * radius + 1) - radius) * step)
    x = count_along(heights.ndim, axis, heights.shape[axis])
    return np.min(sums, -1), x + np.argmin(sums, -1) - radius


def _lowest_at(x: Array, groups: Array, levels: list[Level]) -> Array:
    for turns, _ in levels[::-1]:
        groups = 2 * groups + (x > pick(turns, groups))
    return groups


def _merge(heights: Array, width: int, levels: list[Level]) -> Level:
    """Pairs the groups of the last level. The envelopes of two neighbours cross once, and a descent
    through each finds the two parabolas that do so. That is linear work for all levels together."""

    def crossing(first: Array, second: Array) -> Any:
        rise = pick(heights, second) - pick(heights, first)
        return (rise / (second - first) + ((first & width - 1) + (second & width - 1))) * 0.5

    def half(groups: Array, turn: Array, other: Array) -> Any:
        return 2 * groups + ((turn < other) | (turn == -np.inf))

    left = 2 * count_along(1, 0, heights.size >> len(levels) + 1)
    right = left + 1
    for turns, winners in levels[::-1]:
        turn = pick(turns, left)
        left = half(left, turn, crossing(pick(winners, left), _lowest_at(turn, right, levels)))
    for turns, winners in levels[::-1]:
        right = half(right, pick(turns, right), crossing(left, pick(winners, right)))
    return crossing(left, right), right


def _lowest_of_all(heights: Array, axis: int, step: float) -> tuple[Array, Array]:
    extent, last = heights.shape[axis], heights.ndim - 1
    depth = (extent - 1).bit_length()
    lines = _with_ends(np.moveaxis(heights, axis, last), last, 0, 2**depth - extent)
    in_steps = lines / max(step * step, 1e-200)
    levels: list[Level] = []
    for _ in range(depth):
        levels.append(_merge(in_steps, 2**depth, levels))
    x, tops = count_along(1, 0, extent), count_along(1, 0, heights.size // extent)
    found = _lowest_at(x, tops.reshape((*lines.shape[:-1], 1)), levels)
    sources = found & 2**depth - 1
    lowest = pick(lines, found) + np.square((x - sources) * step)
    return np.moveaxis(lowest, last, axis), np.moveaxis(sources, last, axis)


def _places(sources: list[Array]) -> Any:
    """The row-major places that the coordinates of each axis lead to, from the last axis back."""
    shape = sources[0].shape
    places = count_along(1, 0, sources[0].size).reshape(shape)
    for axis in reversed(range(len(shape))):
        gap = pick(sources[axis], places) - count_along(len(shape), axis, shape[axis])
        places = places + gap * math.prod(shape[axis + 1 :])
    return places


def _transform(
    is_background: Array, steps: Sequence[float], radii: list[int] | None, wants_places: bool
) -> tuple[Array, Array | None]:
    heights, source = _first_axis(is_background, steps[0])
    sources = [source]
    for axis in range(1, heights.ndim):
        if radii is None:
            heights, source = _lowest_of_all(heights, axis, steps[axis])
        else:
            heights, source = _lowest_nearby(heights, axis, steps[axis], radii[axis - 1])
        sources.append(source)
    return heights, _places(sources) if wants_places else None


def nearest_background(
    is_background: Array, steps: Sequence[float], wants_places: bool
) -> tuple[Array, Array | None]:
    """Its squared distance, which is infinite without one, and its row-major place."""
    reach, whole = _NEAR * min(steps[1:] or steps), [n - 1 for n in is_background.shape[1:]]
    radii = [
        min(most, int(reach / step) if reach > 0 else _NEAR)
        for most, step in zip(whole, steps[1:], strict=True)
    ]
    squares, places = _transform(is_background, steps, radii, wants_places)
    if radii != whole:
        compute(squares, *([] if places is None else [places]))
        if any_true(squares >= reach * reach):
            return _transform(is_background, steps, None, wants_places)
    return squares, places
