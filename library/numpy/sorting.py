"""Sorting and searching."""

from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    axis_of,
    choice,
    count_along,
    flag,
    fresh,
    integer,
    integers,
    row,
)
from library.numpy._selection import is_worth_selecting, partitioned
from library.numpy._steps import items_of, with_axes, with_axis

# With less than these, topk sorts the whole axis.
_LEAST_SELECTED = 8192
_LEAST_RUN = 8


def _partition(given: Like, kth: Any, axis: Any, kind: str, gives_places: bool) -> Array:
    a, ranks = np.asarray(given), integers(kth)
    a, axis = (a.reshape(-1), 0) if axis is None else (a, axis_of(axis, a.ndim))
    choice(kind, "kind", "introselect")
    length = a.shape[axis]
    for rank in ranks:
        if a.size > 0 and not -length <= rank < length:
            raise ValueError(f"kth={rank} is out of bounds for {length} elements")
    # A GPU sorts values of up to 4 bytes in less time than it takes to move them into parts.
    is_sort_slow = gives_places or a.itemsize > 4
    if len(ranks) == 1 and is_sort_slow and is_worth_selecting(a, length):
        lines = np.swapaxes(a, axis, -1)
        rows = lines.reshape(-1, length)
        moved = partitioned(rows, ranks[0] % length, np.arange(length) if gives_places else rows)
        if moved is not None:
            return np.swapaxes(moved.reshape(lines.shape), axis, -1)
    return np.argsort(a, axis) if gives_places else np.sort(a, axis)


@row(rule="SAME")
def partition(a: Like, kth: Any, axis: Any = -1, kind: str = "introselect") -> Any:
    """Each kth element in its sorted place, with none larger before it and none smaller after."""
    return fresh(_partition(a, kth, axis, kind, False), None if axis is None else a)


@row(also="ndarray.argpartition")
def argpartition(a: Like, kth: Any, axis: Any = -1, kind: str = "introselect") -> Any:
    """The indices that partition it."""
    return fresh(_partition(np.atleast_1d(a), kth, axis, kind, True))


def lexsort(keys: Any, axis: int = -1) -> Any:
    """The positions that sort by the last key, and ties by those before it."""
    keys = keys if isinstance(keys, np.ndarray) and keys.ndim > 0 else items_of(keys)
    if len(keys) == 0:
        raise TypeError("at least one key is needed")
    shape, order = np.shape(keys[0]), None
    # A stable sort by each key in turn leaves the last one deciding.
    for key in keys:
        if np.shape(key) != shape:
            raise ValueError(f"the keys have shapes {shape} and {np.shape(key)}")
        if order is not None and shape:
            key = np.take_along_axis(np.asarray(key), order, axis)
            order = np.take_along_axis(order, np.argsort(key, axis), axis)
        elif shape:
            order = np.argsort(key, axis_of(axis, len(shape)))
    return fresh(order) if shape else np.int64(0)


def sort_complex(a: Like) -> Array:
    """The sorted elements, as complex numbers."""
    result = np.sort(a)
    if result.dtype.kind == "c":
        return result
    is_small = result.dtype.kind in "iu" and result.itemsize <= 2
    return result.astype(np.complex64 if is_small else np.complex128)


def _leaders(a: Array, k: int, largest: bool) -> Array:
    """The places of the first k along the last axis."""
    order: Array = np.argsort(a, descending=largest)  # type: ignore[call-arg]
    return order[..., :k]


def _leaders_by_runs(a: Array, k: int, largest: bool, width: int) -> Array:
    """The same. They lie in the k runs whose own first elements come first, or after the last whole
    run, so only these candidates are sorted."""
    stack, (runs, rest) = a.shape[:-1], divmod(a.shape[-1], width)
    whole = a[..., : runs * width].reshape(*stack, runs, width)
    chosen = np.sort(_leaders((np.max if largest else np.nanmin)(whole, -1), k, largest))

    def place_of(candidates: Array) -> Any:
        turns = candidates >> (width.bit_length() - 1)
        run = np.where(turns < k, np.take_along_axis(chosen, np.minimum(turns, k - 1), -1), runs)
        return run * width + (candidates & (width - 1))

    few = np.take_along_axis(a, place_of(count_along(a.ndim, a.ndim - 1, k * width + rest)), -1)
    places: Array = place_of(_leaders(few, k, largest))
    return places


def topk(x: Like, k: int, axis: int = -1, *, largest: bool = True) -> Any:
    """The k largest in order, and their indices; among equals the lowest comes first."""
    (a, axis), k = with_axis(with_axes(x, int(axis is not None)), axis), integer(k)
    if not 0 <= k <= a.shape[axis]:
        raise ValueError(f"k must be from 0 to {a.shape[axis]}, not {k}")
    lines, largest = np.swapaxes(a, axis, -1), flag(largest)
    # The two sorts are shortest where there are as many runs as candidates.
    width = 1 << (a.shape[axis] // max(k, 1)).bit_length() // 2
    if k == 0 or width < _LEAST_RUN or a.shape[axis] < _LEAST_SELECTED or a.dtype.kind == "c":
        places = _leaders(lines, k, largest)
    else:
        places = _leaders_by_runs(lines, k, largest, width)
    places = fresh(np.swapaxes(places, axis, -1))
    return np.take_along_axis(a, places, axis), places
