"""Steps that SciPy's transforms share."""

from typing import Any

import numpy as np

from library.core import Array, Like, axis_of, choice, cut, flag, integer, integers
from library.numpy._steps import inexact, zero_padded


def signal_of(x: Like, overwrite_x: bool, workers: Any, plan: Any = None) -> Array:
    """In the dtype that it is transformed in. The hints change no result."""
    flag(overwrite_x)
    if workers is not None and integer(workers) == 0:
        raise ValueError("workers must not be 0")
    if plan is not None:
        raise NotImplementedError("plan= is not supported: the server makes and keeps the plans")
    a = inexact(x)
    return a.astype(np.float32) if a.dtype == np.float16 else a


def norm_of(norm: Any) -> str:
    return "backward" if norm is None else choice(norm, "norm", "backward ortho forward")


def opposite(norm: Any) -> str:
    """The norm that scales the other direction as this one is scaled."""
    return {"backward": "forward", "ortho": "ortho", "forward": "backward"}[norm_of(norm)]


def _whole(value: Any, name: str) -> tuple[int, ...]:
    try:
        return integers(value)
    except TypeError:
        raise ValueError(f"{name} must be an integer or a sequence of integers") from None


def _length(n: int) -> int:
    if n < 1:
        raise ValueError(f"a transform needs at least one point, not {n}")
    return n


def lengths_and_axes(a: Array, s: Any, axes: Any) -> tuple[list[int], list[int]]:
    lengths = None if s is None else _whole(s, "the shape")
    if axes is None:
        axes = range(-(a.ndim if lengths is None else len(lengths)), 0)
    axes = [axis_of(axis, a.ndim) for axis in _whole(axes, "axes")]
    if len(set(axes)) < len(axes):
        raise ValueError(f"the axes {axes} must differ")
    if lengths is None:
        lengths = (-1,) * len(axes)
    if len(lengths) != len(axes):
        raise ValueError(f"the shape has {len(lengths)} lengths for {len(axes)} axes")
    pairs = zip(lengths, axes, strict=True)
    return [_length(a.shape[axis] if n == -1 else n) for n, axis in pairs], axes


def length_and_axis(a: Array, n: Any, axis: Any) -> tuple[int, int]:
    axis = axis_of(axis, a.ndim)
    return _length(a.shape[axis] if n is None else integer(n)), axis


def fitted(a: Array, n: int, axis: int) -> Array:
    """Cut or padded with zeros to that length."""
    return zero_padded(cut(a, axis, 0, n), axis, 0, max(n - a.shape[axis], 0))
