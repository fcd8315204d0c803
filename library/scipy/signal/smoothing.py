"""Filters without feedback."""

import math
from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    axis_of,
    check,
    choice,
    flag,
    fresh,
    integer,
    number,
    real_array,
)
from library.numpy._steps import count_of, inexact, wide
from library.scipy.signal._filters import own_namespace
from library.scipy.signal._frames import constant_of, slid, stretch
from library.scipy.signal.windows._sampling import offsets

_MOST_ORDER = 100
_EDGES = {"mirror": "reflect", "nearest": "edge", "constant": "constant", "wrap": "wrap"}


def _floats(value: Like) -> Array:
    a = np.asarray(value)
    return a.astype(np.float64) if a.dtype == np.float16 else inexact(a)


def _without_line(lines: Array) -> Any:
    n = lines.shape[-1]
    k, mean = offsets(n), np.mean(wide(lines), -1, keepdims=True)
    check(np.isfinite(mean), ValueError("a line cannot be fitted to NaN or infinity"))
    slope = np.sum(lines * k, -1, keepdims=True) / max(n * (n * n - 1) / 12, 0.5)
    return (lines - mean - slope * k).astype(lines.dtype)


def detrend(
    data: Like, axis: int = -1, type: str = "linear", bp: Like = 0, overwrite_data: bool = False
) -> Any:
    """Less its mean along an axis, or less the line that fits best between each two break points.
    The data is never overwritten."""
    flag(overwrite_data)
    data = np.asarray(data)
    axis = axis_of(axis, data.ndim)
    if choice(type, "type", "linear constant l c")[0] == "c":
        return data - np.mean(data, axis, keepdims=True)
    lines = np.moveaxis(_floats(data), axis, -1)
    ends = sorted({0, lines.shape[-1], *[integer(each) for each in np.ravel(bp).tolist()]})
    if ends[0] < 0 or ends[-1] > lines.shape[-1]:
        raise ValueError(f"the break points must be from 0 to {lines.shape[-1]}")
    parts = [_without_line(lines[..., ends[i] : ends[i + 1]]) for i in range(len(ends) - 1)]
    whole = np.concatenate(parts, -1) if len(parts) > 1 else [*parts, lines][0]
    return fresh(np.moveaxis(whole, -1, axis))


def _gram(x: Array, width: int, order: int, deriv: int) -> Any:
    """In each row, a derivative at x of the next polynomial that is orthonormal over a window."""
    zero = np.zeros(x.shape)
    earlier, latest = [zero] * (deriv + 1), [zero + 1 / math.sqrt(width), *[zero] * deriv]
    rows, step = [latest[deriv]], 0.0
    for k in range(1, order + 1):
        back, step = step, k / 2 * math.sqrt((width * width - k * k) / (4 * k * k - 1))
        later = [
            (x * latest[d] + d * latest[d - 1] - back * earlier[d]) / step for d in range(deriv + 1)
        ]
        earlier, latest = latest, later
        rows.append(latest[deriv])
    return np.stack(rows)


def _fit(x: Array, width: int, polyorder: int, deriv: int, delta: float) -> tuple[Any, Any]:
    """What takes a window to a polynomial's coefficients, and what takes those to values at x."""
    order, deriv = count_of(polyorder, "polyorder"), count_of(deriv, "deriv")
    if order >= width or order > _MOST_ORDER:
        raise ValueError(f"polyorder must be below window_length, and at most {_MOST_ORDER}")
    values = _gram(x, width, order, min(deriv, order + 1)) / np.float64(number(delta)) ** deriv
    return _gram(offsets(width), width, order, 0), values


def savgol_coeffs(
    window_length: int,
    polyorder: int,
    deriv: int = 0,
    delta: float = 1.0,
    pos: float | None = None,
    use: str = "conv",
    *,
    xp: None = None,
    device: None = None,
) -> Any:
    """The taps that give a derivative of the polynomial that fits a window best."""
    own_namespace(xp, device)
    width, use = integer(window_length), choice(use, "use", "conv dot")
    if pos is not None and not 0 <= number(pos) < width:
        raise ValueError("pos must be from 0 to below window_length")
    x = np.full(1, 0.0 if pos is None else number(pos) - (width - 1) / 2)
    basis, values = _fit(x, width, polyorder, deriv, delta)
    return fresh(np.sum(basis * values, 0)[:: -1 if use == "conv" else 1])


def savgol_filter(
    x: Like,
    window_length: int,
    polyorder: int,
    deriv: int = 0,
    delta: float = 1.0,
    axis: int = -1,
    mode: str = "interp",
    cval: float = 0.0,
) -> Any:
    """Savitzky and Golay's filter: at each element, a derivative of the polynomial that fits its
    window best."""
    x, mode = _floats(real_array(x)), choice(mode, "mode", " ".join(["interp", *_EDGES]))
    taps = savgol_coeffs(window_length, polyorder, deriv, delta, use="dot")
    axis, value = axis_of(axis, x.ndim), constant_of(number(cval), x.dtype)
    lines, n, width = np.moveaxis(x, axis, -1), x.shape[axis], taps.size
    half, last = width // 2, x.ndim - 1
    if mode != "interp":
        longer = stretch(lines, last, half + 1 - width, n + half, _EDGES[mode], value)
        parts = [slid(longer, taps, [last]) if n else lines]
    elif width > n:
        raise ValueError(f"for mode='interp' a window of {width} must fit in the {n} samples")
    else:
        basis, values = _fit(offsets(width), width, polyorder, deriv, delta)
        parts = [
            lines[..., :width] @ basis.T @ values[:, :half],
            slid(lines, taps, [last])[..., 1 - width % 2 :],
            lines[..., -width:] @ basis.T @ values[:, width - half :],
        ]
    return fresh(
        np.moveaxis(np.concatenate([part.astype(x.dtype) for part in parts], -1), -1, axis)
    )
