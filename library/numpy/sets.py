"""Sets."""

import math
from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    axis_of,
    blank,
    choice,
    count_along,
    flag,
    named,
    pick,
    scatter,
)
from library.numpy._steps import is_inexact, zero_padded


def _sorted_slices(a: Array, axis: int) -> tuple[Array, Array]:
    """As the rows of a matrix in their lexical order; and the positions that give it."""
    moved = np.moveaxis(a, axis, 0)
    rows = moved.reshape(len(moved), math.prod(moved.shape[1:]))
    order = np.lexsort(rows[:, ::-1].T) if rows.shape[1] else count_along(1, 0, len(rows))
    return np.take(rows, order, 0), order


def _changes(ordered: Array, equal_nan: bool) -> Array:
    """Whether each element, or row, differs from the one before it."""
    same = ordered[1:] == ordered[:-1]
    same = (
        np.all(same, 1)
        if ordered.ndim > 1
        else same | np.isnan(ordered[:-1])
        if equal_nan
        else same
    )
    return np.concatenate([np.ones(min(len(ordered), 1), bool), ~same])


def _unique(
    a: Array, wanted: tuple[bool, bool, bool], axis: int | None, equal_nan: bool
) -> tuple[Array, ...]:
    """`wanted` tells of the first indices, the inverse indices and the counts."""
    if axis is None:
        order = np.argsort(a, None)
        ordered = pick(a, order) if wanted[0] or wanted[1] else np.sort(a, None)
    else:
        ordered, order = _sorted_slices(a, axis)
    changes = _changes(ordered, equal_nan)
    starts = np.flatnonzero(changes)
    results = [pick(ordered, starts) if axis is None else np.take(a, pick(order, starts), axis)]
    if wanted[0]:
        results.append(pick(order, starts))
    if wanted[1]:
        shape = a.shape if axis is None else order.shape
        results.append(scatter(blank(shape, order.dtype), order, np.cumsum(changes) - 1))
    if wanted[2]:
        results.append(np.append(starts, changes.size)[1:] - starts)
    return tuple(results)


def unique(
    ar: Like,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    """The distinct elements, or slices along an axis, in order."""
    a, wanted = np.asarray(ar), (flag(return_index), flag(return_inverse), flag(return_counts))
    flag(sorted)  # False allows any order
    axis = None if axis is None else axis_of(axis, a.ndim)
    results = _unique(a, wanted, None if a.ndim == 1 else axis, flag(equal_nan))
    return results if len(results) > 1 else results[0]


def unique_values(x: Like) -> Any:
    """As unique, with each NaN distinct."""
    return unique(x, equal_nan=False)


def unique_counts(x: Like) -> Any:
    """The same, and how often each occurs."""
    return named("values counts", unique(x, return_counts=True, equal_nan=False))


def unique_inverse(x: Like) -> Any:
    """The same, and the indices that give the array back."""
    return named("values inverse_indices", unique(x, return_inverse=True, equal_nan=False))


def unique_all(x: Like) -> Any:
    """The values, their first indices, the inverse indices and the counts."""
    return named(
        "values indices inverse_indices counts", unique(x, True, True, True, equal_nan=False)
    )


def isin(
    element: Like,
    test_elements: Like,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: str | None = None,
) -> Array:
    """Whether each element is among the others. Every kind sorts those."""
    choice(kind or "sort", "kind", "sort table")
    a, others, invert = np.asarray(element), np.sort(test_elements, None), flag(invert)
    flag(assume_unique)
    if others.size == 0:
        return np.full(a.shape, invert)
    # No dtype holds both a uint64 and a signed integer, but comparing those two is exact.
    are_whole = not is_inexact(a.dtype) and not is_inexact(others.dtype)
    sought = a.astype(others.dtype) if are_whole and is_inexact(np.result_type(a, others)) else a
    nearest = pick(others, np.minimum(np.searchsorted(others, sought), others.size - 1))
    return np.array(nearest != a if invert else nearest == a, order="C")


def _set(given: Like, assume_unique: bool) -> Any:
    return np.reshape(given, -1) if flag(assume_unique) else unique(given)


def _merged(ar1: Like, ar2: Like, assume_unique: bool) -> Array:
    return np.sort(np.concatenate([_set(ar1, assume_unique), _set(ar2, assume_unique)]))


def union1d(ar1: Like, ar2: Like) -> Any:
    """The distinct elements of either array."""
    return unique(np.concatenate([ar1, ar2], None))


def _first_places(given: Like, values: Array) -> Any:
    order = np.argsort(given, None)
    # If an array is wrongly said to be distinct, the other may lack a value; take checks that.
    return np.take(order, np.searchsorted(pick(np.asarray(given), order), values))


def intersect1d(
    ar1: Like, ar2: Like, assume_unique: bool = False, return_indices: bool = False
) -> Any:
    """Those of both."""
    both = _merged(ar1, ar2, assume_unique)
    common = pick(both, np.flatnonzero(both[:-1] == both[1:]))
    if not flag(return_indices):
        return common
    return common, _first_places(ar1, common), _first_places(ar2, common)


def setdiff1d(ar1: Like, ar2: Like, assume_unique: bool = False) -> Any:
    """Those of the first alone."""
    first = _set(ar1, assume_unique)
    return pick(first, np.flatnonzero(isin(first, ar2, invert=True)))


def setxor1d(ar1: Like, ar2: Like, assume_unique: bool = False) -> Any:
    """Those of just one."""
    both = _merged(ar1, ar2, assume_unique)
    if both.size == 0:
        return both
    same = both[:-1] == both[1:]
    return pick(both, np.flatnonzero(~(zero_padded(same, 0, 1, 0) | zero_padded(same, 0, 0, 1))))
