"""Functions that NumPy has dropped, and CuPy still has."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

from . import _calls
from ._array import ndarray
from ._exchange import asarray


def in1d(ar1: Any, ar2: Any, assume_unique: bool = False, invert: bool = False) -> Any:
    """As isin, flattened."""
    return _calls.call("isin", ar1, ar2, assume_unique, invert).ravel()


def msort(a: Any) -> Any:
    """Sorted along the first axis."""
    return _calls.call("sort", a, 0)


def trapz(y: Any, x: Any = None, dx: Any = 1.0, axis: int = -1) -> Any:
    """As trapezoid."""
    return _calls.call("trapezoid", y, x, dx, axis)


def asfarray(a: Any, dtype: Any = float) -> ndarray:
    """As asarray, in float64 unless the dtype is floating or complex."""
    return asarray(a, dtype if np.dtype(dtype).kind in "fc" else float)


def who(vardict: dict[str, Any] | None = None) -> None:
    """Prints the arrays in a dict, or else among the caller's global variables."""
    variables = sys._getframe(1).f_globals if vardict is None else vardict
    arrays = {name: each for name, each in variables.items() if isinstance(each, ndarray)}
    rows = [(name, " x ".join(map(str, a.shape)), a.nbytes, a.dtype) for name, a in arrays.items()]
    for row in [("Name", "Shape", "Bytes", "Type"), *rows] if rows else ():
        print(*[f"{item!s:15}" for item in row])
    total = sum({id(each): each.nbytes for each in arrays.values()}.values())
    print(f"\nUpper bound on total bytes  =       {total}")
