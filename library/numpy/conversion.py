"""Selection and conversion."""

import math
from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    check,
    common_dtype,
    count_along,
    flag,
    fresh,
    into,
    join,
    number,
    pick,
    require_cast,
    row,
    writable,
)
from library.numpy._steps import confined, indices_of, is_inexact, items_of


@row(view=True)
def asarray_chkfinite(a: Like, dtype: Any = None, order: Any = None) -> Array:
    """As asarray, but an infinity or NaN is an error."""
    result = np.asarray(a, dtype, order)
    check(np.isfinite(result), ValueError("the array holds an infinity or NaN"))
    return result


@row(view=True)
def real_if_close(a: Like, tol: float = 100) -> Any:
    """The real parts, if all imaginary ones are within tol epsilons of 0."""
    a, tol = np.asarray(a), number(tol)
    if a.dtype.kind != "c":
        return a
    tol *= float(np.finfo(a.real.dtype).eps) if tol > 1 else 1
    return a.real if np.all(np.abs(a.imag) < tol) else a


def _finite(a: Any, nan: Any, posinf: Any, neginf: Any) -> Any:
    if a.dtype.kind == "c":
        return join(_finite(a.real, nan, posinf, neginf), _finite(a.imag, nan, posinf, neginf))
    largest = np.finfo(a.dtype).max
    above = largest if posinf is None else np.asarray(posinf, a.dtype)
    below = -largest if neginf is None else np.asarray(neginf, a.dtype)
    bounded = np.where(np.isinf(a), np.where(np.signbit(a), below, above), a)
    return np.where(np.isnan(a), np.asarray(0 if nan is None else nan, a.dtype), bounded)


@row(view=True)
def nan_to_num(
    x: Like, copy: bool = True, nan: Like = 0.0, posinf: Like = None, neginf: Like = None
) -> Any:
    """Replaces NaN with 0 and infinities with the largest finite values."""
    a = np.asarray(x)
    common_dtype(*[value for value in (a, nan, posinf, neginf) if value is not None])
    result = _finite(a, nan, posinf, neginf) if is_inexact(a.dtype) else a
    if result.shape != a.shape:
        raise ValueError(f"the replacements do not fit an array of shape {a.shape}")
    if flag(copy) or not isinstance(x, np.ndarray):
        return fresh(result[()], a)
    x[...] = result
    return x


def select(condlist: Like, choicelist: Like, default: Like = 0) -> Array:
    """The choice of the first condition that holds."""
    conditions, choices = items_of(condlist), items_of(choicelist)
    if len(conditions) != len(choices) or not choices:
        raise ValueError(
            "as many choices as conditions are needed, and some, "
            f"not {len(choices)} for {len(conditions)}"
        )
    dtype = common_dtype(*choices, default)
    result = np.asarray(default, dtype)
    for place in reversed(range(len(choices))):
        condition = np.asarray(conditions[place])
        if condition.dtype != bool:
            raise TypeError(f"condition {place} is {condition.dtype}, not bool")
        result = np.where(condition, np.asarray(choices[place], dtype), result)
    return np.asarray(result, order="C")


@row(also="ndarray.choose")
def choose(a: Like, choices: Like, out: Array | None = None, mode: str = "raise") -> Any:
    """The choice that each index names."""
    if not isinstance(choices, np.ndarray) or choices.ndim == 0:
        items = items_of(choices)
        dtype = common_dtype(*items)
        choices = np.stack(np.broadcast_arrays(*[np.asarray(item, dtype) for item in items]))
    size = math.prod(choices.shape[1:])
    within = count_along(1, 0, size).reshape(choices.shape[1:])
    return into(out, pick(choices, confined(indices_of(a), mode, len(choices)) * size + within))


def _put_by_mask(a: Array, mask: Like, given: Like, in_turn: bool) -> None:
    writable(a)
    if isinstance(given, np.ndarray):
        require_cast(given.dtype, a.dtype, "safe")
    mask, values = np.ravel(mask).astype(bool), np.ravel(np.asarray(given, a.dtype))
    if mask.size != a.size:
        raise ValueError(f"the mask has {mask.size} elements for shape {a.shape}")
    if values.size == 0:
        if in_turn and np.any(mask):
            raise ValueError("there are no values to place")
        return
    turns = np.cumsum(mask) - 1 if in_turn else count_along(1, 0, a.size)
    a[...] = np.where(mask.reshape(a.shape), pick(values, turns % values.size).reshape(a.shape), a)


def place(arr: Array, mask: Like, vals: Like) -> None:
    """Sets the masked elements to the values in turn."""
    _put_by_mask(arr, mask, vals, True)


def putmask(a: Array, /, mask: Like, values: Like) -> None:
    """Sets the masked elements to the values at their positions."""
    _put_by_mask(a, mask, values, False)
