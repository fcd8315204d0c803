"""The element at a rank of each window. No window is ever stored. One with a NaN gives NaN.

`longer` and `axes` are as in _windows.py.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from library.core import Array, blank, count_along, peek_all, pick, scatter, stored
from library.numpy._steps import is_inexact, zero_padded
from library.scipy.ndimage._windows import at_place, by_blocks, windows_of

# The comparisons that select among so many elements fit one kernel.
_MOST_IN_NETWORK = 27
# Beyond this width of a window along one axis, counting costs more than a wavelet matrix.
_WIDEST_COUNTED = 128


def _by_network(items: list[Any], rank: int) -> Any:
    """Batcher's merge exchange. It is lazy, so only what leads to the wanted rank is computed."""
    top = gap = 2 ** (len(items) - 1).bit_length() // 2
    while gap:
        half, phase, distance = top, 0, gap
        while distance:
            for i in range(len(items) - distance):
                if i & gap == phase:
                    low, high = items[i], items[i + distance]
                    items[i], items[i + distance] = np.minimum(low, high), np.maximum(low, high)
            half, phase, distance = half // 2, gap, half - gap
        gap //= 2
    return items[rank]


def _by_counting(longer: Array, windows: Array, footprint: Array | None, rank: int) -> Any:
    """Bisects the values that there can be, with a pass over the windows for each step."""
    if longer.itemsize <= 2 and longer.dtype.kind != "f":
        least = 0 if longer.dtype == bool else np.iinfo(longer.dtype).min
        steps, values = 1 if longer.dtype == bool else 8 * longer.itemsize, None
    else:
        steps, values = (longer.size - 1).bit_length(), np.sort(longer, None)

    def value_at(place: Any) -> Any:
        return (place + least).astype(longer.dtype) if values is None else pick(values, place)

    def count_of(holds: Array) -> Any:
        return np.sum(holds if footprint is None else holds & footprint, own, np.int32)

    own = tuple(range(longer.ndim, windows.ndim))
    place = np.zeros(windows.shape[: longer.ndim], np.int32 if steps < 32 else np.int64)
    for step in range(steps - 1, -1, -1):
        bound = value_at(place + (2**step - 1))
        count = count_of(windows <= np.expand_dims(bound, own))
        place = np.where((count <= rank) & (bound == bound), place + 2**step, place)
    found = value_at(place)
    if not is_inexact(found.dtype):
        return found
    return np.where(count_of(np.isnan(windows)), np.nan, found)


def _narrowed(rows: Array, width: int, rank: int) -> Any:
    """A wavelet matrix for each row, whose length is a power of 2.

    The elements' places in sorted order are their keys. For each bit from the highest, the keys in
    which it is 0 move to the row's first half. A window's keys with either bit then still lie
    together, and it narrows to those among which the rank is.
    """
    length, dtype = rows.shape[1], np.dtype(np.int16 if rows.shape[1] < 2**15 else np.int32)
    row, order = count_along(2, 0, len(rows)) * length, np.argsort(rows)
    places = np.arange(length, dtype=dtype)
    keys = scatter(blank(rows.shape, dtype), row + order, places)
    start = places[: length - width + 1]
    end, skipped = start + width, np.asarray(rank, dtype)
    for bit in range(length.bit_length() - 2, -1, -1):
        is_low = keys & 2**bit == 0
        lows = np.cumsum(is_low, 1, dtype)
        before = np.where(start > 0, pick(lows, row + start - 1), 0)
        within = pick(lows, row + end - 1)
        is_high = skipped >= within - before
        skipped = np.where(is_high, skipped - (within - before), skipped)
        start = np.where(is_high, start - before + length // 2, before)
        end = np.where(is_high, end - within + length // 2, within)
        moved = np.where(is_low, lows - 1, places - lows + length // 2)
        keys = scatter(blank(rows.shape, dtype), row + moved, keys)
    return pick(rows, row + pick(order, row + pick(keys, row + start)))


def _along_axis(longer: Array, width: int, axis: int, rank: int) -> Any:
    """In rows of a few windows that overlap, at a cost that grows with the width's logarithm."""
    lines = np.moveaxis(longer, axis, -1)
    length = 2 ** (min(4 * width, lines.size) - 1).bit_length()
    step = length - width + 1
    flat = zero_padded(lines.reshape(-1), 0, 0, -lines.size % step + width - 1)
    found = _narrowed(windows_of(flat, [length], [0])[::step], width, rank)
    found = found.reshape(-1)[: lines.size].reshape(lines.shape)[..., : 1 - width]
    if is_inexact(found.dtype):
        found = np.where(by_blocks(np.isnan(lines), width, -1, np.maximum), np.nan, found)
    return np.moveaxis(found, -1, axis)


def at_rank(
    longer: Array,
    widths: Sequence[int],
    axes: Sequence[int],
    footprint: Array | None,
    count: int,
    rank: int,
) -> Any:
    """`count` elements of a window are under the footprint, which is None if all are."""
    if count > _WIDEST_COUNTED and footprint is None and count in widths:
        return _along_axis(longer, count, axes[list(widths).index(count)], rank)
    # Each comparison of float16 would take casts, for which a kernel has no room.
    longer = longer.astype(np.float32) if longer.dtype == np.float16 else longer
    if count > _MOST_IN_NETWORK:
        return _by_counting(longer, windows_of(longer, widths, axes), footprint, rank)
    # The network fills a kernel, which has no room for the work before it.
    windows = windows_of(stored(longer), widths, axes)
    places = range(count) if footprint is None else peek_all(np.argsort(~footprint, None)[:count])
    return _by_network([at_place(windows, widths, int(place)) for place in places], rank)
