"""Shapes."""

from typing import Any

import numpy as np

from library.core import Like, flag, row
from library.numpy._steps import with_added_axes


def _at_least(values: tuple[Like, ...], *added: tuple[int, ...]) -> Any:
    arrays = with_added_axes(values, added)
    return arrays[0] if len(arrays) == 1 else tuple(arrays)


@row(view=True, rule="SAME")
def atleast_1d(*arys: Like) -> Any:
    """Each array with at least one axis."""
    return _at_least(arys, (0,))


@row(view=True, rule="SAME")
def atleast_2d(*arys: Like) -> Any:
    """Each array with at least two axes."""
    return _at_least(arys, (0, 1), (0,))


@row(view=True, rule="SAME")
def atleast_3d(*arys: Like) -> Any:
    """Each array with at least three axes."""
    return _at_least(arys, (0, 1, 2), (0, 2), (2,))


@row(view=True, rule="SAME")
def broadcast_arrays(*args: Like, subok: bool = False) -> Any:
    """The arrays repeated to their common shape."""
    flag(subok)
    arrays = [np.asarray(value) for value in args]
    shape = np.broadcast_shapes(*[a.shape for a in arrays])
    return tuple([np.broadcast_to(a, shape) for a in arrays])
