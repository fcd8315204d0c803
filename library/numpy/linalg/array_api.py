"""Outer and cross products, and traces."""

from typing import Any

import numpy as np

from library.core import Array, Like, axis_of, row


def outer(x1: Like, x2: Like, /) -> Any:
    """As outer, of vectors only."""
    if np.ndim(x1) != 1 or np.ndim(x2) != 1:
        raise ValueError(f"two vectors are needed, not shapes {np.shape(x1)} and {np.shape(x2)}")
    return np.outer(x1, x2)


def cross(x1: Like, x2: Like, /, *, axis: int = -1) -> Any:
    """As cross, of vectors of three elements."""
    if any([np.shape(x)[axis_of(axis, np.ndim(x))] != 3 for x in (x1, x2)]):
        raise ValueError("vectors of 3 elements are needed")
    return np.cross(x1, x2, axis=axis)


def trace(x: Like, /, *, offset: int = 0, dtype: Any = None) -> Any:
    """The sum of a diagonal of the last two axes."""
    return np.trace(x, offset, -2, -1, dtype)


@row(view=True)
def diagonal(x: Like, /, *, offset: int = 0) -> Array:
    """A diagonal of the last two axes."""
    return np.diagonal(x, offset, -2, -1)


@row(view=True)
def matrix_transpose(x: Like, /) -> Array:
    """The last two axes swapped."""
    return np.matrix_transpose(x)
