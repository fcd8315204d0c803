"""Design of recursive filters."""

import math
from typing import Any

import numpy as np

from library.core import choice, flag, integer, number
from library.numpy._steps import count_of
from library.scipy.signal._filters import own_namespace, rate


def _resonator(w0: float, Q: float, fs: float) -> tuple[float, float]:
    """The gain of a notch's numerator, and the middle coefficient of its denominator."""
    angle = 2 * number(w0) / rate(fs)
    if angle < 0 or angle > 1:
        raise ValueError("w0 must lie between 0 and fs / 2")
    gain = 1 / (1 + math.tan(math.pi * angle / number(Q) / 2))
    return gain, -2 * gain * math.cos(math.pi * angle)


def iirnotch(w0: float, Q: float, fs: float = 2.0, *, xp: Any = None, device: Any = None) -> Any:
    """The second-order filter that removes a band around w0, of the width w0 / Q."""
    own_namespace(xp, device)
    gain, middle = _resonator(w0, Q, fs)
    return np.array([gain, middle, gain]), np.array([1, middle, 2 * gain - 1])


def iirpeak(w0: float, Q: float, fs: float = 2.0, *, xp: Any = None, device: Any = None) -> Any:
    """The second-order filter that keeps only that band."""
    own_namespace(xp, device)
    gain, middle = _resonator(w0, Q, fs)
    return np.array([1 - gain, 0, gain - 1]), np.array([1, middle, 2 * gain - 1])


def iircomb(
    w0: float,
    Q: float,
    ftype: str = "notch",
    fs: float = 2.0,
    *,
    pass_zero: bool = False,
    xp: Any = None,
    device: Any = None,
) -> Any:
    """A filter with notches or peaks that are w0 apart."""
    own_namespace(xp, device)
    w0, fs, is_notch = number(w0), rate(fs), choice(ftype.lower(), "ftype", "notch peak") == "notch"
    if not 0 < w0 < fs / 2:
        raise ValueError(f"w0 must lie between 0 and {fs / 2}, not be {w0}")
    order = round(fs / w0)
    if abs(w0 - fs / order) > 1e-14 * fs:
        raise ValueError("w0 must divide fs")
    width = math.tan(math.pi / 2 / number(Q))
    gain, sign = (1 if is_notch else width) / (1 + width), 1 if flag(pass_zero) else -1
    b, a = np.zeros(order + 1), np.zeros(order + 1)
    b[0], b[-1] = gain, sign * gain
    a[0], a[-1] = 1, (sign if is_notch else -sign) * (1 - width) / (1 + width)
    return b, a


def gammatone(
    freq: float,
    ftype: str,
    order: int | None = None,
    numtaps: int | None = None,
    fs: float | None = None,
    *,
    xp: Any = None,
    device: Any = None,
) -> Any:
    """The ear's filter at a frequency, as a 'fir' filter or an 'iir' one of order 8."""
    own_namespace(xp, device)
    freq, fs = number(freq), rate(fs, 2.0)
    if not 0 < freq < fs / 2:
        raise ValueError(f"freq must lie between 0 and {fs / 2}, not be {freq}")
    order = 4 if order is None else integer(order)
    count = max(int(fs * 0.015), 15) if numtaps is None else count_of(numtaps, "numtaps")
    # Both for each sample. The width is Glasberg and Moore's equivalent rectangular one.
    turn, decay = 2 * math.pi * freq / fs, 2 * math.pi * 1.019 * (freq / 9.26449 + 24.7) / fs
    if choice(ftype.lower(), "ftype", "fir iir") == "fir":
        if not 0 < order <= 24:
            raise ValueError(f"order must be from 1 to 24, not {order}")
        t = np.arange(float(count))
        envelope = (decay * t) ** (order - 1) * np.exp(-decay * t)
        return envelope * np.cos(turn * t) * (2 * decay / math.factorial(order - 1)), np.ones(1)
    # The real part of a complex filter with one pole four times.
    radius, phase = math.exp(-decay), complex(math.cos(turn), math.sin(turn))
    half = np.poly(np.full(4, radius * phase))
    at_centre = abs((1 - radius) ** -4 + (1 - radius / phase**2) ** -4) / 2
    return half.real / at_centre, np.convolve(half, half.conj()).real.copy()
