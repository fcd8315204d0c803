"""Where an array's elements lie in its memory. Strides and offsets count bytes, as in NumPy."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._dtypes import Shape

MAX_AXES = 32


@functools.lru_cache(maxsize=1024)
def contiguous(shape: Shape, itemsize: int) -> Shape:
    strides = []
    for extent in reversed(shape):
        strides.append(itemsize)
        itemsize *= extent or 1
    return tuple(reversed(strides))


def read_extents(given: Any) -> Shape | None:
    """Of an integer, or a tuple or list of as many as an array may have axes; else None."""
    items = given if type(given) is tuple or isinstance(given, (tuple, list)) else (given,)  # noqa: UP038
    extents = []
    for item in items:
        if type(item) is not int and not isinstance(item, np.integer):
            return None
        extents.append(int(item))
    return tuple(extents) if len(extents) <= MAX_AXES else None


def is_shape(extents: Shape) -> bool:
    for extent in extents:  # noqa: SIM110
        if extent < 0:
            return False
    return True


def count_elements(shape: Shape) -> int:
    count = 1
    for extent in shape:
        count *= extent
    return count


def is_contiguous(shape: Shape, strides: Shape, itemsize: int) -> bool:
    for axis in range(len(shape) - 1, -1, -1):
        if shape[axis] != 1 and strides[axis] != itemsize:
            return 0 in shape
        itemsize *= shape[axis]
    return True


def is_row_major(shape: Shape, strides: Shape) -> bool:
    """Whether the steps shrink from each axis to the next, with or without gaps."""
    last = None
    for axis in range(len(shape)):
        if strides[axis] and shape[axis] > 1:
            step = abs(strides[axis])
            if last is not None and step > last:
                return False
            last = step
    return True


def may_overlap(shape: Shape, strides: Shape, itemsize: int) -> bool:
    """False if each step passes over all of the shorter ones."""
    span = itemsize
    for step, extent in sorted(zip(map(abs, strides), shape, strict=True)):
        if extent > 1 and step < span and 0 not in shape:
            return True
        span += step * (extent - 1)
    return False


def reach(shape: Shape, strides: Shape, itemsize: int) -> tuple[int, int]:
    """The first byte that it touches and the one after its last, counted from its first element."""
    if 0 in shape:
        return 0, 0
    spans = [(n - 1) * step for n, step in zip(shape, strides, strict=True)]
    return sum([min(span, 0) for span in spans]), sum([max(span, 0) for span in spans]) + itemsize


def pick(items: Sequence[int], axes: Sequence[int]) -> Shape:
    return tuple([items[axis] for axis in axes])


def is_in_order(axes: Sequence[int]) -> bool:
    for place in range(len(axes)):  # noqa: SIM110
        if axes[place] != place:
            return False
    return True


def invert(axes: Sequence[int]) -> list[int]:
    return sorted(range(len(axes)), key=axes.__getitem__)


def parse_order(order: Any, default: str) -> str:
    if order is None:
        return default
    if not isinstance(order, str):
        raise TypeError(f"order must be str, not {type(order).__name__}")
    if order.upper() not in ("C", "F", "A", "K"):
        raise ValueError(f"order must be one of 'C', 'F', 'A', or 'K' (got {order!r})")
    return order.upper()


def order_copy(shape: Shape, strides: Shape, itemsize: int, order: str) -> list[int]:
    """The axes of a copy, from the longest step in memory to the shortest."""
    axes = list(range(len(shape)))
    if order == "C" or (order != "F" and is_contiguous(shape, strides, itemsize)):
        return axes
    if order == "F" or is_contiguous(shape[::-1], strides[::-1], itemsize):
        return axes[::-1]
    return axes if order == "A" else sorted(axes, key=lambda axis: -abs(strides[axis]))


def order_result(count: int, operands: Sequence[tuple[Shape, Shape]]) -> list[int]:
    """The same for an elementwise result. An axis moves inwards past those that every operand has
    further out, so row-major order wins where operands disagree."""
    steps = [
        [0] * (count - len(shape)) + [abs(s) * (n > 1) for n, s in zip(shape, strides, strict=True)]
        for shape, strides in operands
    ]
    axes = list(range(count))
    for axis in range(count - 2, -1, -1):
        target = axis
        for place in range(axis + 1, count):
            pairs = [(each[axis], each[axes[place]]) for each in steps]
            verdicts = [other > own for own, other in pairs if own and other]
            if not all(verdicts):
                break
            target = place if verdicts else target
        axes.insert(target, axes.pop(axis))
    return axes


def broadcast(first: Shape, second: Shape) -> Shape:
    if first == second or not second:
        return first
    if not first:
        return second
    longer, shorter = (first, second) if len(first) >= len(second) else (second, first)
    shape = list(longer)
    for axis, extent in enumerate(shorter, len(longer) - len(shorter)):
        if shape[axis] == 1:
            shape[axis] = extent
        elif extent not in (1, shape[axis]):
            raise ValueError(
                f"operands could not be broadcast together with shapes {first} {second}"
            )
    return tuple(shape)


def check_position(position: int, axis: int, extent: int) -> int:
    if not -extent <= position < extent:
        raise IndexError(f"index {position} is out of bounds for axis {axis} with size {extent}")
    return position % extent
