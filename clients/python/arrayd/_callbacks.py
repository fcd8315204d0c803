"""The functions that take a Python function. It runs here, on the server's arrays."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _calls
from ._array import ndarray
from ._exchange import asarray


def fromfunction(function: Any, shape: Any, *, dtype: Any = float, **kwargs: Any) -> Any:
    """Calls a Python function on the arrays of indices."""
    return function(*_calls.call("indices", shape, dtype), **kwargs)


def apply_along_axis(func1d: Any, axis: int, arr: Any, *args: Any, **kwargs: Any) -> ndarray:
    """Calls a Python function on each line of an array, and joins the results on the server."""
    whole = asarray(arr)
    axis = np.lib.array_utils.normalize_axis_index(axis, whole.ndim)
    lines = _calls.call("moveaxis", whole, axis, -1)
    others = lines.shape[:-1]
    if 0 in others:
        raise ValueError("Cannot apply_along_axis when any iteration dimensions are 0")
    parts = [asarray(func1d(lines[place], *args, **kwargs)) for place in np.ndindex(others)]
    joined = asarray(parts, parts[0].dtype).reshape(others + parts[0].shape)
    added = range(parts[0].ndim)
    places = [len(others) + i for i in added], [axis + i for i in added]
    result: ndarray = _calls.call("moveaxis", joined, *places)
    return result


def piecewise(x: Any, condlist: Any, funclist: Any, *args: Any, **kw: Any) -> Any:
    """Where each condition holds, its value or its function of those elements."""
    if isinstance(funclist, ndarray) or not any(map(callable, funclist)):
        return _calls.call("piecewise", x, condlist, funclist)
    x, values = asarray(x), [0 if callable(piece) else piece for piece in funclist]
    result = _calls.call("piecewise", x, condlist, values)
    numbers = range(1, len(values) + 1)
    chosen = _calls.call("piecewise", _calls.call("zeros", x.shape, int), condlist, numbers)
    for number, piece in zip(numbers, funclist, strict=True):
        if callable(piece):
            mask = chosen == number
            result[mask] = piece(x[mask], *args, **kw)
    return result
