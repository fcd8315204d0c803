"""Labels and measurements."""

import itertools
from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    compute,
    count_along,
    flag,
    integer,
    peek_all,
    pick,
    real_array,
)
from library.scipy.ndimage._components import Offset, components, moved
from library.scipy.ndimage._regions import last_in_slots, with_spares

_MOST_OBJECTS = 2**24


def _neighbours(structure: Like, ndim: int) -> list[Offset]:
    if structure is None:
        return [moved((0,) * ndim, axis, step) for axis in range(ndim) for step in (-1, 1)]
    given = np.asarray(structure, bool)
    if given.ndim != ndim:
        raise RuntimeError(f"the structure has {given.ndim} axes, and the input {ndim}")
    if given.shape != (3,) * ndim:
        raise ValueError(f"the structure's extents must all be 3, not {given.shape}")
    truths = peek_all(given)
    if truths != truths[::-1]:
        raise AssertionError("the structure must be symmetric about its middle")
    offsets = itertools.product(*[(-1, 0, 1)] * ndim)
    return [offset for offset, is_set in zip(offsets, truths, strict=True) if is_set]


def label(input: Like, structure: Like = None, output: Any = None) -> Any:
    """Numbers the connected objects from 1, and tells how many there are."""
    image = real_array(input) != 0
    is_given = isinstance(output, np.ndarray)
    if is_given and output.shape != image.shape:
        raise ValueError(f"output has the shape {output.shape}, and the input {image.shape}")
    numbers, total = components(image, _neighbours(structure, image.ndim))
    dtype = numbers.dtype if output is None else output.dtype if is_given else np.dtype(output)
    count = int(total)
    if dtype.kind != "b" and count > (
        np.iinfo(dtype).max if dtype.kind in "iu" else 2 ** (np.finfo(dtype).nmant + 1)
    ):
        raise RuntimeError(f"{dtype} cannot tell {count} objects apart")
    if not is_given:
        return np.array(numbers, dtype, order="C"), count
    output[...] = numbers
    return count


def _sides(labels: Array, axis: int, count: int) -> list[slice | None]:
    """What each object spans. With the axis in front, its first and last element tell."""
    turned = np.moveaxis(labels, axis, 0)
    slots = turned.reshape(-1).astype(np.int64) - 1
    slots = with_spares(slots, (slots >= 0) & (slots < count), count)
    along = np.broadcast_to(count_along(turned.ndim, 0, len(turned)), turned.shape).reshape(-1)
    ends = np.stack([last_in_slots(slots[::step], along[::step], count) for step in (-1, 1)], 1)
    return [None if last < 0 else slice(first, last + 1) for first, last in ends.tolist()]


def find_objects(input: Like, max_label: int = 0) -> list[tuple[slice, ...] | None]:
    """For each label from 1, the slices of the least box that holds it; or None."""
    labels, count = real_array(input), integer(max_label)
    compute(labels)
    if count < 1:
        if labels.dtype.kind not in "iu":
            raise TypeError(f"labels of {labels.dtype} need a max_label")
        count = max(int(np.max(labels)), 0)
    if count > _MOST_OBJECTS:
        raise ValueError(f"there may be up to {_MOST_OBJECTS} labels, not {count}")
    sides = [_sides(np.atleast_1d(labels), axis, count) for axis in range(max(labels.ndim, 1))]
    return [None if box[0] is None else box[: labels.ndim] for box in zip(*sides, strict=True)]


def value_indices(
    arr: Like, *, ignore_value: int | None = None, adaptive_index_dtype: bool = False
) -> dict[int, tuple[Array, ...]]:
    """For each distinct integer, the indices of the elements that have it."""
    a, dtype = np.asarray(arr), "i8"
    if flag(adaptive_index_dtype):
        dtype = next(f"u{size}" for size in (1, 2, 4, 8) if max([0, *a.shape]) < 256**size)
    if a.dtype.kind not in "iu":
        raise ValueError(f"arr must have integers, not {a.dtype}")
    ignored = None if ignore_value is None else np.array(integer(ignore_value), a.dtype).item()
    if a.size == 0:
        return {}
    order = np.argsort(a, None)
    ordered = pick(a, order)
    compute(order, ordered)
    starts = np.append(0, np.flatnonzero(ordered[1:] != ordered[:-1]) + 1)
    lines = [each.astype(dtype) for each in np.unravel_index(order, a.shape)] if a.ndim else []
    spans = itertools.pairwise([*starts.tolist(), a.size])
    return {
        value: tuple([line[start:stop] for line in lines])
        for value, (start, stop) in zip(pick(ordered, starts).tolist(), spans, strict=True)
        if value != ignored
    }
