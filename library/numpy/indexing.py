"""Indexing."""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, count_along, fresh, guard, require_cast, row
from library.numpy._steps import index_along, is_column_major, vector, with_axis


@row(rule="SAME")
def take_along_axis(arr: Like, indices: Like, axis: int | None = -1) -> Any:
    """For each line along an axis, its elements at the indices in that line."""
    a, axis = with_axis(arr, axis)
    return fresh(a[index_along(a, indices, axis)])


def _indices_at(places: Array, shape: tuple[int, ...]) -> Any:
    """Those of row-major places, along a further last axis. NumPy's are columns of such a table."""
    axes, step = count_along(1, 0, len(shape)), 1
    table = np.zeros((*places.shape, len(shape)), np.int64)
    for axis in reversed(range(len(shape))):
        extent = max(shape[axis], 1)
        along = places // step % extent if axis > 0 else places // step
        table, step = np.where(axes == axis, along[..., None], table), step * extent
    return fresh(table)


@row(also="ndarray.nonzero")
def nonzero(a: Like) -> Any:
    """For each axis, the indices of the elements that are not zero."""
    a = np.asarray(a)
    if a.ndim == 0:
        raise ValueError("the array has no axes; use atleast_1d")
    places = np.flatnonzero(a)
    return (places,) if a.ndim == 1 else tuple(_indices_at(places, a.shape).T)


def argwhere(a: Like) -> Any:
    """As nonzero, with a row for each element."""
    return fresh(_indices_at(np.flatnonzero(a), np.shape(a)).T).T


def compress(condition: Like, a: Like, axis: int | None = None, out: Array | None = None) -> Any:
    """The slices along an axis where the condition holds."""
    return np.take(a, np.flatnonzero(vector(condition, "the condition", bool)), axis, out)


def extract(condition: Like, arr: Like) -> Any:
    """The elements where the condition holds."""
    return np.take(arr, np.flatnonzero(np.asarray(condition, bool)))


def unravel_index(indices: Like, shape: Any, order: str = "C") -> Any:
    """For each axis, the indices of flat positions."""
    places, shape = np.asarray(indices), np.broadcast_shapes(shape)
    require_cast(places.dtype, np.int64, "same_kind")
    places = places.astype(np.int64)
    places = guard(places, (places < 0) | (places >= math.prod(shape)), "position")
    step = -1 if is_column_major(order) else 1
    return np.unstack(_indices_at(places, shape[::step]), axis=-1)[::step]
