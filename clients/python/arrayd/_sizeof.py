"""Tells Dask an array's size. Dask finds this through an entry point."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from . import _layout, _program
from ._array import ndarray


def measure(array: ndarray) -> int:
    """A worker asks as a task ends. The chunk is computed then, so that it holds no others."""
    with suppress(Exception):  # which whatever uses the chunk meets again
        _program.compute([array._cell[0]], tells_of_writes=False)
    first, end = _layout.reach(array.shape, array.strides, array.itemsize)
    return min(array.nbytes, end - first)


def register(sizeof: Any) -> None:
    sizeof.register(ndarray, measure)
