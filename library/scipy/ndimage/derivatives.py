"""Image filters."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from library.core import Array, Like, axis_of, count_along
from library.numpy._steps import wide
from library.scipy.ndimage._bells import blurred
from library.scipy.ndimage._filter import Filter, linear_filter, with_extras


def _edges(filter: Filter, axis: int, middle: int) -> Array:
    """A difference along one axis, smoothed along the others by the weights 1, `middle` and 1."""
    axis, difference = axis_of(axis, filter.image.ndim), wide(count_along(1, 0, 3)) - 1
    image = filter.correlated(filter.image, difference, {axis: 0})
    for other in filter.axes:
        if other != axis:
            image = filter.correlated(image, np.where(difference == 0, middle, 1.0), {other: 0})
    return filter.finish(image)


def sobel(
    input: Like, axis: int = -1, output: Any = None, mode: Any = "reflect", cval: float = 0.0
) -> Array:
    """Sobel's gradient along an axis."""
    return _edges(linear_filter(input, output, mode, cval), axis, 2)


def prewitt(
    input: Like, axis: int = -1, output: Any = None, mode: Any = "reflect", cval: float = 0.0
) -> Array:
    """Prewitt's gradient along an axis."""
    return _edges(linear_filter(input, output, mode, cval), axis, 1)


def _total(filter: Filter, terms: list[Array]) -> Any:
    """In the result's dtype. Without axes it is the image."""
    terms = [term.astype(filter.dtype) for term in terms or [filter.image]]
    return sum(terms[1:], terms[0])


def _length(filter: Filter, slopes: list[Array]) -> Any:
    return np.sqrt(_total(filter, [slope * slope for slope in slopes])) if slopes else filter.image


def laplace(
    input: Like, output: Any = None, mode: Any = "reflect", cval: float = 0.0, *, axes: Any = None
) -> Array:
    """The sum of the second differences along the axes."""
    filter = linear_filter(input, output, mode, cval, axes)
    weights = np.where(count_along(1, 0, 3) == 1, -2.0, 1.0)
    terms = [filter.correlated(filter.image, weights, {axis: 0}) for axis in filter.axes]
    return filter.finish(_total(filter, terms))


def _derivatives(
    filter: Filter, mode: Any, sigma: Any, order: int, truncate: float, radius: Any
) -> list[Array]:
    """Along each axis. As in SciPy, that axis's mode is used for all of its blur."""
    terms = []
    for own, each in zip(filter.axes, filter.for_axes(mode), strict=True):
        blur = linear_filter(filter.image, filter.dtype, each, filter.cval)
        orders = [order * (axis == own) for axis in blur.axes]
        terms.append(blurred(blur, sigma, orders, truncate, radius).astype(filter.dtype))
    return terms


def gaussian_laplace(
    input: Like,
    sigma: Any,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    *,
    axes: Any = None,
    truncate: float = 4.0,
    radius: Any = None,
) -> Array:
    """The sum of the second derivatives of the blurred image."""
    filter = linear_filter(input, output, mode, cval, axes)
    given = filter.by_axis(sigma)
    sigmas = [given.get(axis, 0) for axis in range(filter.image.ndim)]
    return filter.finish(_total(filter, _derivatives(filter, mode, sigmas, 2, truncate, radius)))


def gaussian_gradient_magnitude(
    input: Like,
    sigma: Any,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    *,
    axes: Any = None,
    truncate: float = 4.0,
    radius: Any = None,
) -> Array:
    """The length of the gradient of the image, which is blurred along all axes."""
    filter = linear_filter(input, output, mode, cval, axes)
    slopes = _derivatives(filter, mode, sigma, 1, truncate, radius)
    return filter.finish(_length(filter, slopes))


def _each_derivative(
    filter: Filter,
    derivative: Callable[..., Any],
    mode: Any,
    cval: Any,
    extra: Sequence[Any],
    keywords: Any,
) -> list[Array]:
    """The first is written to an array, and the others are returned, as SciPy asks for them."""
    function = with_extras(derivative, extra, keywords)
    first = np.zeros(filter.shape, filter.dtype)
    terms: list[Array] = []
    for axis, each in zip(filter.axes, filter.for_axes(mode), strict=True):
        output = filter.dtype if terms else first
        term = function(filter.image, axis, output, each, cval)
        terms.append(np.array(term) if terms else first)
    return terms


def generic_laplace(
    input: Like,
    derivative2: Callable[..., Any],
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    extra_arguments: Sequence[Any] = (),
    extra_keywords: Any = None,
    *,
    axes: Any = None,
) -> Array:
    """The sum over the axes of derivative2(input, axis, output, mode, cval)."""
    filter = linear_filter(input, output, mode, cval, axes)
    terms = _each_derivative(filter, derivative2, mode, cval, extra_arguments, extra_keywords)
    return filter.finish(_total(filter, terms))


def generic_gradient_magnitude(
    input: Like,
    derivative: Callable[..., Any],
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    extra_arguments: Sequence[Any] = (),
    extra_keywords: Any = None,
    *,
    axes: Any = None,
) -> Array:
    """The length of the gradient whose parts are derivative(input, axis, output, mode, cval)."""
    filter = linear_filter(input, output, mode, cval, axes)
    slopes = _each_derivative(filter, derivative, mode, cval, extra_arguments, extra_keywords)
    return filter.finish(_length(filter, slopes))
