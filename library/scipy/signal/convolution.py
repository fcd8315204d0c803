"""Convolution."""

import math
import time
from collections.abc import Iterable
from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    any_true,
    axes_of,
    choice,
    cut,
    fast_length,
    flag,
    fresh,
    integer,
)
from library.numpy._steps import is_inexact, operands, resized, squared_size, wide
from library.scipy.signal._frames import constant_of, frames, slid, stretch, transformable

_MODES = "full same valid"


def _require_nested(a: Array, b: Array, axes: Iterable[int]) -> None:
    surplus = [a.shape[axis] - b.shape[axis] for axis in axes]
    if min(surplus, default=0) < 0 < max(surplus):
        raise ValueError(
            f"for mode='valid' one of shapes {a.shape} and {b.shape} must be as large as the other "
            "on every axis"
        )


def _convolved_axes(a: Array, b: Array, axes: tuple[int, ...], is_valid: bool) -> list[int]:
    """Those along which both have more than one element; along the others they broadcast."""
    long = [axis for axis in range(a.ndim) if a.shape[axis] != 1 and b.shape[axis] != 1]
    for axis in long:
        if axis not in axes and a.shape[axis] != b.shape[axis]:
            raise ValueError(
                f"shapes {a.shape} and {b.shape} differ along axis {axis}, which is not convolved"
            )
    if is_valid:
        _require_nested(a, b, long)
    return [axis for axis in long if axis in axes]


def _kept(n: int, m: int, mode: str) -> tuple[int, int]:
    """Where a mode's part of the full result begins and ends."""
    count = {"full": n + m - 1, "same": n, "valid": abs(n - m) + 1}[mode]
    start = (n + m - 1 - count) // 2
    return start, start + count


def _pair(in1: Like, in2: Like) -> tuple[Array, Array]:
    a, b = np.asarray(in1), np.asarray(in2)
    if a.ndim != b.ndim:
        raise ValueError(f"shapes {a.shape} and {b.shape} differ in their number of axes")
    return a, b


def _circular(a: Array, b: Array, lengths: list[int], axes: list[int]) -> Any:
    a, b = operands(transformable(a), transformable(b))
    forward: Any = np.fft.fftn if a.dtype.kind == "c" else np.fft.rfftn
    back: Any = np.fft.ifftn if a.dtype.kind == "c" else np.fft.irfftn
    return back(forward(a, lengths, axes) * forward(b, lengths, axes), lengths, axes)


