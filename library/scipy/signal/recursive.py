"""Recursive filters."""

import math
from typing import Any

import numpy as np

from library.core import Array, DType, Like, axis_of, check, fresh
from library.numpy._steps import inexact, resized, wide, zero_padded
from library.scipy.signal._filters import (
    filled_line,
    fitted,
    line,
    section_rows,
    sections_of,
)
from library.scipy.signal._recurrence import convolved, recur


def _result_dtype(*arrays: Like) -> DType:
    dtype = np.result_type(*[np.asarray(each) for each in arrays if each is not None])
    if dtype.kind not in "fc" or dtype == np.float16:
        raise NotImplementedError(f"a filter cannot work in {dtype}; give it floats")
    return dtype


def _as_lines(x: Array, axis: int, dtype: DType) -> Array:
    x = np.moveaxis(x, axis, -1).astype(np.promote_types(dtype, np.float64))
    return x.reshape(math.prod(x.shape[:-1]), x.shape[-1])


def _from_lines(lines: Array, shape: tuple[int, ...], axis: int, dtype: DType) -> Array:
    others = shape[:axis] + shape[axis + 1 :]
    return np.moveaxis(lines.astype(dtype).reshape((*others, shape[axis])), -1, axis)


def _state_after(b: Array, a: Array, inputs: Array, outputs: Array) -> Any:
    """From lines of as many samples as b and a have delays, the latest last."""
    order = max(a.size, b.size) - 1

    def left_by(past: Array, taps: Array) -> Array:
        return fitted(convolved(zero_padded(past, -1, 1, 0), taps)[..., taps.size :], order)

    return (left_by(inputs, b) - left_by(outputs, a)) / a[0]


def _filtered(b: Array, a: Array, x: Array, first: Array) -> tuple[Array, Array]:
    """As `recur`. A longer state is CuPy's, which has the last inputs and then the last outputs."""
    if first.shape[1] < max(a.size, b.size):
        return recur(b, a, x, first)
    inputs, outputs = first[:, : b.size - 1], first[:, b.size - 1 :]
    y = recur(b, a, x, _state_after(b, a, inputs, outputs))[0]
    count = x.shape[1]
    return y, np.hstack(
        [inputs[:, count:], x[:, 1 - b.size :], outputs[:, count:], y[:, 1 - a.size :]]
    )


def _state_shape(x: Array, axis: int, zi: Like, order: int, cupys: int) -> tuple[int, ...]:
    is_cupys = np.ndim(zi) >= x.ndim and np.shape(zi)[axis - x.ndim] == cupys
    return resized(x.shape, axis, cupys if is_cupys else order)


def lfilter(b: Like, a: Like, x: Like, axis: int = -1, zi: Like = None) -> Any:
    """The filter b / a along an axis. With its first state zi, also its last."""
    b, a, x = filled_line(b, "b"), filled_line(a, "a"), np.asarray(x)
    dtype, axis = _result_dtype(b, a, x, zi), axis_of(axis, x.ndim)
    shape = _state_shape(x, axis, zi, max(a.size, b.size) - 1, a.size + b.size - 2)
    first = np.zeros(shape) if zi is None else np.asarray(zi)
    if first.ndim != x.ndim or first.shape[axis] != shape[axis]:
        raise ValueError(f"zi must have shape {shape}, not {first.shape}")
    b, a = wide(b), wide(a)
    if a.size > 1:
        check(a[0] != 0, ValueError("a[0] must not be 0"))
    lines, first = _as_lines(x, axis, dtype), _as_lines(np.broadcast_to(first, shape), axis, dtype)
    y, last = _filtered(b, a, lines, first)
    y = fresh(_from_lines(y, x.shape, axis, dtype))
    return y if zi is None else (y, fresh(_from_lines(last, shape, axis, dtype)))


def sosfilt(sos: Like, x: Like, axis: int = -1, zi: Like = None) -> Any:
    """A cascade of second-order sections along an axis. With its first state zi, also its last."""
    sos, x = sections_of(sos), np.asarray(x)
    dtype, axis = _result_dtype(sos, x, zi), axis_of(axis, x.ndim)
    shape = _state_shape(x, axis, zi, 2, 4)
    first = np.zeros((len(sos), *shape)) if zi is None else np.asarray(zi)
    if first.shape != (len(sos), *shape):
        raise ValueError(f"zi must have shape {(len(sos), *shape)}, not {first.shape}")
    y, lasts = _as_lines(x, axis, dtype), []
    for section, state in zip(wide(sos), first, strict=True):
        y, last = _filtered(section[:3], section[3:], y, _as_lines(state, axis, dtype))
        if zi is not None:
            lasts.append(_from_lines(last, shape, axis, dtype))
    y = fresh(_from_lines(y, x.shape, axis, dtype))
    return y if zi is None else (y, np.stack(lasts))


def _steady(b: Array, a: Array) -> tuple[Array, Array]:
    """The state and the output that a constant input of 1 leads to, for filters in rows."""
    check(a[..., 0] != 0, ValueError("a[0] must not be 0"))
    b, a = wide(b) / a[..., :1], wide(a) / a[..., :1]
    total = np.sum(a, -1, keepdims=True)
    check(total != 0, np.linalg.LinAlgError("a filter with a pole at 1 has no steady state"))
    output = np.sum(b, -1, keepdims=True) / total
    return np.cumsum((b - a * output)[..., :0:-1], -1)[..., ::-1], output


def lfilter_zi(b: Like, a: Like) -> Any:
    """The state of lfilter once a constant input of 1 has settled."""
    b, a = filled_line(b, "b"), filled_line(a, "a")
    count, dtype = max(a.size, b.size), np.result_type(inexact(b), inexact(a))
    return fresh(_steady(fitted(b, count), fitted(a, count))[0].astype(dtype))


def sosfilt_zi(sos: Like) -> Any:
    """The state of sosfilt once a constant input of 1 has settled."""
    sos = section_rows(sos)
    states, gains = _steady(sos[:, :3], sos[:, 3:])
    inputs = np.cumprod(np.concatenate([np.ones((1, 1)), gains]), 0)[:-1]
    return fresh((states * inputs).astype(sos.dtype))


def lfiltic(b: Like, a: Like, y: Like, x: Like = None) -> Any:
    """The state of lfilter after the outputs y and the inputs x, each with the latest first."""
    b, a, y = filled_line(b, "b"), filled_line(a, "a"), line(y, "y")
    x = np.zeros(0, bool) if x is None else line(x, "x")
    check(a[0] != 0, ValueError("a[0] must not be 0"))
    pasts = [wide(fitted(past, taps.size - 1))[::-1] for past, taps in ((x, b), (y, a))]
    return fresh(_state_after(wide(b), wide(a), *pasts).astype(np.result_type(b, a, y, x, 1.0)))


def deconvolve(signal: Like, divisor: Like) -> Any:
    """The quotient and the remainder of a signal's division by another."""
    signal, divisor = filled_line(signal, "signal"), filled_line(divisor, "divisor")
    if divisor.size > signal.size:
        return np.zeros(0), signal.copy()
    quotient = lfilter(1.0, divisor, signal[: signal.size - divisor.size + 1])
    return quotient, signal - np.convolve(divisor, quotient)
