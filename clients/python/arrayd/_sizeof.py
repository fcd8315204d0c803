"""Tells Dask an array's size. Dask finds this through an entry point."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from ._array import ndarray
from ._creation import evaluate


def measure(array: ndarray) -> int:
    """A worker asks as a task ends. The chunk is computed then, so that it holds no others."""
    with suppress(Exception):  # which whatever uses the chunk meets again
        evaluate(array)
    first, end = array._region().reach()
    return min(array.size, end - first) * array.itemsize


def register(sizeof: Any) -> None:
    sizeof.register(ndarray, measure)
