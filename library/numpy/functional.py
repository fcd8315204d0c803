"""Functions of functions."""

from typing import Any

import numpy as np

from library.core import Like, axis_of, integers
from library.numpy._steps import items_of, lines_of


def piecewise(x: Like, condlist: Any, funclist: Any, *args: Any, **kw: Any) -> Any:
    """Where each condition holds, its value or its function of those elements. A further one is
    for the rest, which are otherwise 0."""
    x, pieces = np.asarray(x), items_of(funclist)
    conditions = np.atleast_1d(np.asarray(condlist, bool))
    if conditions.ndim == 1 and x.ndim > 0 and np.ndim(condlist) > 0:
        conditions = conditions[None]
    masks = list(conditions)
    if len(pieces) == len(masks) + 1:
        masks.append(~np.any(conditions, 0))
    if len(pieces) != len(masks):
        raise ValueError(
            f"{len(masks)} conditions need as many pieces or one more, not {len(pieces)}"
        )
    result = np.zeros_like(x)
    for mask, piece in zip(masks, pieces, strict=True):
        if not callable(piece):
            result[mask] = piece
        elif (chosen := x[mask]).size > 0:
            result[mask] = piece(chosen, *args, **kw)
    return result


def apply_along_axis(func1d: Any, axis: int, arr: Like, *args: Any, **kwargs: Any) -> Any:
    """Calls a function on each line along an axis, whose place the axes of its result take."""
    a = np.asarray(arr)
    axis = axis_of(axis, a.ndim)
    parts = [np.array(func1d(line, *args, **kwargs)) for line in lines_of(a, axis)]
    if not parts:
        raise ValueError(f"an array of shape {a.shape} has no lines along axis {axis}")
    joined = np.stack(parts, dtype=parts[0].dtype, casting="unsafe")
    joined = joined.reshape(a.shape[:axis] + a.shape[axis + 1 :] + parts[0].shape)
    added = range(parts[0].ndim)
    return np.moveaxis(joined, [a.ndim - 1 + i for i in added], [axis + i for i in added])


def apply_over_axes(func: Any, a: Like, axes: Any) -> Any:
    """Calls func(a, axis) for each axis in turn, and puts back an axis that it drops."""
    result = np.asarray(a)
    for axis in integers(axes):
        ndim = result.ndim
        result = np.asarray(func(result, axis + ndim * (axis < 0)))
        result = result if result.ndim == ndim else np.expand_dims(result, axis)
        if result.ndim != ndim:
            raise ValueError("the function must keep the number of axes, or drop one")
    return result


def fromfunction(function: Any, shape: Any, *, dtype: Any = float, **kwargs: Any) -> Any:
    """Calls a function on the arrays of a grid's indices."""
    return function(*np.indices(shape, dtype), **kwargs)


def mask_indices(n: int, mask_func: Any, k: int = 0) -> Any:
    """The indices that a function such as triu keeps of an n by n matrix."""
    return np.nonzero(mask_func(np.ones((n, n), int), k))
