"""CuPy's functions for radio and radar."""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, flag, fresh, integer, integers, number, real_array
from library.numpy._steps import count_of, inexact, vector, wide, zero_padded
from library.scipy.ndimage._windows import windows_of
from library.scipy.signal.windows.names import get_window


def _volterra(in1: Like, in2: Like, mode: str, method: str, order: int) -> Any:
    x, kernel = vector(in1, "in1"), np.asarray(in2)
    if mode != "valid" or method != "direct":
        raise NotImplementedError("only mode='valid' and method='direct' are supported")
    if kernel.ndim != order or kernel.size == 0 or max(kernel.shape) > x.size:
        raise ValueError(f"in2 needs {order} axes of 1 to {x.size} elements, not {kernel.shape}")
    count, terms = x.size - max(kernel.shape) + 1, kernel
    for axis, width in enumerate(kernel.shape):
        recent = windows_of(x, [width], [0])[:count, ::-1]
        terms = terms * np.expand_dims(recent, [1 + each for each in range(order) if each != axis])
    return np.sum(terms, tuple(range(1, order + 1)), terms.dtype)


def convolve1d2o(in1: Like, in2: Like, mode: str = "valid", method: str = "direct") -> Any:
    """A Volterra filter of order 2: in2 weighs the products of two samples of each window."""
    return _volterra(in1, in2, mode, method, 2)


def convolve1d3o(in1: Like, in2: Like, mode: str = "valid", method: str = "direct") -> Any:
    """The same for three samples."""
    return _volterra(in1, in2, mode, method, 3)


def freq_shift(x: Like, freq: float, fs: float) -> Any:
    """The signal with each of its frequencies lowered by freq, as complex128."""
    x = np.asarray(x)
    turns = np.arange(x.size).reshape(x.shape) * (number(freq) / number(fs))
    return x * np.exp(-2j * np.pi * (turns - np.rint(turns)))


def channelize_poly(x: Like, h: Like, n_chans: int) -> Any:
    """A row for each of n_chans evenly spaced bands, filtered by h and decimated by n_chans."""
    x, h, count = inexact(vector(x, "x")), vector(h, "h"), integer(n_chans)
    if not 1 <= count <= min(h.size, x.size):
        raise ValueError(f"n_chans must be from 1 to the lengths of x and h, not {count}")
    blocks, taps = [a[: a.size - a.size % count].reshape(-1, count) for a in (x, h)]
    recent = windows_of(zero_padded(blocks[:, ::-1], 0, len(taps) - 1, 0), [len(taps)], [0])
    return np.fft.ifft(np.sum(recent * taps[::-1].T, -1).T, axis=0, norm="forward")


def _pulses(x: Like) -> Array:
    pulses = inexact(x)
    if pulses.ndim != 2:
        raise ValueError(f"x needs a row for each pulse, not shape {pulses.shape}")
    return pulses


def _tapered(lines: Array, window: Any) -> Any:
    count = lines.shape[-1]
    if window is None:
        return lines
    if isinstance(window, (str, tuple, int, float)):
        window = get_window(window, count, False)
    weights = window(np.fft.fftfreq(count)) if callable(window) else np.asarray(window)
    if weights.shape != (count,):
        raise ValueError(f"the window must have {count} elements, not shape {weights.shape}")
    return lines * weights.astype(np.result_type(lines, 1j if weights.dtype.kind == "c" else 1))


def pulse_compression(
    x: Like, template: Like, normalize: bool = False, window: Any = None, nfft: int | None = None
) -> Any:
    """The circular correlation of each row with a template, which a window may taper."""
    x, template = _pulses(x), _tapered(inexact(vector(template, "template")), window)
    if flag(normalize):
        template = template / np.linalg.norm(template)
    length = x.shape[1] if nfft is None else nfft
    y = np.fft.ifft(np.fft.fft(x, length) * np.fft.fft(template, length).conj())
    return y if np.result_type(x, template).kind == "c" else fresh(y.real)


def pulse_doppler(x: Like, window: Any = None, nfft: int | None = None) -> Any:
    """The Fourier transform across the pulses, which are rows, after a window."""
    return np.fft.fft(_tapered(_pulses(x).T, window).T, nfft, 0)


def cfar_alpha(pfa: Like, N: Like) -> Any:
    """The threshold, over the mean of N cells of noise, that gives false alarms the chance pfa."""
    return N * (pfa ** (-1.0 / N) - 1)


def ca_cfar(array: Like, guard_cells: Any, reference_cells: Any, pfa: float = 0.001) -> Any:
    """A threshold for each cell, from the mean of those around its guard cells, and whether it is
    above that. Near the edges the threshold is 0."""
    x, guards = real_array(array), integers(guard_cells)
    if not x.ndim == len(guards) == len(integers(reference_cells)) > 0:
        raise ValueError("guard_cells and reference_cells need a number for each axis")
    inner = [2 * count_of(each, "guard_cells") + 1 for each in guards]
    rims = [count_of(each, "reference_cells") for each in integers(reference_cells)]
    outer = [width + 2 * rim for width, rim in zip(inner, rims, strict=True)]
    count = math.prod(outer) - math.prod(inner)
    if count == 0 or any([width > extent for width, extent in zip(outer, x.shape, strict=True)]):
        raise ValueError(
            f"a window of shape {outer} must have reference cells and fit in {x.shape}"
        )
    is_guarded = np.pad(np.ones(inner, bool), [(rim, rim) for rim in rims])
    cells = np.where(is_guarded, 0, wide(windows_of(x, outer, range(x.ndim))))
    means = np.sum(cells, tuple(range(x.ndim, 2 * x.ndim))) / count
    limits = np.pad(means * cfar_alpha(number(pfa), count), [(n // 2, n // 2) for n in outer])
    return limits.astype(np.float32), x > limits
