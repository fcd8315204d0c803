"""Distance transforms."""

import itertools
import math
from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    any_true,
    choice,
    count_along,
    flag,
    gather,
    integers,
    number,
    pick,
)
from library.numpy._steps import zero_padded
from library.scipy.ndimage._components import counting_dtype, roots_of
from library.scipy.ndimage._euclidean import nearest_background
from library.scipy.ndimage._output import for_each_axis
from library.scipy.ndimage.binary import generate_binary_structure

_TAXICAB = "taxicab cityblock manhattan"


class _Results:
    """The distances and the indices, each of which is returned, written or not wanted."""

    def __init__(
        self,
        shape: tuple[int, ...],
        wanted: tuple[bool, bool],
        outputs: tuple[Any, Any],
        dtype: Any,
        misfit: type[Exception],
    ) -> None:
        self.shapes, self.dtypes = (shape, (len(shape), *shape)), (np.dtype(dtype), np.dtype("i4"))
        self.wanted, self.outputs = [flag(each) for each in wanted], outputs
        if not self.wanted[0] and not self.wanted[1]:
            raise RuntimeError("return_distances or return_indices must be true")
        for i, name in enumerate(("distances", "indices")):
            output, form = outputs[i], (self.dtypes[i], self.shapes[i])
            if output is None:
                continue
            if not self.wanted[i]:
                raise RuntimeError(f"an array for the {name} needs return_{name}=True")
            if not isinstance(output, np.ndarray) or (output.dtype, output.shape) != form:
                raise misfit(f"{name} must be an array of {form[0]} with the shape {form[1]}")

    def finish(self, distances: Array, places: Array | None) -> Any:
        """The places are row-major. The place -1 is one step before the first element."""
        shape, indices = self.shapes[0], np.zeros(0)
        if places is not None and places.size > 0 and shape:
            lines = np.unravel_index(np.maximum(places, 0), shape)
            indices = np.stack([np.where(places < 0, -1, lines[0]), *lines[1:]])
        results = []
        for i, values in enumerate((distances, indices)):
            if self.outputs[i] is not None:
                self.outputs[i][...] = values.reshape(self.shapes[i])
            elif self.wanted[i]:
                results.append(np.array(values.reshape(self.shapes[i]), self.dtypes[i], order="C"))
        return tuple(results) if len(results) == 2 else results[0] if results else None


def _euclidean(results: _Results, is_background: Array, sampling: Any, is_brute: bool) -> Any:
    given = for_each_axis(1 if sampling is None else sampling, is_background.ndim)
    steps, shape = [abs(number(each)) for each in given], is_background.shape
    if not math.isfinite(sum(steps)):
        raise ValueError(f"sampling must be finite, not {steps}")
    if is_background.size == 0:
        return results.finish(is_background, None)
    squares, places = nearest_background(is_background, steps, results.wanted[1])
    # Without a background SciPy measures from before the first element, or gives a vast distance.
    gaps = [count_along(len(shape), axis, n) + (axis == 0) for axis, n in enumerate(shape)]
    outside = sum([np.square(gap * step) for gap, step in zip(gaps, steps, strict=True)])
    is_found = squares < np.inf
    return results.finish(
        np.sqrt(np.where(is_found, squares, np.finfo(np.float64).max if is_brute else outside)),
        None if places is None else np.where(is_found, places, 0 if is_brute else -1),
    )


def distance_transform_edt(
    input: Like,
    sampling: Any = None,
    return_distances: bool = True,
    return_indices: bool = False,
    distances: Array | None = None,
    indices: Array | None = None,
    *,
    block_params: Any = None,
    float64_distances: bool = True,
) -> Any:
    """The exact Euclidean distance to the nearest element that is 0, or that element's indices."""
    # They tune CuPy's kernels, and change no result.
    if block_params is not None and (len(integers(block_params)) != 3 or min(block_params) < 1):
        raise ValueError(f"block_params must be three positive integers, not {block_params}")
    is_background = np.atleast_1d(input) == 0
    dtype = np.float64 if flag(float64_distances) else np.float32
    wanted, outputs = (return_distances, return_indices), (distances, indices)
    results = _Results(is_background.shape, wanted, outputs, dtype, RuntimeError)
    return _euclidean(results, is_background, sampling, False)


def _taxicab(is_background: Array) -> Any:
    far = sum(is_background.shape)
    least = np.where(is_background, 0, far).astype(counting_dtype(2 * far))
    for axis, extent in enumerate(is_background.shape):
        x = count_along(least.ndim, axis, extent).astype(least.dtype)
        ahead = np.flip(np.minimum.accumulate(np.flip(least + x, axis), axis), axis)
        least = np.minimum(np.minimum.accumulate(least - x, axis) + x, ahead - x)
    return least


