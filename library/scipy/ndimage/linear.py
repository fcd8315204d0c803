"""Image filters."""

from typing import Any

import numpy as np

from library.core import Array, Like, integer, number
from library.numpy._steps import wide
from library.scipy.ndimage._bells import blurred
from library.scipy.ndimage._filter import Filter, linear_filter, one_axis, positive_size
from library.scipy.ndimage._windows import plain_sum


def _correlate(
    filter: Filter, given: Like, origin: Any, is_turned: bool, is_sparse: bool = True
) -> Array:
    filter.require_one_mode()
    weights = wide(np.asarray(given))
    origins = {
        axis: -shift - (width % 2 == 0) if is_turned else shift
        for axis, (width, shift) in filter.windows(weights.shape, origin).items()
    }
    weights = np.asarray(np.flip(weights) if is_turned else weights.conj())
    return filter.finish(filter.correlated(filter.image, weights, origins, is_sparse))


def correlate(
    input: Like,
    weights: Like,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Array:
    """The weighted sum of the window at each element."""
    return _correlate(
        linear_filter(input, output, mode, cval, axes, weights), weights, origin, False
    )


def convolve(
    input: Like,
    weights: Like,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Array:
    """The same with the weights turned round."""
    return _correlate(
        linear_filter(input, output, mode, cval, axes, weights), weights, origin, True
    )


def correlate1d(
    input: Like,
    weights: Like,
    axis: int = -1,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Array:
    """The weighted sum of the window along one axis at each element."""
    filter = linear_filter(input, output, mode, cval, one_axis(input, axis), weights)
    return _correlate(filter, weights, integer(origin), False, is_sparse=False)


def convolve1d(
    input: Like,
    weights: Like,
    axis: int = -1,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Array:
    """The same with the weights turned round."""
    filter = linear_filter(input, output, mode, cval, one_axis(input, axis), weights)
    return _correlate(filter, weights, integer(origin), True, is_sparse=False)


def gaussian_filter(
    input: Like,
    sigma: Any,
    order: Any = 0,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    truncate: float = 4.0,
    *,
    radius: Any = None,
    axes: Any = None,
) -> Array:
    """Blurred by a bell curve, or by a derivative of it."""
    filter = linear_filter(input, output, mode, cval, axes)
    return filter.finish(blurred(filter, sigma, order, truncate, radius))


def gaussian_filter1d(
    input: Like,
    sigma: float,
    axis: int = -1,
    order: int = 0,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | None = None,
) -> Array:
    """The same along one axis."""
    if not number(sigma) > 0:
        raise ValueError(f"sigma must be positive, not {sigma}")
    return gaussian_filter(
        input, sigma, order, output, mode, cval, truncate, radius=radius, axes=one_axis(input, axis)
    )


def uniform_filter(
    input: Like,
    size: Any = 3,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Array:
    """The mean of the window at each element."""
    filter = linear_filter(input, output, mode, cval, axes)
    image = filter.image
    for axis, width, shift in zip(
        filter.axes, filter.for_axes(size), filter.for_axes(origin), strict=True
    ):
        width, shift = integer(width), integer(shift)
        if width > 1:
            longer = filter.extended(image, {axis: (width, shift)})
            image = filter.rounded(plain_sum(longer, width, axis) / width if image.size else image)
    return filter.finish(image)


def uniform_filter1d(
    input: Like,
    size: int,
    axis: int = -1,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Array:
    """The same along one axis."""
    return uniform_filter(
        input, positive_size(size), output, mode, cval, origin, axes=one_axis(input, axis)
    )
