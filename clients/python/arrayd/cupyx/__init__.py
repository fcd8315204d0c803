"""cupyx: what CuPy has beyond NumPy."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from .. import _calls, _config, _queries, scipy as scipy
from .._array import ndarray
from . import jit as jit, profiler as profiler


def rsqrt(x: Any, /, out: ndarray | None = None) -> ndarray:
    """1 / sqrt(x)."""
    result: ndarray = _calls.call("divide", 1, _calls.call("sqrt", x), out=out)
    return result


def scatter_add(a: ndarray, slices: Any, value: Any) -> None:
    """a[slices] += value, where a repeated index counts each time."""
    _calls.call("add.at", a, slices, value)


def scatter_max(a: ndarray, slices: Any, value: Any) -> None:
    """a[slices] = maximum(a[slices], value), where a repeated index counts each time."""
    _calls.call("maximum.at", a, slices, value)


def scatter_min(a: ndarray, slices: Any, value: Any) -> None:
    """a[slices] = minimum(a[slices], value), where a repeated index counts each time."""
    _calls.call("minimum.at", a, slices, value)


def _check_modes(modes: dict[str, Any]) -> dict[str, Any]:
    """Gives NumPy's part of them."""
    if modes.pop("linalg", None) not in (None, "raise", "ignore"):
        raise NotImplementedError("linalg is 'raise' or 'ignore'")
    if modes.pop("fallback_mode", None) not in (None, "raise", "ignore"):
        raise NotImplementedError("nothing falls back to NumPy")
    return {name: mode for name, mode in modes.items() if mode is not None}


@contextmanager
def errstate(**modes: Any) -> Iterator[None]:
    """As arrayd.errstate. A LinAlgError is raised whatever `linalg` says."""
    with _queries.errstate(**_check_modes(modes)):
        yield


def geterr() -> dict[str, Any]:
    return {**np.geterr(), "linalg": "raise", "fallback_mode": "raise"}


def seterr(**modes: Any) -> dict[str, Any]:
    """As errstate, from now on. Gives the modes before."""
    before, numpys = geterr(), _check_modes(modes)
    _queries.errstate(**numpys)
    np.seterr(**numpys)
    return before


def empty_pinned(shape: Any, dtype: Any = float, order: Any = "C") -> np.ndarray[Any, Any]:
    """A NumPy array. The server has the pinned memory, so any array transfers at full speed."""
    return np.empty(shape, dtype, order)


def zeros_pinned(shape: Any, dtype: Any = float, order: Any = "C") -> np.ndarray[Any, Any]:
    """As empty_pinned, of zeros."""
    return np.zeros(shape, dtype, order)


def zeros_like_pinned(
    a: Any, dtype: Any = None, order: Any = "K", subok: None = None, shape: Any = None
) -> np.ndarray[Any, Any]:
    """As zeros_pinned, after an array on either side."""
    if isinstance(a, ndarray):  # NumPy reads no element of a model
        a = np.lib.stride_tricks.as_strided(np.empty(1, a.dtype), a.shape, a.strides)
    made: np.ndarray[Any, Any] = np.zeros_like(a, dtype, order, shape=shape)
    return made


empty_like_pinned = zeros_like_pinned


def get_runtime_info(*, full: bool = True) -> str:
    """What show_config prints."""
    return _config.describe_config()
