"""Resampling images."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    axes_of,
    axis_of,
    check,
    count_along,
    flag,
    integers,
    number,
    peek,
    peek_all,
    real_array,
)
from library.numpy._steps import wide
from library.scipy.ndimage._output import Output, for_each_axis, known_mode
from library.scipy.ndimage._resampling import Resampler
from library.scipy.ndimage._splines import PREFILTER_MODES, prefiltered, spline_order


def _spline_filter(image: Array, axes: Sequence[int], order: int, output: Any, mode: str) -> Array:
    result, mode = Output(output, image.shape, image.dtype), known_mode(mode, PREFILTER_MODES)
    for axis in axes:
        image = result.rounded(prefiltered(image, axis, order, mode, result.dtype))
    return result.finish(image)


def spline_filter1d(
    input: Like, order: int = 3, axis: int = -1, output: Any = np.float64, mode: str = "mirror"
) -> Array:
    """The coefficients of the spline that goes through the elements along one axis."""
    image = np.asarray(input)
    return _spline_filter(image, [axis_of(axis, image.ndim)], spline_order(order), output, mode)


def spline_filter(
    input: Like, order: int = 3, output: Any = np.float64, mode: str = "mirror"
) -> Array:
    """The same along all axes, for use with prefilter=False."""
    image = np.asarray(input)
    return _spline_filter(image, range(image.ndim), spline_order(order, 2), output, mode)


def map_coordinates(
    input: Like,
    coordinates: Like,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: float = 0.0,
    prefilter: bool = True,
) -> Array:
    """The image at points between its elements. coordinates[k] has their places along axis k."""
    image, points = np.asarray(input), real_array(coordinates, np.float64)
    resampler = Resampler(image, points.shape[1:], output, order, mode, cval, prefilter)
    if len(points) != image.ndim:
        raise RuntimeError(f"a point needs {image.ndim} coordinates, not {len(points)}")
    return resampler.at(dict(enumerate(points)))


def _line(resampler: Resampler, axis: int) -> Array:
    return wide(count_along(len(resampler.shape), axis, resampler.shape[axis]))


def _on_grid(
    resampler: Resampler, steps: Sequence[tuple[float, float, float]], lasts: Sequence[int] = ()
) -> Array:
    """Along each axis, element k is at (k + before) * scale + after. No rounding takes it beyond
    that axis's item of `lasts`."""
    points = {
        axis: (_line(resampler, axis) + before) * scale + after
        for axis, (before, scale, after) in enumerate(steps)
        if scale != 1 or before + after != 0 or not resampler.keeps(axis)
    }
    if lasts:
        points = {axis: np.minimum(line, lasts[axis]) for axis, line in points.items()}
    return resampler.at(points, is_grid=True)


def shift(
    input: Like,
    shift: Any,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: float = 0.0,
    prefilter: bool = True,
) -> Array:
    """The image moved along its axes, also by fractions of an element."""
    image = np.asarray(input)
    resampler = Resampler(image, image.shape, output, order, mode, cval, prefilter)
    return _on_grid(resampler, [(-peek(each), 1, 0) for each in for_each_axis(shift, image.ndim)])


def zoom(
    input: Like,
    zoom: Any,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: float = 0.0,
    prefilter: bool = True,
    *,
    grid_mode: bool = False,
) -> Array:
    """The image with its extents times the factors.

    The centres of the outermost elements stay in place, or with grid_mode their outer edges.
    """
    image = np.asarray(input)
    factors = [number(each) for each in for_each_axis(zoom, image.ndim)]
    shape = [round(n * factor) for n, factor in zip(image.shape, factors, strict=True)]
    resampler = Resampler(image, shape, output, order, mode, cval, prefilter)
    half, lost = (0.5, 0) if flag(grid_mode) else (0.0, 1)
    pairs = zip(image.shape, shape, strict=True)
    scales = [(old - lost) / (new - lost) if new > lost else 1.0 for old, new in pairs]
    lasts = [n - 1 for n in image.shape] * lost
    return _on_grid(resampler, [(half, scale, -half) for scale in scales], lasts)