def _full(a: Array, b: Array, axes: list[int], in_blocks: bool) -> Any:
    """The full result, and perhaps more after it.

    In blocks, the longer operand is cut into frames that overlap by the shorter one's length. What
    wraps round in a frame is dropped, so that nothing has to be added up.
    """
    lengths: list[int] = []
    transformed: list[int] = []
    overlaps: list[tuple[int, int]] = []
    for axis in axes:
        m, n = sorted([a.shape[axis], b.shape[axis]])
        width = 2 ** math.ceil(math.log2(max(8 * m, 64)))
        if not in_blocks or n < 2 * width:
            lengths.append(fast_length(n + m - 1))
            transformed.append(axis)
            continue
        hop = width - m + 1
        stop = -((n + m - 1) // -hop) * hop
        lengths.append(width)
        transformed.append(a.ndim)
        overlaps.append((axis, m - 1))
        a, b = [
            frames(stretch(each, axis, 1 - m, stop), axis, width, hop)
            if each.shape[axis] == n
            else np.swapaxes(each[..., None], axis, -1)
            for each in (a, b)
        ]
    result = _circular(a, b, lengths, transformed)
    for axis, overlap in overlaps[::-1]:
        blocks = np.moveaxis(result[..., overlap:], -1, axis + 1)
        extent = blocks.shape[axis] * blocks.shape[axis + 1]
        result = blocks.reshape(resized(result.shape[:-1], axis, extent))
    return result


def _by_transforms(in1: Like, in2: Like, mode: str, axes: Any, in_blocks: bool) -> Any:
    (a, b), mode = _pair(in1, in2), choice(mode, "mode", _MODES)
    axes = axes_of(axes, a.ndim)
    if a.size == 0 or b.size == 0:
        return np.zeros(0)
    if not axes and a.ndim > 0:
        raise ValueError("axes cannot be empty")
    axes = _convolved_axes(a, b, axes, mode == "valid")
    result = _full(a, b, axes, in_blocks) if axes else a * b
    for axis, (n, m) in enumerate(zip(a.shape, b.shape, strict=True)):
        if axis in axes or (mode == "same" and n == 1):
            result = cut(result, axis, *_kept(n, m, mode))
    return fresh(result)


def fftconvolve(in1: Like, in2: Like, mode: str = "full", axes: Any = None) -> Any:
    """The convolution over any axes, by Fourier transforms."""
    return _by_transforms(in1, in2, mode, axes, False)


def oaconvolve(in1: Like, in2: Like, mode: str = "full", axes: Any = None) -> Any:
    """The same in overlapping blocks, which is faster where one operand is much the longer."""
    return _by_transforms(in1, in2, mode, axes, True)


def _summed(
    a: Array, b: Array, parts: list[tuple[int, int]], edge: str = "constant", value: Like = None
) -> Any:
    """Those parts of the full result, where `a` goes on beyond its edges."""
    if a.size == 0 or b.size == 0:
        raise ValueError(f"shapes {a.shape} and {b.shape} must both have elements")
    if edge == "constant" and value is None and a.size < b.size:
        a, b = b, a
    for axis, (start, stop) in enumerate(parts):
        a = stretch(a, axis, start - b.shape[axis] + 1, stop, edge, value)
    return fresh(slid(a, np.flip(b), list(range(a.ndim))))


def _parts(a: Array, b: Array, mode: str) -> list[tuple[int, int]]:
    if choice(mode, "mode", _MODES) == "valid":
        _require_nested(a, b, range(a.ndim))
    return [_kept(n, m, mode) for n, m in zip(a.shape, b.shape, strict=True)]


def _quicker(a: Array, b: Array, mode: str) -> str:
    terms = math.prod([stop - start for start, stop in _parts(a, b, mode)]) * min(a.size, b.size)
    full = math.prod([n + m - 1 for n, m in zip(a.shape, b.shape, strict=True)])
    if terms <= 2**18 or terms <= 8 * full * math.log2(full) or a.dtype == b.dtype == bool:
        return "direct"
    if is_inexact(np.result_type(a, b)):
        return "fft"
    # A transform's error is some units in the last place of the product of the norms.
    squares = np.sum(squared_size(wide(a))) * np.sum(squared_size(wide(b)))
    return "direct" if any_true(squares > 2.0**92) else "fft"


def convolve(in1: Like, in2: Like, mode: str = "full", method: str = "auto") -> Any:
    """The convolution of two arrays, summed directly or by Fourier transforms."""
    (a, b), method = _pair(in1, in2), choice(method, "method", "auto direct fft")
    dtype, parts = np.result_type(a, b), _parts(a, b, mode)
    if a.ndim == 0:
        return a * b
    if (_quicker(a, b, mode) if method == "auto" else method) == "fft":
        result = oaconvolve(a.astype(dtype), b.astype(dtype), mode)
        if dtype.kind in "biu" and is_inexact(result.dtype):
            result = np.rint(result).astype(np.uint64 if dtype == np.uint64 else np.int64)
        return result.astype(dtype)
    if a.ndim == 1 and (mode != "same" or a.size >= b.size):
        return np.convolve(a, b, mode)  # type: ignore[call-overload]
    return _summed(a, b, parts)


def correlate(in1: Like, in2: Like, mode: str = "full", method: str = "auto") -> Any:
    """The cross-correlation of two arrays, summed directly or by Fourier transforms."""
    return convolve(in1, np.flip(in2).conj(), mode, method)


def choose_conv_method(in1: Like, in2: Like, mode: str = "full", measure: bool = False) -> Any:
    """'direct' or 'fft', as `convolve` would choose. With `measure` it is the one that took less
    time, and a dict of the seconds that each took."""
    a, b = _pair(in1, in2)
    if not flag(measure):
        return _quicker(a, b, mode)
    times = {}
    # The first run of each compiles its kernels.
    for method in ("fft", "direct", "fft", "direct"):
        start = time.perf_counter()
        any_true(convolve(a, b, mode, method) != 0)
        times[method] = time.perf_counter() - start
    return "fft" if times["fft"] < times["direct"] else "direct", times


def correlation_lags(in1_len: int, in2_len: int, mode: str = "full") -> Any:
    """The lag of each element of the correlation of two vectors."""
    n, m, mode = integer(in1_len), integer(in2_len), choice(mode, "mode", _MODES)
    return np.arange(*_kept(n, m, mode)) - (m - 1)


def _convolve2d(in1: Like, in2: Like, mode: str, boundary: str, fill: Like, turns: bool) -> Any:
    a, b = operands(in1, in2)
    if a.ndim != 2 or b.ndim != 2:
        raise ValueError(f"two matrices are needed, not shapes {a.shape} and {b.shape}")
    if a.dtype in (bool, np.float16):
        raise ValueError(f"matrices of {a.dtype} are not supported; convert them first")
    edges = {"fill": "constant", "pad": "constant", "wrap": "wrap", "circular": "wrap"}
    names = "fill wrap symm pad circular symmetric"
    edge = edges.get(choice(boundary, "boundary", names), "symmetric")
    parts, value = _parts(a, b, mode), constant_of(fill, a.dtype)
    if mode == "same" and turns:
        parts = [(m // 2, m // 2 + n) for n, m in zip(a.shape, b.shape, strict=True)]
    b = np.flip(b).conj() if turns else b
    return _summed(a, b, parts) if mode == "valid" else _summed(a, b, parts, edge, value)


def convolve2d(
    in1: Like, in2: Like, mode: str = "full", boundary: str = "fill", fillvalue: Like = 0
) -> Any:
    """The convolution of two matrices, the first of which is filled, wrapped or mirrored."""
    return _convolve2d(in1, in2, mode, boundary, fillvalue, False)


def correlate2d(
    in1: Like, in2: Like, mode: str = "full", boundary: str = "fill", fillvalue: Like = 0
) -> Any:
    """The same for the cross-correlation."""
    return _convolve2d(in1, in2, mode, boundary, fillvalue, True)
