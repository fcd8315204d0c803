"""Recursive filters."""

from collections.abc import Callable
from typing import Any

import numpy as np

from library.core import Array, Like, axis_of, choice, cut, flag, fresh, integer, peek_all
from library.numpy._steps import inexact, wide, zero_padded
from library.scipy.signal._filters import filled_line, sections_of
from library.scipy.signal.fir_design import firwin
from library.scipy.signal.iir_design import cheby1
from library.scipy.signal.recursive import lfilter, lfilter_zi, sosfilt, sosfilt_zi
from library.scipy.signal.resampling import resample_poly, upfirdn


def _both_ways(
    run: Callable[[Array], Array], x: Array, axis: int, padtype: Any, padlen: Any, taps: int
) -> Any:
    """`run` filters along the last axis, from the steady state of the first element."""
    x = np.moveaxis(x, axis_of(axis, x.ndim), -1)
    edge = max(3 * taps if padlen is None else integer(padlen), 0)
    if padtype is None:
        edge = 0
    else:
        choice(padtype, "padtype", "even odd constant")
    count = x.shape[-1]
    if count <= edge:
        raise ValueError(f"x must be longer than padlen, which is {edge}, not {count} long")

    def beyond(line: Array) -> Any:
        """Before its beginning."""
        end, mirrored = line[..., :1], line[..., edge:0:-1]
        if padtype == "constant":
            return np.broadcast_to(end, mirrored.shape)
        return mirrored if padtype == "even" else 2 * end - mirrored

    longer = np.concatenate([beyond(x), x, beyond(x[..., ::-1])[..., ::-1]], -1)
    y = run(run(longer)[..., ::-1])[..., ::-1]
    return np.moveaxis(y[..., edge : edge + count], -1, axis)


def _gustafsson(b: Array, a: Array, x: Array, irlen: int | None) -> Any:
    """With the first states for which the two orders of the passes agree best."""
    order, count = max(a.size, b.size) - 1, x.shape[-1]

    def ahead(lines: Array) -> Any:
        return lfilter(b, a, lines)

    def back(lines: Array) -> Any:
        return ahead(lines[..., ::-1])[..., ::-1]

    y = back(ahead(x))
    if order == 0 or x.size == 0:
        return y
    reach = count if irlen is None or count <= 2 * irlen else irlen
    gap = min(count - reach, reach)
    # A row for each delay's free response, and for what the other pass makes of that.
    free = lfilter(b, a, np.zeros((order, reach)), -1, np.eye(order))[0]
    free, echo = [zero_padded(each, 1, 0, gap) for each in (free, back(free))]
    effects = np.concatenate([echo, free[:, ::-1]])
    rivals = np.concatenate([free, echo[:, ::-1]])
    mismatch = (ahead(back(x)) - y).reshape(-1, count)
    if gap:
        mismatch = np.concatenate([mismatch[:, :reach], mismatch[:, -reach:]], 1)
    states = np.linalg.lstsq((effects - rivals).T, mismatch.T, 2.0**-52)[0]
    ends = (states.T @ effects).reshape((*x.shape[:-1], -1))
    if gap:
        ends = np.concatenate(
            [zero_padded(ends[..., :reach], -1, 0, count - 2 * reach), ends[..., reach:]], -1
        )
    return y + ends


def filtfilt(
    b: Like,
    a: Like,
    x: Like,
    axis: int = -1,
    padtype: str | None = "odd",
    padlen: int | None = None,
    method: str = "pad",
    irlen: int | None = None,
) -> Any:
    """The filter b / a forwards and then backwards, which shifts no phase."""
    b, a, x = filled_line(b, "b"), filled_line(a, "a"), np.asarray(x)
    dtype, irlen = np.result_type(b, a, x, 1.0), None if irlen is None else integer(irlen)
    b, a, x = wide(b), wide(a), wide(x)
    if choice(method, "method", "pad gust") == "gust":
        if irlen is not None and irlen < 1:
            raise ValueError(f"irlen must be positive, not {irlen}")
        y = np.moveaxis(_gustafsson(b, a, np.moveaxis(x, axis, -1), irlen), -1, axis)
    else:
        steady = lfilter_zi(b, a)

        def run(lines: Array) -> Any:
            return lfilter(b, a, lines, -1, steady * lines[..., :1])[0]

        y = _both_ways(run, x, axis, padtype, padlen, max(a.size, b.size))
    return fresh(y.astype(dtype))


def sosfiltfilt(
    sos: Like, x: Like, axis: int = -1, padtype: str | None = "odd", padlen: int | None = None
) -> Any:
    """A cascade of second-order sections forwards and then backwards, which shifts no phase."""
    sos, x = sections_of(sos), np.asarray(x)
    dtype, sos = np.result_type(inexact(sos), x), wide(sos)
    steady = sosfilt_zi(sos).reshape((len(sos),) + (1,) * (x.ndim - 1) + (2,))
    # First-order sections do not count in full.
    unused = min([peek_all(sos[:, column]).count(0) for column in (2, 5)])

    def run(lines: Array) -> Any:
        return sosfilt(sos, lines, -1, steady * lines[..., :1])[0]

    y = _both_ways(run, wide(x), axis, padtype, padlen, 2 * len(sos) + 1 - unused)
    return fresh(y.astype(dtype))


def decimate(
    x: Like,
    q: int,
    n: int | None = None,
    ftype: str = "iir",
    axis: int = -1,
    zero_phase: bool = True,
) -> Any:
    """Every q-th sample, after a low-pass filter of order n."""
    x, q, zero_phase = np.asarray(x), integer(q), flag(zero_phase)
    x, axis = wide(x) if x.dtype == np.float16 else inexact(x), axis_of(axis, x.ndim)
    if choice(ftype, "ftype", "iir fir") == "fir":
        taps = firwin(20 * q + 1 if n is None else integer(n) + 1, 1 / q).astype(x.dtype)
        if zero_phase:
            return resample_poly(x, 1, q, axis, taps)
        return fresh(cut(upfirdn(taps, x, 1, q, axis), axis, 0, -(-x.shape[axis] // q)))
    sos = cheby1(8 if n is None else integer(n), 0.05, 0.8 / q, output="sos")
    y = sosfiltfilt(sos, x, axis) if zero_phase else sosfilt(sos, x, axis)
    return fresh(cut(y, axis, None, None, q).astype(x.dtype))
