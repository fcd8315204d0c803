"""Wavelets."""

import math
from typing import Any

import numpy as np

from library.core import Like, flag, number, real_array
from library.numpy._steps import vector
from library.scipy.signal.convolution import convolve
from library.scipy.signal.windows._sampling import offsets


def _scaled(points: float, scale: float) -> Any:
    """Distances from the middle, in units of the scale. A fraction of a point counts as one."""
    count = math.ceil(number(points))
    return (offsets(max(count, 0)) + (count - number(points)) / 2) / number(scale)


def qmf(hk: Like) -> Any:
    """The high-pass mirror of a low-pass filter: reversed, and with every second tap negated."""
    taps = vector(hk, "hk")
    return taps[::-1] * (1 - 2 * (np.arange(taps.size) % 2))


def morlet(M: int, w: float = 5.0, s: float = 1.0, complete: bool = True) -> Any:
    """Morlet's wavelet from -2 pi s to 2 pi s. The complete one has the term for a mean of 0."""
    x, w = np.linspace(-2 * np.pi * number(s), 2 * np.pi * number(s), M), number(w)
    wave = np.exp(1j * w * x) - math.exp(-w * w / 2) * flag(complete)
    return wave * np.exp(-x * x / 2) * np.pi**-0.25


def morlet2(M: int, s: float, w: float = 5) -> Any:
    """Morlet's wavelet of unit energy at a scale of s samples, for `cwt`."""
    x = _scaled(M, s)
    return np.exp(1j * number(w) * x - x * x / 2) * (np.pi**-0.25 / np.sqrt(number(s)))


def ricker(points: int, a: float) -> Any:
    """The second derivative of a bell curve, negated, at a scale of a samples."""
    x = _scaled(points, a)
    return (1 - x * x) * np.exp(-x * x / 2) * (2 * np.pi**-0.25 / np.sqrt(3 * number(a)))


def cwt(data: Like, wavelet: Any, widths: Like, dtype: Any = None, **kwargs: Any) -> Any:
    """A row for each width: the data correlated with wavelet(length, width, **kwargs), which is ten
    widths long or as long as the data."""
    data, rows = vector(data, "data"), []
    for width in vector(real_array(widths), "widths").tolist():
        taps = np.asarray(wavelet(min(10 * width, data.size), width, **kwargs))
        rows.append(convolve(data, taps[::-1].conj(), "same"))
    result = np.stack(rows)
    return result.astype(np.result_type(result, np.float64) if dtype is None else dtype)
