"""Filters without feedback."""

import math
from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    fresh,
    integers,
    require_cast,
)
from library.numpy._steps import vector, wide
from library.scipy.ndimage._windows import plain_sum
from library.scipy.ndimage.ranks import rank_filter
from library.scipy.signal._frames import slid, stretch


def _sizes(given: Any, ndim: int, name: str) -> tuple[int, ...]:
    sizes = (3,) if given is None else integers(given)
    sizes = sizes * ndim if given is None or np.ndim(given) == 0 else sizes
    if len(sizes) != ndim or min(sizes, default=1) < 1:
        raise ValueError(f"{name} needs a positive extent for each of {ndim} axes")
    return sizes


def _local_mean(a: Array, sizes: tuple[int, ...]) -> Any:
    for axis, size in enumerate(sizes):
        a = plain_sum(stretch(a, axis, -(size // 2), a.shape[axis] + (size - 1) // 2), size, axis)
    return a / math.prod(sizes)


def wiener(im: Like, mysize: Any = None, noise: Like = None) -> Any:
    """Each element drawn to its window's mean, the more the nearer its variance is to the noise's.
    That is by default the mean of the variances."""
    image = wide(np.asarray(im))
    sizes = _sizes(mysize, image.ndim, "mysize")
    if image.size == 0:
        return fresh(image)
    mean = _local_mean(image, sizes)
    variance = _local_mean(image * image, sizes) - mean * mean
    noise = np.mean(variance) if noise is None else np.asarray(noise)
    return np.where(variance < noise, mean, (image - mean) * (1 - noise / variance) + mean)


def _ordered(value: Like) -> Array:
    a = np.asarray(value)
    if a.dtype.kind in "bc" or a.dtype == np.float16:
        raise ValueError(f"integers, float32 or float64 are needed, not {a.dtype}")
    return a


def _require_odd(sizes: tuple[int, ...], name: str) -> None:
    if any(size % 2 == 0 for size in sizes):
        raise ValueError(f"{name} must be odd along each axis, not {sizes}")


def order_filter(a: Like, domain: Like, rank: int) -> Any:
    """The element of a rank among the neighbours that the domain marks, with zeros beyond the
    edges."""
    _require_odd(np.shape(domain), "domain")
    return rank_filter(_ordered(a), rank, footprint=domain, mode="constant")


def medfilt(volume: Like, kernel_size: Any = None) -> Any:
    """The median of the window at each element, with zeros beyond the edges."""
    a = np.atleast_1d(_ordered(volume))
    sizes = _sizes(kernel_size, a.ndim, "kernel_size")
    _require_odd(sizes, "kernel_size")
    return rank_filter(a, math.prod(sizes) // 2, sizes, mode="constant")


def medfilt2d(input: Like, kernel_size: Any = 3) -> Any:
    """The same for a matrix."""
    return medfilt(_matrix(input), kernel_size)


def _matrix(value: Like) -> Array:
    a = np.asarray(value)
    if a.ndim != 2:
        raise ValueError(f"a matrix is needed, not shape {a.shape}")
    return a


def sepfir2d(input: Like, hrow: Like, hcol: Like) -> Any:
    """A matrix convolved along its rows and then its columns, with its edges mirrored."""
    image = _matrix(input)
    image = image.astype(np.result_type(image, np.float32))
    for axis, given in ((1, hrow), (0, hcol)):
        taps = vector(given, "a filter")
        if isinstance(given, np.ndarray):
            require_cast(taps.dtype, image.dtype, "safe")
        _require_odd(taps.shape, "a filter")
        if image.size > 0:
            half = taps.size // 2
            longer = stretch(image, axis, -half, image.shape[axis] + half, "symmetric")
            image = slid(longer, taps[::-1].astype(image.dtype), [axis])
    return fresh(image)
