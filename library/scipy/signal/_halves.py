"""Splits floats into two halves of 26 bits, whose products are exact."""

from typing import Any

import numpy as np

from library.core import Array, join


def halves(x: Any) -> tuple[Any, Any]:
    """Of a Python number, by Veltkamp's product."""
    spread = x * 134217729.0
    high = spread - (spread - x)
    return high, x - high


def _leading(a: Array) -> Any:
    if a.dtype.kind == "c":
        return join(_leading(a.real), _leading(a.imag))
    return ((a.view(np.int64) + 2**26) & -(2**27)).view(np.float64)


def halves_of(a: Array) -> list[Array]:
    """Of an array, by its bits, since a kernel may fuse that product with the subtraction."""
    high = _leading(a)
    return [high, a - high]
