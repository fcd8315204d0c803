"""Joins many elements by a function of two, along the first axis.

Where the order of the operands does not matter, that takes log n rounds and linear work. Any other
function takes a round for each element.
"""

from typing import Any

import numpy as np

from library.core import Array, DType, blank, gather
from library.numpy._steps import along

_ORDERLESS = (
    "add multiply maximum minimum fmax fmin gcd lcm hypot logaddexp logaddexp2 logical_and "
    "logical_or logical_xor bitwise_and bitwise_or bitwise_xor"
)


def is_orderless(function: Any) -> bool:
    return function.__name__ in _ORDERLESS.split()


def fold(function: Any, a: Array) -> Any:
    """Of at least one element."""
    if not is_orderless(function):
        total = a[0]
        for place in range(1, len(a)):
            total = function(total, a[place])
        return total
    odd_ones = []
    while len(a) > 1:
        half = len(a) // 2
        odd_ones += [a[-1]] * (len(a) % 2)
        a = function(a[:half], a[half : 2 * half])
    total = a[0]
    for each in odd_ones:
        total = function(total, each)
    return total


def running(function: Any, a: Array) -> Any:
    """The folds of all its beginnings."""
    if len(a) < 2:
        return a
    if not is_orderless(function):
        totals = [a[0]]
        for place in range(1, len(a)):
            totals.append(function(totals[-1], a[place]))
        return np.stack(totals)
    # Those that end at odd places are the running folds of the pairs.
    odd = running(function, function(a[:-1:2], a[1::2]))
    result = blank(a.shape, a.dtype)
    result[0], result[1::2] = a[0], odd
    result[2::2] = function(odd[: (len(a) - 1) // 2], a[2::2])
    return result


def slices_at(a: Array, places: Array) -> Array:
    return gather(a, [places] + [None] * (a.ndim - 1))


def _join_where(function: Any, total: Any, a: Array, places: Array, wanted: Array) -> Any:
    """The slices that are not wanted are not looked at, so they cannot raise an error."""
    wanted = along(wanted, total.ndim, 0)
    joined = function(total, slices_at(a, places), where=wanted)
    return np.where(wanted, joined.astype(total.dtype), total)


def _summing_dtype(function: Any, dtype: DType) -> DType:
    is_total = dtype.kind in "fc" and function.__name__ in ("add", "multiply")
    return np.promote_types(dtype, np.float64) if is_total else dtype


def fold_spans(function: Any, total: Any, a: Array, start: Any, stop: Any) -> Any:
    """Joins a[start[i] : stop[i]] into total[i]. The spans may overlap, or be empty."""
    dtype = total.dtype
    is_closed = a.dtype == dtype == function(a[:0], a[:0]).dtype
    if is_closed and function.__name__ == "subtract":
        function, a = np.add, -a
    if not is_closed or not is_orderless(function):
        for step in range(int(np.max(stop - start, initial=0))):
            total = _join_where(function, total, a, start + step, start + step < stop)
        return total
    total, a = (
        total.astype(_summing_dtype(function, dtype)),
        a.astype(_summing_dtype(function, dtype)),
    )
    # A span gives up an element at either end until it consists of pairs, which are then joined.
    while len(a) > 0:
        is_open = start < stop
        total = _join_where(function, total, a, start, is_open & (start & 1 == 1))
        total = _join_where(function, total, a, stop - 1, is_open & (stop & 1 == 1))
        start, stop, a = (start + 1) >> 1, stop >> 1, function(a[:-1:2], a[1::2])
    return total.astype(dtype)
