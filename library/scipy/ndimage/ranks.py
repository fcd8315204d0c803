"""Image filters."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from library.core import Array, Like, check, integer, number, peek
from library.scipy.ndimage._filter import Filter, window_of
from library.scipy.ndimage._selection import at_rank


def _ranked(
    filter: Filter, size: Any, footprint: Like, origin: Any, rank_of: Callable[[int], int]
) -> Array:
    """`rank_of` takes the number of elements in a window."""
    widths, mask = window_of(filter, size, footprint)
    if min(widths, default=1) < 0:
        raise ValueError(f"a size cannot be negative: {size}")
    windows = filter.windows(widths, origin)
    count = math.prod(widths) if mask is None else int(peek(np.count_nonzero(mask)))
    rank = rank_of(count)
    # A dry run does not know the count.
    check(
        max(rank, ~rank) < (count if mask is None else np.count_nonzero(mask)),
        RuntimeError(f"a window of {count} elements has no rank {rank}"),
    )
    filter.require_one_mode()
    longer = filter.extended(filter.image, windows, keeps_dtype=True)
    if filter.image.size == 0 or filter.image.ndim == 0 or count == 0:
        return filter.finish(filter.image)
    mask = None if count == math.prod(widths) else mask
    return filter.finish(
        filter.rounded(at_rank(longer, widths, list(windows), mask, count, rank % count))
    )


def rank_filter(
    input: Like,
    rank: int,
    size: Any = None,
    footprint: Like = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Array:
    """The element at a place of the sorted window at each element."""
    rank = integer(rank)
    return _ranked(Filter(input, output, mode, cval, axes), size, footprint, origin, lambda _: rank)


def median_filter(
    input: Like,
    size: Any = None,
    footprint: Like = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Array:
    """The middle element of the sorted window at each element; the later one if there are two."""
    filter = Filter(input, output, mode, cval, axes)
    return _ranked(filter, size, footprint, origin, lambda count: count // 2)


def percentile_filter(
    input: Like,
    percentile: float,
    size: Any = None,
    footprint: Like = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Array:
    """The element at a percentile of the window. One below 0 counts from the top."""
    share = number(percentile)
    if not -100 <= share <= 100:
        raise RuntimeError(f"the percentile must be from -100 to 100, not {percentile}")
    share = share + 100 if share < 0 else share
    filter = Filter(input, output, mode, cval, axes)
    return _ranked(
        filter,
        size,
        footprint,
        origin,
        lambda count: -1 if share == 100 else int(count * share / 100),
    )
