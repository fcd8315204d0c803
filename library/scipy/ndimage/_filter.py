"""What all filters share: their output, their axes and the image's edges.

As in SciPy, sums are in float64, and each pass along an axis is rounded to the result's dtype.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from library.core import Array, Like, axes_of, axis_of, count_along, gather, integer, real_array
from library.numpy._steps import along, is_inexact, mapped_inside, wide
from library.scipy.ndimage._output import Output, fill_value, for_each_axis, is_sequence, known_mode
from library.scipy.ndimage._windows import ordered_sum, weighted_sum

MOST_RADIUS = 2**24
# The modes of numpy.pad that do the same.
_MODES = {
    "reflect": "symmetric",
    "mirror": "reflect",
    "nearest": "edge",
    "wrap": "wrap",
    "constant": "constant",
    "grid-mirror": "symmetric",
    "grid-wrap": "wrap",
    "grid-constant": "constant",
}


def one_axis(image: Like, axis: int) -> int:
    return axis_of(axis, np.ndim(image))


def positive_size(size: Any) -> int:
    if integer(size) < 1:
        raise RuntimeError(f"the size must be at least 1, not {size}")
    return integer(size)


def with_extras(function: Any, extra: Any, keywords: Any) -> Callable[..., Any]:
    """A program's function, with the `extra_arguments` and `extra_keywords` after its own."""
    if not callable(function):
        raise TypeError(f"a function is needed, not {type(function).__name__}")
    if not isinstance(extra, (tuple, list)) or not isinstance(keywords, (dict, type(None))):
        raise RuntimeError("extra_arguments must be a tuple, and extra_keywords a dict")
    return lambda *own: function(*own, *extra, **(keywords or {}))


class Filter(Output):
    def __init__(
        self,
        image: Like,
        output: Any,
        mode: Any,
        cval: Any,
        axes: Any = None,
        is_complex: bool = False,
    ) -> None:
        """Only a linear filter may be complex, through its image or its weights."""
        self.image = np.asarray(image) if is_complex else real_array(image)
        self.cval, dtype = fill_value(cval, self.image), self.image.dtype
        usual = np.promote_types(dtype, np.complex64) if is_complex else dtype
        super().__init__(output, self.image.shape, usual)
        self.axes = axes_of(axes, self.image.ndim)
        self.has_one_mode = not is_sequence(mode)
        self.modes = [_MODES[known_mode(each, _MODES)] for each in self.for_axes(mode)]

    def for_axes(self, argument: Any) -> Sequence[Any]:
        return for_each_axis(argument, len(self.axes))

    def by_axis(self, argument: Any) -> dict[int, Any]:
        """As in SciPy, the order of `axes` counts for nothing here if none is left out."""
        axes = range(self.image.ndim) if len(self.axes) == self.image.ndim else self.axes
        return dict(zip(axes, self.for_axes(argument), strict=True))

    def windows(self, shape: Sequence[int], origin: Any) -> dict[int, tuple[int, int]]:
        """For `extended`. As in SciPy, weights and footprints have the image's order of axes."""
        if len(shape) != len(self.axes) or 0 in shape:
            raise RuntimeError(f"a window of shape {shape} cannot filter {len(self.axes)} axes")
        origins, pairs = self.by_axis(origin), zip(sorted(self.axes), shape, strict=True)
        return {axis: (width, integer(origins[axis])) for axis, width in pairs}

    def require_one_mode(self) -> None:
        if not self.has_one_mode:
            raise RuntimeError("this filter takes one mode, not a sequence")

    def extended(
        self, image: Array, windows: dict[int, tuple[int, int]], keeps_dtype: bool = False
    ) -> Array:
        """Longer, so that a window fits at each element. Each axis has a width and an origin.

        Beside a constant the image is widened, unless the constant is to take the image's dtype.
        """
        places: list[Array | None] = [None] * image.ndim
        inside: Any = None
        for axis, (width, origin) in windows.items():
            if not 1 <= width <= 2 * MOST_RADIUS + 1:
                raise ValueError(f"a width must be from 1 to {2 * MOST_RADIUS + 1}, not {width}")
            if not -(width // 2) <= origin <= (width - 1) // 2:
                raise ValueError(f"a window of {width} elements cannot have the origin {origin}")
            if width == 1:
                continue
            extent, mode = image.shape[axis], self.modes[self.axes.index(axis)]
            wanted = count_along(1, 0, extent + width - 1) - (width // 2 + origin)
            places[axis] = mapped_inside(wanted, extent, "edge" if mode == "constant" else mode)
            if mode == "constant":
                within = along(wanted == places[axis], image.ndim, axis)
                inside = within if inside is None else inside & within
        if image.size == 0:
            shape = [
                n if each is None else each.size
                for n, each in zip(image.shape, places, strict=True)
            ]
            return np.zeros(shape, image.dtype)
        longer = gather(image, places)
        if inside is None:
            return longer
        if keeps_dtype:
            return np.where(inside, longer, np.asarray(self.cval).astype(image.dtype))
        return np.where(inside, wide(longer), self.cval)

    def correlated(
        self, image: Array, weights: Array, origins: dict[int, int], is_sparse: bool = False
    ) -> Array:
        """`origins` has an axis of the image for each axis of the weights."""
        pairs = zip(weights.shape, origins.values(), strict=True)
        longer = self.extended(image, dict(zip(origins, pairs, strict=True)))
        if image.size == 0:
            return self.rounded(image)
        if is_inexact(self.dtype):
            return self.rounded(weighted_sum(longer, weights, list(origins), is_sparse))
        return self.rounded(ordered_sum(longer, weights, list(origins), is_sparse))


def window_of(filter: Filter, size: Any, footprint: Like) -> tuple[tuple[int, ...], Array | None]:
    """Its widths, and the footprint if one is given."""
    if footprint is not None:
        mask = np.asarray(footprint, bool)
        return mask.shape, mask
    if size is None:
        raise RuntimeError("a size or a footprint is needed")
    return tuple([integer(each) for each in filter.for_axes(size)]), None


def linear_filter(
    image: Like, output: Any, mode: Any, cval: Any, axes: Any = None, weights: Like = 0
) -> Filter:
    image = np.asarray(image)
    if np.iscomplexobj(weights) and np.iscomplexobj(cval) and not np.iscomplexobj(image):
        raise ValueError("cval can be complex only if the input is")
    return Filter(
        image, output, mode, cval, axes, np.iscomplexobj(image) or np.iscomplexobj(weights)
    )
