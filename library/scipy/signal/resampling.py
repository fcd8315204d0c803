"""Resampling."""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, axis_of, choice, count_along, fresh, integer, pick
from library.numpy._steps import part_dtype, zero_padded
from library.scipy.signal._frames import EXTENSIONS, constant_of, frames, stretch, transformable
from library.scipy.signal.fir_design import firwin
from library.scipy.signal.windows.names import get_window

# Up to so many phases each take a kernel over a view, which is faster than one that gathers.
_MOST_STACKED = 8


def _polyphase(
    h: Array, x: Array, up: int, down: int, first: int, count: int, mode: str, cval: Like
) -> Any:
    """Every down-th element from `first` on, of h convolved with the last axis spread `up` apart.

    Each output meets only every up-th tap. The outputs go in rows after which those phases repeat.
    """
    value = constant_of(cval, x.dtype)
    if count == 0 or x.size == 0:
        return np.zeros((*x.shape[:-1], count), x.dtype)
    common, width, axis = math.gcd(up, down), -(h.size // -up), x.ndim - 1
    phases, hop = min(up // common, count), down // common
    rows, skipped = -(count // -phases), first // up
    times = count_along(2, 0, phases) * down + first % up
    taps = times % up + (width - 1 - count_along(2, 1, width)) * up
    bank = np.where(taps < h.size, pick(h, taps), 0).astype(x.dtype)
    reach = ((phases - 1) * down + first % up) // up
    stop = skipped + (rows - 1) * hop + reach + 1
    longer = stretch(x, axis, skipped - width + 1, stop, mode, value)
    if reach == 0:
        sums = np.sum(frames(longer, axis, width, hop)[..., None, :] * bank, -1)
    elif phases <= _MOST_STACKED:
        starts = [(phase * down + first % up) // up for phase in range(phases)]
        views = [frames(longer[..., start:], axis, width, hop)[..., :rows, :] for start in starts]
        sums = np.stack([np.sum(view * bank[i], -1) for i, view in enumerate(views)], -1)
    else:
        lines = np.arange(x.size // x.shape[-1]).reshape((*x.shape[:-1], 1, 1, 1))
        places = lines * longer.shape[-1] + count_along(3, 0, rows) * hop
        sums = np.sum(pick(longer, places + (times // up + count_along(2, 1, width))) * bank, -1)
    return sums.reshape((*x.shape[:-1], rows * phases))[..., :count]


def _taps(h: Like) -> Array:
    taps = np.asarray(h)
    if taps.ndim != 1 or taps.size == 0:
        raise ValueError(f"a filter must be a vector with elements, not of shape {taps.shape}")
    return taps


def _factors(up: Any, down: Any) -> tuple[int, int]:
    if not all(each == int(each) and 1 <= each < 2**31 for each in (up, down)):
        raise ValueError("up and down must be whole numbers from 1 to 2**31 - 1")
    return int(up), int(down)


def _lines(x: Array, axis: int, taps: Array) -> Array:
    dtype = np.result_type(np.result_type(taps, np.float32), x)
    return np.moveaxis(x, axis, -1).astype(dtype)


def upfirdn(
    h: Like,
    x: Like,
    up: int = 1,
    down: int = 1,
    axis: int = -1,
    mode: str = "constant",
    cval: float = 0,
) -> Any:
    """Spreads the samples `up` apart, filters them, and keeps every down-th. No zeros are stored
    or multiplied."""
    taps, x, (up, down) = _taps(h), np.asarray(x), _factors(up, down)
    axis, mode = axis_of(axis, x.ndim), choice(mode, "mode", EXTENSIONS)
    count = max(((x.shape[axis] - 1) * up + taps.size - 1) // down + 1, 0)
    result = _polyphase(taps, _lines(x, axis, taps), up, down, 0, count, mode, cval)
    return fresh(np.moveaxis(result, -1, axis))


def resample_poly(
    x: Like,
    up: int,
    down: int,
    axis: int = 0,
    window: Any = ("kaiser", 5.0),
    padtype: str = "constant",
    cval: float | None = None,
) -> Any:
    """At up / down times the rate, through a low-pass filter without delay. `window` designs that
    filter, or is its taps."""
    x, (up, down) = np.asarray(x), _factors(up, down)
    levels: Any = {"mean": np.mean, "median": np.median, "minimum": np.min, "maximum": np.max}
    padtype = choice(padtype, "padtype", " ".join([EXTENSIONS, *levels]))
    if cval is not None and padtype != "constant":
        raise ValueError("cval is only for padtype='constant'")
    common, axis = math.gcd(up, down), axis_of(axis, x.ndim)
    up, down = up // common, down // common
    if up == down:
        return fresh(x)
    if isinstance(window, (list, np.ndarray)):
        taps = _taps(window)
    else:
        taps = firwin(20 * max(up, down) + 1, 1 / max(up, down), window=window)
        taps = taps.astype(part_dtype(x.dtype))
    lines, mode, level = _lines(x, axis, taps), padtype, None
    if padtype in levels:
        level = levels[padtype](np.moveaxis(x, axis, -1), -1, keepdims=True)
        lines, mode = lines - level, "constant"
    count, middle = -(x.shape[axis] * up // -down), (taps.size - 1) // 2
    result = _polyphase(taps * up, lines, up, down, middle, count, mode, cval)
    return fresh(np.moveaxis(result if level is None else result + level, -1, axis))


def _spectral_window(window: Any, n: int) -> Any:
    if callable(window):
        return np.asarray(window(np.fft.fftfreq(n)))
    if not isinstance(window, np.ndarray):
        return np.fft.fftshift(get_window(window, n))
    if window.shape != (n,):
        raise ValueError(f"a window of shape {window.shape} does not fit {n} samples")
    return window


def _resized_spectrum(spectrum: Array, num: int) -> Any:
    """Of both signs. The bin at half the lower rate stands for both, so it is joined or split."""
    n = spectrum.shape[-1]
    side = (min(n, num) - 1) // 2
    low, high = spectrum[..., : side + 1], spectrum[..., n - side :]
    between = num - 2 * side - 1
    if min(n, num) % 2:
        return np.concatenate([zero_padded(low, -1, 0, between), high], -1)
    edge = spectrum[..., side + 1 : side + 2]
    if num > n:
        return np.concatenate([low, zero_padded(edge / 2, -1, 0, between - 2), edge / 2, high], -1)
    edge = edge if num == n else edge + spectrum[..., n - side - 1 : n - side]
    return np.concatenate([low, edge, high], -1)


def resample(
    x: Like, num: int, t: Like = None, axis: int = 0, window: Any = None, domain: str = "time"
) -> Any:
    """A periodic signal at `num` points, by cutting or padding its spectrum. Given the old times
    `t`, it gives the new ones too."""
    x, num, is_time = (
        transformable(x),
        integer(num),
        choice(domain, "domain", "time freq") == "time",
    )
    axis = axis_of(axis, x.ndim)
    lines, n = np.moveaxis(x, axis, -1), x.shape[axis]
    if num < 1 or n < 1:
        raise ValueError(f"{n} samples cannot be resampled to {num}")
    gains = np.ones(n, part_dtype(x.dtype)) if window is None else _spectral_window(window, n)
    gains = gains * (num / n)
    if is_time and x.dtype.kind != "c":
        bins = np.arange(min(n, num) // 2 + 1)
        gains = gains[: bins.size] if window is None else (gains[bins] + gains[-bins]) / 2
        if num != n:
            gains = np.where(2 * bins == min(n, num), gains * (2 if num < n else 0.5), gains)
        result: Any = np.fft.irfft(
            np.fft.rfft(lines)[..., : bins.size] * gains.astype(x.dtype), num
        )
    else:
        spectrum = np.fft.fft(lines) if is_time else lines
        result = np.fft.ifft(_resized_spectrum(spectrum * gains, num))
    result = fresh(np.moveaxis(result, -1, axis))
    if t is None:
        return result
    t = np.asarray(t)
    return result, t[0] + (t[1] - t[0]) * (n / num) * np.arange(num)
