"""Morphology."""

from collections.abc import Callable
from typing import Any

import numpy as np

from library.core import Array, Like, check, integer, real_array
from library.numpy._steps import wide
from library.scipy.ndimage._filter import Filter
from library.scipy.ndimage._output import Output
from library.scipy.ndimage._windows import windows_of
from library.scipy.ndimage.extremes import maximum_filter, minimum_filter


def _with_heights(
    filter: Filter, heights: Array, footprint: Like, origin: Any, largest: bool
) -> Any:
    mask = np.ones(heights.shape, bool) if footprint is None else np.asarray(footprint, bool)
    if mask.shape != heights.shape:
        raise RuntimeError(f"the structure has the shape {heights.shape}, not {mask.shape}")
    check(np.any(mask), ValueError("the footprint must not be all zeros"))
    filter.require_one_mode()
    windows = filter.windows(heights.shape, origin)
    longer = filter.extended(filter.image, windows)
    if filter.image.size == 0:
        return filter.image
    sums = windows_of(longer, heights.shape, list(windows)) + heights
    sums, last = np.where(mask, sums, -np.inf if largest else np.inf), range(longer.ndim, sums.ndim)
    return (np.max if largest else np.min)(sums, tuple(last))


class _Steps:
    """Erosion and dilation with the same settings."""

    def __init__(
        self,
        size: Any,
        footprint: Like,
        structure: Like,
        mode: Any,
        cval: float,
        origin: Any,
        axes: Any,
    ) -> None:
        if size is None and footprint is None and structure is None:
            raise ValueError("a size, a footprint or a structure is needed")
        self.size, self.mode, self.cval, self.origin, self.axes = size, mode, cval, origin, axes
        self.footprint = None if footprint is None else real_array(footprint)
        self.heights = None if structure is None else real_array(structure, np.float64)

    def eroded(self, image: Array, output: Any = None) -> Any:
        filter = Filter(image, output, self.mode, self.cval, self.axes)
        if self.heights is not None:
            return _with_heights(filter, -self.heights, self.footprint, self.origin, False)
        settings = output, self.mode, self.cval, self.origin
        return minimum_filter(image, self.size, self.footprint, *settings, axes=self.axes)

    def dilated(self, image: Array, output: Any = None) -> Any:
        """The window is turned round, which moves the middle of an even width."""
        filter = Filter(image, output, self.mode, self.cval, self.axes)
        window = self.footprint if self.heights is None else self.heights
        widths = filter.for_axes(self.size if window is None else window.shape)
        shifts = zip(filter.for_axes(self.origin), widths, strict=True)
        origin = [-integer(shift) - (integer(width) % 2 == 0) for shift, width in shifts]
        footprint = None if self.footprint is None else np.flip(self.footprint)
        if self.heights is not None:
            return _with_heights(filter, np.flip(self.heights), footprint, origin, True)
        settings = output, self.mode, self.cval, origin
        return maximum_filter(image, self.size, footprint, *settings, axes=self.axes)

    def opened(self, image: Array, output: Any) -> Any:
        return self.dilated(self.eroded(image), output)

    def closed(self, image: Array, output: Any) -> Any:
        return self.eroded(self.dilated(image), output)

    def gradient(self, image: Array, out: Array | None) -> Any:
        return np.subtract(self.dilated(image), self.eroded(image, out), out=out)

    def laplace(self, image: Array, out: Array | None) -> Any:
        image = image.copy()
        total = self.eroded(image, out)
        np.add(self.dilated(image), total, out=total)
        return np.subtract(np.subtract(total, image, out=total), image, out=total)

    def peaks(self, image: Array, output: Any) -> Any:
        image = image.copy()
        opened = self.opened(image, output)
        return _difference(image, opened, opened)

    def valleys(self, image: Array, output: Any) -> Any:
        image = image.copy()
        closed = self.closed(image, output)
        return _difference(closed, image, closed)

    def run(self, formula: Callable[[Array, Any], Any], input: Like, output: Any) -> Any:
        """With heights the whole formula is in float64, so that no integer wraps round."""
        image = real_array(input)
        if self.heights is None:
            return formula(image, output)
        result = Output(output, image.shape, image.dtype)
        values = formula(wide(image), None)
        return result.finish(values >= 0.5 if result.dtype == bool else result.nearest(values))


def _array_only(output: Any) -> Array | None:
    """For the functions where SciPy takes no notice of a dtype."""
    if isinstance(output, np.ndarray):
        return output
    np.dtype(output)
    return None


def _difference(first: Array, second: Array, out: Array) -> Any:
    are_truths = first.dtype == bool and second.dtype == bool
    return (np.bitwise_xor if are_truths else np.subtract)(first, second, out=out)


def grey_erosion(
    input: Like,
    size: Any = None,
    footprint: Like = None,
    structure: Like = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    """The least of each window's elements minus the structure's heights."""
    steps = _Steps(size, footprint, structure, mode, cval, origin, axes)
    return steps.run(steps.eroded, input, output)


def grey_dilation(
    input: Like,
    size: Any = None,
    footprint: Like = None,
    structure: Like = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    """The greatest of them plus the heights, with the window turned round."""
    steps = _Steps(size, footprint, structure, mode, cval, origin, axes)
    return steps.run(steps.dilated, input, output)


def grey_opening(
    input: Like,
    size: Any = None,
    footprint: Like = None,
    structure: Like = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    """Eroded and then dilated, which cuts off narrow peaks."""
    steps = _Steps(size, footprint, structure, mode, cval, origin, axes)
    return steps.run(steps.opened, input, output)


def grey_closing(
    input: Like,
    size: Any = None,
    footprint: Like = None,
    structure: Like = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    """Dilated and then eroded, which fills narrow valleys."""
    steps = _Steps(size, footprint, structure, mode, cval, origin, axes)
    return steps.run(steps.closed, input, output)


def morphological_gradient(
    input: Like,
    size: Any = None,
    footprint: Like = None,
    structure: Like = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    """The dilation minus the erosion."""
    steps = _Steps(size, footprint, structure, mode, cval, origin, axes)
    return steps.run(steps.gradient, input, _array_only(output))


def morphological_laplace(
    input: Like,
    size: Any = None,
    footprint: Like = None,
    structure: Like = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    """The dilation plus the erosion, minus twice the image."""
    steps = _Steps(size, footprint, structure, mode, cval, origin, axes)
    return steps.run(steps.laplace, input, _array_only(output))


def white_tophat(
    input: Like,
    size: Any = None,
    footprint: Like = None,
    structure: Like = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    """The image minus its opening, which leaves the narrow peaks."""
    steps = _Steps(size, footprint, structure, mode, cval, origin, axes)
    return steps.run(steps.peaks, input, output)


def black_tophat(
    input: Like,
    size: Any = None,
    footprint: Like = None,
    structure: Like = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Any:
    """The closing minus the image, which leaves the narrow valleys."""
    steps = _Steps(size, footprint, structure, mode, cval, origin, axes)
    return steps.run(steps.valleys, input, output)
