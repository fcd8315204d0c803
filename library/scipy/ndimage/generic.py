"""Image filters."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from library.core import Array, Like
from library.numpy._steps import wide
from library.scipy.ndimage._filter import Filter, one_axis, positive_size, window_of, with_extras
from library.scipy.ndimage._windows import windows_of


def generic_filter(
    input: Like,
    function: Callable[..., Any],
    size: Any = None,
    footprint: Like = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    extra_arguments: Sequence[Any] = (),
    extra_keywords: Any = None,
    *,
    axes: Any = None,
) -> Array:
    """A function of the window at each element, which it gets as a float64 vector.

    The function is called for each element, unless it is a reduction of NumPy that can take all the
    windows at once.
    """
    filter = Filter(input, output, mode, cval, axes)
    filter.require_one_mode()
    reduce = with_extras(function, extra_arguments, extra_keywords)
    widths, mask = window_of(filter, size, footprint)
    box = filter.windows(widths, origin)
    longer = filter.extended(wide(filter.image), box)
    if filter.image.size == 0:
        return filter.finish(filter.image)
    windows = windows_of(longer, widths, list(box))
    if function in (np.sum, np.mean, np.var, np.std) and not extra_arguments and not extra_keywords:
        own = tuple(range(longer.ndim, windows.ndim))
        return filter.finish(
            filter.rounded(function(windows, own, where=True if mask is None else mask))
        )
    places = None if mask is None else np.flatnonzero(mask)
    result = np.zeros(filter.shape)
    for index in itertools.product(*[range(extent) for extent in filter.shape]):
        window = windows[index].flatten()
        result[index] = reduce(window if places is None else window[places])
    return filter.finish(filter.rounded(result))


def generic_filter1d(
    input: Like,
    function: Callable[..., Any],
    filter_size: int,
    axis: int = -1,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: int = 0,
    extra_arguments: Sequence[Any] = (),
    extra_keywords: Any = None,
) -> Array:
    """Calls function(line, result) for each line along an axis, extended by its windows."""
    axis = one_axis(input, axis)
    filter = Filter(input, output, mode, cval, axis)
    filter.require_one_mode()
    fill = with_extras(function, extra_arguments, extra_keywords)
    longer = filter.extended(
        wide(filter.image), filter.windows([positive_size(filter_size)], origin)
    )
    lines = np.moveaxis(longer, axis, -1)
    result = np.zeros((*lines.shape[:-1], filter.shape[axis]))
    for index in (
        itertools.product(*[range(extent) for extent in lines.shape[:-1]]) if result.size else ()
    ):
        line = np.zeros(filter.shape[axis])
        fill(lines[index].copy(), line)
        result[index] = line
    return filter.finish(filter.rounded(np.moveaxis(result, -1, axis)))