def _mapped(resampler: Resampler, rows: list[list[float]], offsets: list[float]) -> Array:
    """Each row has the factors of the result's indices in one coordinate."""
    points, is_grid = {}, len(rows) == len(resampler.shape)
    for axis, (row, offset) in enumerate(zip(rows, offsets, strict=True)):
        used = [other for other, factor in enumerate(row) if factor != 0]
        is_grid = is_grid and used == [axis]
        if used != [axis] or row[axis] != 1 or offset != 0 or not resampler.keeps(axis):
            start = np.full([1] * len(row), offset)
            points[axis] = sum([_line(resampler, other) * row[other] for other in used], start)
    return resampler.at(points, is_grid)


def affine_transform(
    input: Like,
    matrix: Like,
    offset: Any = 0.0,
    output_shape: Any = None,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: float = 0.0,
    prefilter: bool = True,
) -> Array:
    """The image at matrix @ index + offset, for each index of the result.

    The matrix may be only its diagonal, or have the offset as a last column.
    """
    image, matrix = np.asarray(input), real_array(matrix, np.float64)
    if output_shape is None:
        output_shape = output.shape if isinstance(output, np.ndarray) else image.shape
    resampler = Resampler(image, integers(output_shape), output, order, mode, cval, prefilter)
    ndim, columns = image.ndim, len(resampler.shape)
    if matrix.shape in ((ndim, ndim + 1), (ndim + 1, ndim + 1)):
        check(
            matrix[ndim:] == (count_along(1, 0, ndim + 1) == ndim),
            ValueError("the last row of a homogeneous matrix must be zeros and then a 1"),
        )
        matrix, offset = matrix[:ndim, :ndim], matrix[:ndim, ndim]
    if matrix.shape != (ndim, columns) and (matrix.shape, columns) != ((ndim,), ndim):
        raise RuntimeError(f"a matrix of shape {matrix.shape} cannot map {columns} axes to {ndim}")
    factors = peek_all(matrix)
    offsets = [peek(each) for each in for_each_axis(offset, ndim)]
    if matrix.ndim == 1:
        pairs = zip(factors, offsets, strict=True)
        return _on_grid(resampler, [(b / a, a, 0) if a else (0, 0, b) for a, b in pairs])
    rows = [factors[axis * columns : (axis + 1) * columns] for axis in range(ndim)]
    return _mapped(resampler, rows, offsets)


def _cosine_and_sine(degrees: float) -> tuple[float, float]:
    """Exact at whole quarters of a turn."""
    quarters = int(degrees / 90 + math.copysign(0.5, degrees))
    rest = math.radians(degrees - 90 * quarters)
    cosine, sine = math.cos(rest), math.sin(rest)
    return [(cosine, sine), (-sine, cosine), (-cosine, -sine), (sine, -cosine)][quarters % 4]


def rotate(
    input: Like,
    angle: float,
    axes: Any = (1, 0),
    reshape: bool = True,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: float = 0.0,
    prefilter: bool = True,
) -> Array:
    """The image turned about its centre by an angle in degrees. With reshape none is cut off."""
    image, plane = np.asarray(input), [number(axis) for axis in axes]
    if image.ndim < 2 or len(plane) != 2 or not all(axis.is_integer() for axis in plane):
        raise ValueError(f"{axes} are not two axes of an image of shape {image.shape}")
    first, second = sorted(axes_of([int(axis) for axis in plane], image.ndim))
    c, s = _cosine_and_sine(number(angle) if flag(reshape) else peek(angle))
    shape, height, width = list(image.shape), image.shape[first], image.shape[second]
    if reshape:
        shape[first] = int(abs(c) * height + abs(s) * width + 0.5)
        shape[second] = int(abs(s) * height + abs(c) * width + 0.5)
    resampler = Resampler(image, shape, output, order, mode, cval, prefilter)
    y, x = (shape[first] - 1) / 2, (shape[second] - 1) / 2
    down, across = _line(resampler, first), _line(resampler, second)
    return resampler.at(
        {
            first: (height - 1) / 2 - (c * y + s * x) + down * c + across * s,
            second: (width - 1) / 2 - (c * x - s * y) - down * s + across * c,
        }
    )