def _chessboard(is_background: Array) -> Any:
    """A binary search for the largest box around each element that has no background. The corners
    of a table of running sums tell how much a box has."""
    shape, sums = is_background.shape, is_background.astype(counting_dtype(is_background.size))
    for axis in range(len(shape)):
        sums = zero_padded(np.cumsum(sums, axis, sums.dtype), axis, 1, 0)
    least: Any = np.zeros(shape, np.int64)
    for power in reversed(range(max(shape).bit_length())):
        radius, corners = least + (2**power - 1), [(np.zeros((), np.int64), True)]
        for axis, extent in enumerate(shape):
            x = count_along(len(shape), axis, extent)
            ends = (np.minimum(x + radius + 1, extent), True), (np.maximum(x - radius, 0), False)
            corners = [
                (place * (extent + 1) + end, adds == is_far)
                for (place, adds), (end, is_far) in itertools.product(corners, ends)
            ]
        count = sum([pick(sums, place) if adds else -pick(sums, place) for place, adds in corners])
        least = np.where(count == 0, radius + 1, least)
    return least


def _downhill(least: Array, is_taxicab: bool) -> Any:
    """The places of nearest background elements. Each element has a neighbour that is one step
    nearer, and those paths end there."""
    own = count_along(1, 0, least.size).reshape(least.shape)
    lowest, places = least, own
    for axis, extent in enumerate(least.shape):
        # Going on from the last axis' choice reaches the diagonal neighbours too.
        sources = (least, own) if is_taxicab else (lowest, places)
        for step in (-1, 1):
            beside: list[Array | None] = [None] * least.ndim
            beside[axis] = np.clip(count_along(1, 0, extent) + step, 0, extent - 1)
            height, place = [gather(each, beside) for each in sources]
            lowest, places = np.minimum(height, lowest), np.where(height < lowest, place, places)
    return roots_of(places)


def _in_steps(results: _Results, is_background: Array, is_taxicab: bool) -> Any:
    """Without a background the distances have all bits set."""
    if is_background.size == 0:
        return results.finish(is_background, None)
    is_background = np.atleast_1d(np.squeeze(is_background))
    least = _taxicab(is_background) if is_taxicab else _chessboard(is_background)
    least = np.where(np.any(is_background), least, -1)
    return results.finish(least, _downhill(least, is_taxicab) if results.wanted[1] else None)


def distance_transform_cdt(
    input: Like,
    metric: Any = "chessboard",
    return_distances: bool = True,
    return_indices: bool = False,
    distances: Array | None = None,
    indices: Array | None = None,
) -> Any:
    """The same in steps of a king, or of a rook that moves by one."""
    wanted, outputs = (return_distances, return_indices), (distances, indices)
    results = _Results(np.shape(input), wanted, outputs, np.int32, ValueError)
    is_background = np.atleast_1d(input) == 0
    if isinstance(metric, str):
        is_taxicab = choice(metric, "metric", f"chessboard {_TAXICAB}") != "chessboard"
        return _in_steps(results, is_background, is_taxicab)
    given, cross = np.asarray(metric, bool), generate_binary_structure(is_background.ndim, 1)
    if given.shape != cross.shape:
        raise ValueError(f"a metric must have the shape {cross.shape}, not {given.shape}")
    is_taxicab = not any_true(given != cross)
    if not is_taxicab and any_true(~given):
        raise ValueError("a metric other than the taxicab's or the chessboard's is not supported")
    return _in_steps(results, is_background, is_taxicab)


def distance_transform_bf(
    input: Like,
    metric: str = "euclidean",
    sampling: Any = None,
    return_distances: bool = True,
    return_indices: bool = False,
    distances: Array | None = None,
    indices: Array | None = None,
) -> Any:
    """Either of those, by the same methods."""
    name, is_background = str(metric).lower(), np.atleast_1d(input) == 0
    if name not in f"euclidean chessboard {_TAXICAB}".split():
        raise RuntimeError(f"there is no metric {metric!r}")
    dtype = np.float64 if name == "euclidean" else np.uint32
    wanted, outputs = (return_distances, return_indices), (distances, indices)
    results = _Results(np.shape(input), wanted, outputs, dtype, RuntimeError)
    if name == "euclidean":
        return _euclidean(results, is_background, sampling, True)
    return _in_steps(results, is_background, name != "chessboard")
