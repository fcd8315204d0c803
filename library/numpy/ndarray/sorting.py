"""Sorting and searching."""

from typing import Any

import numpy as np

from library.core import Array, integer, writable


def partition(a: Array, kth: Any, axis: int = -1, kind: Any = "introselect") -> None:
    """Partitions the array itself."""
    writable(a)[...] = np.partition(a, kth, integer(axis), kind)
