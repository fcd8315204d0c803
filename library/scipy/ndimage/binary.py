"""Morphology."""

from typing import Any

import numpy as np

from library.core import Array, Like, axes_of, count_along, flag, integer, number, real_array
from library.scipy.ndimage._element import MOST_ELEMENTS, Element
from library.scipy.ndimage._output import Output, for_each_axis


def generate_binary_structure(rank: int, connectivity: int) -> Array:
    """The neighbours that differ from the middle in at most `connectivity` coordinates."""
    rank, reach = integer(rank), max(number(connectivity), 1)
    if rank > 0 and 3 ** min(rank, 32) > MOST_ELEMENTS:
        raise ValueError(f"a structure may have up to {MOST_ELEMENTS} elements, not 3 ** {rank}")
    steps = sum([np.abs(count_along(rank, axis, 3) - 1) for axis in range(rank)])
    return np.array(steps <= reach)


def iterate_structure(structure: Like, iterations: int, origin: Any = None) -> Any:
    """The structure that does in one step what this one does in so many; and its origin."""
    given, count = real_array(structure), integer(iterations)
    if count < 2:
        return given.copy()
    # With the origin at the first element, each step grows the structure towards the end.
    corner = [-(n // 2) for n in given.shape]
    start = np.zeros([n + (count - 1) * (n - 1) for n in given.shape], bool)
    start[tuple([slice(n) for n in given.shape])] = given
    grown = binary_dilation(start, given, count - 1, origin=corner)
    if origin is None:
        return grown
    return grown, [count * integer(each) for each in for_each_axis(origin, given.ndim)]


def _truths(input: Like) -> Array:
    return real_array(input).astype(bool)


def _finish(image: Array, output: Any) -> Array:
    """As in SciPy, a dtype for `output` changes nothing."""
    target = Output(output, image.shape, image.dtype)
    return np.array(image, order="C") if target.output is None else target.finish(image)


class _Steps:
    """Erosion and dilation with the same settings."""

    def __init__(
        self,
        structure: Like,
        origin: Any,
        axes: Any,
        iterations: int = 1,
        mask: Like = None,
        border_value: int = 0,
        brute_force: bool = False,
    ) -> None:
        self.structure, self.origin, self.axes = structure, origin, axes
        self.count, self.border = integer(iterations), integer(border_value) != 0
        self.mask = None if mask is None else _truths(mask)
        flag(brute_force)  # it chooses between two ways to one result

    def _grown(self, image: Array, is_mirrored: bool, border: bool) -> Any:
        element = Element(self.structure, self.origin, image.ndim, self.axes, is_mirrored)
        if self.mask is not None and self.mask.shape != image.shape:
            raise RuntimeError(f"mask has the shape {self.mask.shape}, and the input {image.shape}")
        mask = None if self.mask is None else np.atleast_1d(self.mask)
        return element.repeated(np.atleast_1d(image), self.count, mask, border).reshape(image.shape)

    def dilated(self, image: Array) -> Any:
        return self._grown(image, True, self.border)

    def eroded(self, image: Array) -> Any:
        return ~self._grown(~image, False, not self.border)


def binary_erosion(
    input: Like,
    structure: Like = None,
    iterations: int = 1,
    mask: Like = None,
    output: Any = None,
    border_value: int = 0,
    origin: Any = 0,
    brute_force: bool = False,
    *,
    axes: Any = None,
) -> Array:
    """Where the structure fits into the elements that are not 0."""
    steps = _Steps(structure, origin, axes, iterations, mask, border_value, brute_force)
    return _finish(steps.eroded(_truths(input)), output)


def binary_dilation(
    input: Like,
    structure: Like = None,
    iterations: int = 1,
    mask: Like = None,
    output: Any = None,
    border_value: int = 0,
    origin: Any = 0,
    brute_force: bool = False,
    *,
    axes: Any = None,
) -> Array:
    """What the structure covers when it is put on each element that is not 0."""
    steps = _Steps(structure, origin, axes, iterations, mask, border_value, brute_force)
    return _finish(steps.dilated(_truths(input)), output)


def binary_opening(
    input: Like,
    structure: Like = None,
    iterations: int = 1,
    output: Any = None,
    origin: Any = 0,
    mask: Like = None,
    border_value: int = 0,
    brute_force: bool = False,
    *,
    axes: Any = None,
) -> Array:
    """Eroded and then dilated, which removes what is smaller than the structure."""
    steps = _Steps(structure, origin, axes, iterations, mask, border_value, brute_force)
    return _finish(steps.dilated(steps.eroded(_truths(input))), output)


def binary_closing(
    input: Like,
    structure: Like = None,
    iterations: int = 1,
    output: Any = None,
    origin: Any = 0,
    mask: Like = None,
    border_value: int = 0,
    brute_force: bool = False,
    *,
    axes: Any = None,
) -> Array:
    """Dilated and then eroded, which fills the gaps that are smaller than the structure."""
    steps = _Steps(structure, origin, axes, iterations, mask, border_value, brute_force)
    return _finish(steps.eroded(steps.dilated(_truths(input))), output)


def binary_hit_or_miss(
    input: Like,
    structure1: Like = None,
    structure2: Like = None,
    output: Any = None,
    origin1: Any = 0,
    origin2: Any = None,
    *,
    axes: Any = None,
) -> Array | None:
    """Where structure1 lies on the objects, and structure2 on the background."""
    image = _truths(input)
    if structure1 is None:
        structure1 = generate_binary_structure(len(axes_of(axes, image.ndim)), 1)
    others = np.logical_not(structure1) if structure2 is None else structure2
    misses = _Steps(others, origin1 if origin2 is None else origin2, axes, border_value=1)
    found = _finish(_Steps(structure1, origin1, axes).eroded(image) & misses.eroded(~image), output)
    return None if isinstance(output, np.ndarray) else found


def binary_propagation(
    input: Like,
    structure: Like = None,
    mask: Like = None,
    output: Any = None,
    border_value: int = 0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Array:
    """Dilated within the mask until nothing changes."""
    return binary_dilation(input, structure, -1, mask, output, border_value, origin, axes=axes)


def binary_fill_holes(
    input: Like, structure: Like = None, output: Any = None, origin: Any = 0, *, axes: Any = None
) -> Array | None:
    """The objects, with the background that cannot be reached from outside."""
    image = _truths(input)
    outside = _Steps(structure, origin, axes, -1, ~image, 1).dilated(np.zeros(image.shape, bool))
    filled = _finish(~outside, output)
    return None if isinstance(output, np.ndarray) else filled
