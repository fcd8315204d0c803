"""Image filters."""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, any_true, check, integer
from library.scipy.ndimage._filter import Filter, one_axis, positive_size, window_of
from library.scipy.ndimage._windows import WIDEST_LOOP, by_blocks, windows_of


def _in_box(filter: Filter, windows: dict[int, tuple[int, int]], largest: bool) -> Array:
    """A large one goes an axis at a time."""
    image = filter.image
    is_small = math.prod([width for width, _ in windows.values()]) <= WIDEST_LOOP
    for part in [windows] if is_small else [{axis: each} for axis, each in windows.items()]:
        longer, axes = filter.extended(image, part), list(part)
        widths = [width for width, _ in part.values()]
        if image.size == 0 or not part:
            continue
        if widths[0] > WIDEST_LOOP:
            image = by_blocks(longer, widths[0], axes[0], np.maximum if largest else np.minimum)
        else:
            boxes = windows_of(longer, widths, axes)
            image = (np.max if largest else np.min)(boxes, tuple(range(image.ndim, boxes.ndim)))
    return image


def _under_footprint(filter: Filter, footprint: Array, origin: Any, largest: bool) -> Any:
    if not filter.has_one_mode:
        check(footprint, RuntimeError("only a full footprint can have a mode for each axis"))
    windows = filter.windows(footprint.shape, origin)
    longer = filter.extended(filter.image, windows, keeps_dtype=True)
    if filter.image.size == 0:
        return filter.image
    limits: Any = (-np.inf, np.inf) if longer.dtype.kind == "f" else (False, True)
    if longer.dtype.kind in "iu":
        limits = np.iinfo(longer.dtype).min, np.iinfo(longer.dtype).max
    boxes = windows_of(longer, footprint.shape, list(windows))
    boxes = np.where(footprint, boxes, limits[0 if largest else 1])
    return (np.max if largest else np.min)(boxes, tuple(range(longer.ndim, boxes.ndim)))


def _is_box(filter: Filter, footprint: Array) -> bool:
    """Finding that out waits for the device, so it is done only where it matters.

    A large box is quicker. As in SciPy, a box follows the order of `axes`, and its constant is not
    cast to the image's dtype.
    """
    is_cast = (
        "constant" in filter.modes and filter.image.dtype.kind != "f" and filter.cval not in (0, 1)
    )
    matters = is_cast or footprint.size > WIDEST_LOOP or list(filter.axes) != sorted(filter.axes)
    return matters and footprint.ndim == len(filter.axes) and not any_true(~footprint)


def _extreme(filter: Filter, size: Any, footprint: Like, origin: Any, largest: bool) -> Array:
    widths, mask = window_of(filter, size, footprint)
    if mask is not None:
        if mask.size == 0:
            raise ValueError("the footprint must not be empty")
        check(np.any(mask), ValueError("the footprint must not be all zeros"))
        if not _is_box(filter, mask):
            return filter.finish(_under_footprint(filter, mask, origin, largest))
    settings = zip(filter.axes, widths, filter.for_axes(origin), strict=True)
    windows = {axis: (width, integer(shift)) for axis, width, shift in settings if width > 1}
    return filter.finish(_in_box(filter, windows, largest))


def minimum_filter(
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
    """The smallest element of the window at each element; NaN if it has one."""
    return _extreme(Filter(input, output, mode, cval, axes), size, footprint, origin, False)


def maximum_filter(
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
    """The largest, likewise."""
    return _extreme(Filter(input, output, mode, cval, axes), size, footprint, origin, True)


def _along_one_axis(filter: Filter, size: int, origin: int, largest: bool) -> Array:
    filter.require_one_mode()
    return filter.finish(_in_box(filter, filter.windows([positive_size(size)], origin), largest))


def minimum_filter1d(
    input: Like,
    size: int,
    axis: int = -1,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Array:
    """The smallest element of the window along one axis at each element."""
    filter = Filter(input, output, mode, cval, one_axis(input, axis))
    return _along_one_axis(filter, size, origin, False)


def maximum_filter1d(
    input: Like,
    size: int,
    axis: int = -1,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Array:
    """The largest, likewise."""
    filter = Filter(input, output, mode, cval, one_axis(input, axis))
    return _along_one_axis(filter, size, origin, True)
