"""Writing into arrays."""

from typing import Any

import numpy as np

from library.core import Array, Like, axis_of, choice, common_dtype, flag, require_cast, writable
from library.numpy._steps import index_along, vector


def copyto(dst: Array, src: Like, casting: str = "same_kind", where: Like = True) -> None:
    """Copies src into dst."""
    is_weak = type(src) in (bool, int, float, complex)
    values = np.asarray(src, common_dtype(writable(dst), src) if is_weak else None)
    rule = choice(casting, "casting", "no equiv safe same_kind unsafe")
    require_cast(values.dtype, writable(dst).dtype, rule)
    if where is not True and where is not None:
        values = np.where(where, values.astype(dst.dtype), dst)
    dst[...] = values


def put_along_axis(arr: Array, indices: Like, values: Like, axis: int | None) -> None:
    """Sets the elements that take_along_axis would give."""
    writable(arr)
    if axis is None:
        places = vector(indices, "indices")
        np.put(arr, places, np.broadcast_to(np.asarray(values, arr.dtype), places.shape))
    else:
        arr[index_along(arr, indices, axis_of(axis, arr.ndim))] = values


def fill_diagonal(a: Array, val: Any, wrap: bool = False) -> None:
    """Sets the main diagonal. With wrap, it starts again in a tall matrix after a row's gap."""
    if writable(a).ndim < 2 or (a.ndim > 2 and len(set(a.shape)) > 1):
        raise ValueError(f"a matrix, or more axes of one extent, is needed, not shape {a.shape}")
    count, values = min(a.shape), np.asarray(val, a.dtype).reshape(-1)
    if flag(wrap) and a.ndim == 2 and a.shape[0] > count > 0:
        np.put(a, np.arange(0, a.size, count + 1), values)
    elif values.size > 0 and count > 0:
        diagonal = np.lib.stride_tricks.as_strided(a, (count,), (sum(a.strides),))
        diagonal[...] = values if values.size == 1 else np.resize(values, count)
