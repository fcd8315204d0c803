"""Questions about dtypes and memory, which need no data."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from . import _calls, _layout, _text
from ._array import ndarray
from ._exchange import asarray
from ._instances import Instance


def _dtype_of(value: Any) -> Any:
    return value.dtype if isinstance(value, ndarray) else value


def result_type(*arrays_and_dtypes: Any) -> np.dtype[Any]:
    return np.result_type(*map(_dtype_of, arrays_and_dtypes))


def can_cast(from_: Any, to: Any, casting: Any = "safe") -> bool:
    return np.can_cast(_dtype_of(from_), to, casting)


class finfo:
    """numpy.finfo of a dtype or array, with the standard's fields as Python's floats."""

    def __init__(self, type: Any, /) -> None:
        self._info = info = np.finfo(_dtype_of(type))
        self.eps, self.smallest_normal = float(info.eps), float(info.smallest_normal)
        self.min, self.max = float(info.min), float(info.max)

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_info"), name)

    def __repr__(self) -> str:
        return repr(self._info)


def iinfo(type: Any, /) -> np.iinfo[Any]:
    return np.iinfo(_dtype_of(type))


def errstate(**modes: Any) -> np.errstate:
    """numpy.errstate. The server reports no floating-point errors, so none can be caught."""
    if asked := {"raise", "call", "log"}.intersection(modes.values()):
        raise NotImplementedError(
            f"errstate cannot {min(asked)} on the server's floating-point errors; check the result "
            "with isfinite"
        )
    return np.errstate(**modes)


def _find_span(array: ndarray) -> tuple[int, int]:
    first, end = _layout.reach(array.shape, array.strides, array.itemsize)
    return array._offset + first, array._offset + end


def may_share_memory(a: Any, b: Any, max_work: Any = None) -> bool:
    """Whether the stretches of memory that two arrays span overlap."""
    if not (isinstance(a, ndarray) and isinstance(b, ndarray) and a._cell is b._cell):
        return False
    starts, ends = zip(_find_span(a), _find_span(b), strict=True)
    return max(starts) < min(ends)


def shares_memory(a: Any, b: Any, max_work: Any = None) -> bool:
    """Whether two arrays have a byte in common."""
    if not may_share_memory(a, b):
        return False
    # NumPy looks only at the addresses of these.
    start = np.empty(1).ctypes.data

    def mirror(array: ndarray) -> np.ndarray[Any, Any]:
        interface = {"shape": array.shape, "typestr": array.dtype.str, "version": 3}
        interface |= {"strides": array.strides, "data": (start + array._offset, True)}
        return np.asarray(SimpleNamespace(__array_interface__=interface))

    return bool(np.shares_memory(mirror(a), mirror(b), *([] if max_work is None else [max_work])))


def get_array_module(*args: Any) -> ModuleType:
    """arrayd if any argument is one of its arrays or objects, and else NumPy."""
    is_ours = any(isinstance(arg, (ndarray, Instance)) for arg in args)
    return sys.modules["arrayd"] if is_ours else np


def shape(a: Any) -> tuple[int, ...]:
    """The extents of an array, or of what would be made one."""
    if isinstance(a, ndarray):
        return a.shape
    return asarray(a).shape if _text.holds_arrays(a) else np.shape(a)


def ndim(a: Any) -> int:
    """The number of its axes."""
    return len(shape(a))


def common_type(*arrays: Any) -> Any:
    """The floating or complex type that holds them all. Integers count as float64."""
    return np.common_type(*[np.empty(0, each.dtype) for each in arrays])


class broadcast:
    """The shape that arrays broadcast to, and as `values` the arrays in that shape."""

    def __init__(self, *arrays: Any) -> None:
        self.shape = np.broadcast_shapes(*map(shape, arrays))
        self.size, self.numiter = math.prod(self.shape), len(arrays)
        self.nd = self.ndim = len(self.shape)
        self.values = tuple([_calls.call("broadcast_to", each, self.shape) for each in arrays])

    def __iter__(self) -> Iterator[tuple[ndarray, ...]]:
        return zip(*[each.flat for each in self.values], strict=True)
