"""The rules, as in _rules, of the calls that give a view. Each has an array first."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from . import _creation, _indexing, _layout, _storage
from ._dtypes import DTYPES, Shape
from ._storage import Array


def _spread(given: Sequence[Any]) -> Any:
    """f(2, 3) is f((2, 3))."""
    return given[0] if len(given) == 1 else given


def _transpose(array: Array, axes: Any = None) -> Any:
    count = len(array._shape)
    if axes is None:
        return _storage.transpose(array, range(count)[::-1])
    axes = _layout.read_extents(axes)
    if axes is None or len(axes) != count:
        return None
    if sorted(axes) != list(range(count)):
        axes = normalize_axis_tuple(axes, count)
    return _storage.transpose(array, axes)


def _swap_axes(array: Array, axis1: Any, axis2: Any) -> Any:
    axes = list(range(len(array._shape)))
    first, second = (normalize_axis_index(each, len(axes)) for each in (axis1, axis2))
    axes[first], axes[second] = second, first
    return _storage.transpose(array, axes)


def _flip(array: Array, axis: Any = None) -> Any:
    count = len(array._shape)
    axes = range(count) if axis is None else normalize_axis_tuple(axis, count)
    key = tuple([slice(None, None, -1 if i in axes else 1) for i in range(count)])
    return _indexing.select(array, key) if count else None


def complete_shape(given: Any, size: int) -> Shape | None:
    """With its -1 worked out; None unless it has that size."""
    shape = _layout.read_extents(given)
    if shape is None:
        return None
    if -1 in shape and shape.count(-1) == 1 and (known := -_layout.count_elements(shape)) > 0:
        shape = tuple([size // known if n == -1 else n for n in shape])
    return shape if _layout.count_elements(shape) == size and _layout.is_shape(shape) else None


def find_strides(array: Array, shape: Shape) -> Shape | None:
    """Those that give the same elements in row-major order, if any do."""
    size = array._dtype.itemsize
    if _storage.is_contiguous(array):
        return _layout.contiguous(shape, size)
    if shape == array._shape:
        return array._strides
    runs: list[list[int]] = []  # the count and the step of each stretch with one step, last first
    for extent, step in zip(array._shape[::-1], _storage.strides_of(array)[::-1], strict=True):
        if runs and step == runs[-1][0] * runs[-1][1]:
            runs[-1][0] *= extent
        elif extent > 1:
            runs.append([extent, step])
    strides: list[int] = []
    left, step = runs.pop(0)
    for extent in shape[::-1]:
        if left == 1 and extent > 1:
            left, step = runs.pop(0)
        if left % extent:
            return None
        strides.append(step)
        left, step = left // extent, step * extent
    return tuple(strides[::-1])


def _reshape(array: Array, shape: Any, order: Any = "C") -> Any:
    if order != "C" or (shape := complete_shape(shape, _storage.size_of(array))) is None:
        return None
    if (strides := find_strides(array, shape)) is None:
        array = _creation.copy(array)
        strides = _layout.contiguous(shape, array._dtype.itemsize)
    return _storage.view(array, shape, strides, array._offset)


def _ravel(array: Array, order: Any = "C") -> Any:
    if order != "C":
        return None
    return _reshape(array if _storage.is_contiguous(array) else _creation.copy(array), -1)


def _expand(array: Array, axis: Any = 0) -> Any:
    if type(axis) is not int:
        return None
    axis = normalize_axis_index(axis, len(array._shape) + 1)
    return _reshape(array, (*array._shape[:axis], 1, *array._shape[axis:]))


def part(array: Array, is_imaginary: bool) -> Any:
    """Of a complex array."""
    dtype = DTYPES[np.dtype(array._dtype.char.lower())]
    offset = array._offset + dtype.itemsize * is_imaginary
    return _storage.view(array, array._shape, _storage.strides_of(array), offset, dtype)


#: by the names of their rows, with their numbers of positional arguments and their keywords
RULES: dict[str, tuple[Callable[..., Any], range, set[str]]] = {
    "ndarray.T": (_transpose, range(1, 2), set()),
    "transpose": (_transpose, range(1, 3), {"axes"}),
    "ndarray.transpose": (
        lambda a, *axes: _transpose(a, _spread(axes) if axes else None),
        range(1, 40),
        set(),
    ),
    "swapaxes": (_swap_axes, range(3, 4), set()),
    "flip": (_flip, range(1, 3), {"axis"}),
    "reshape": (_reshape, range(2, 4), set()),
    "ndarray.reshape": (lambda a, *shape: _reshape(a, _spread(shape)), range(2, 40), set()),
    "ravel": (_ravel, range(1, 3), set()),
    "expand_dims": (_expand, range(1, 3), {"axis"}),
    "copy": (
        lambda a, order="K": _creation.copy(a, _layout.parse_order(order, "K")),
        range(1, 3),
        {"order"},
    ),
}
