"""Design of FIR filters."""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, choice, flag, fresh, integer, number, real_array
from library.numpy._steps import count_of, vector, wide
from library.scipy.signal._filters import rate
from library.scipy.signal._frames import transformable
from library.scipy.signal.windows._sampling import offsets
from library.scipy.signal.windows.names import get_window

_MOST_LEAST_SQUARES = 2**14 + 1


def kaiser_beta(a: float) -> float:
    """The beta of Kaiser's window for an attenuation in decibels."""
    a = number(a)
    if a > 50:
        return 0.1102 * (a - 8.7)
    return 0.5842 * math.pow(a - 21, 0.4) + 0.07886 * (a - 21) if a > 21 else 0.0


def kaiser_atten(numtaps: int, width: float) -> float:
    """The attenuation in decibels that Kaiser's window gives. A width of 1 is half the rate."""
    return 2.285 * (number(numtaps) - 1) * math.pi * number(width) + 7.95


def kaiserord(ripple: float, width: float) -> tuple[int, float]:
    """The number of taps and the beta for a ripple in decibels and a transition's width."""
    level = abs(number(ripple))
    if level < 8:
        raise ValueError(f"Kaiser's formula needs a ripple of 8 dB or more, not {level:g}")
    return math.ceil((level - 7.95) / 2.285 / (math.pi * number(width)) + 1), kaiser_beta(level)


def _numbers(values: Like, name: str) -> list[float]:
    return list(vector(real_array(values), name, np.float64).tolist())


def _passes_zero(pass_zero: Any, edges: int) -> bool:
    if not isinstance(pass_zero, str):
        if not isinstance(pass_zero, bool):
            raise ValueError("pass_zero must be a bool or the name of a kind of filter")
        return pass_zero
    kind = choice(pass_zero, "pass_zero", "lowpass highpass bandpass bandstop")
    if kind.startswith("band") != (edges > 1):
        raise ValueError(f"a {kind} filter cannot have {edges} cutoff frequencies")
    return kind in ("lowpass", "bandstop")


def firwin(
    numtaps: int,
    cutoff: Like,
    *,
    width: float | None = None,
    window: Any = "hamming",
    pass_zero: Any = True,
    scale: bool = True,
    fs: float | None = None,
) -> Any:
    """A filter of linear phase with bands that pass and stop in turn, by the window method."""
    nyquist = rate(fs, 2.0) / 2
    edges = [each / nyquist for each in _numbers(np.atleast_1d(cutoff), "cutoff")]
    if not edges or any(a >= b for a, b in zip([0.0, *edges], [*edges, 1.0], strict=True)):
        raise ValueError("cutoff needs frequencies that increase, above 0 and below fs / 2")
    if width is not None:
        window = ("kaiser", kaiser_beta(kaiser_atten(numtaps, number(width) / nyquist)))
    taper = get_window(window, numtaps, False)
    edges = [0.0, *edges] if _passes_zero(pass_zero, len(edges)) else edges
    if len(edges) % 2:
        if taper.size % 2 == 0:
            raise ValueError("a filter that passes fs / 2 needs an odd number of taps")
        edges.append(1.0)
    k, ends = offsets(taper.size), np.array(edges)
    signed = np.array([edge if i % 2 else -edge for i, edge in enumerate(edges)])
    taps = taper * np.sum(signed * np.sinc(k[:, None] * ends), 1)
    if not flag(scale):
        return taps
    unit = 0 if edges[0] == 0 else 1 if edges[1] == 1 else (edges[0] + edges[1]) / 2
    return taps / np.sum(taps * np.cos(np.pi * unit * k))


def _parted(points: list[float], nyquist: float) -> list[float]:
    """A frequency that is given twice is moved a little to each side, which makes a step."""
    if len(points) < 2 or points[0] != 0 or points[-1] != nyquist:
        raise ValueError("freq must begin at 0 and end at fs / 2")
    nudge, parted = 2.0**-52 * nyquist, list(points)
    for i in range(1, len(points) - 2):
        if points[i] == points[i + 1]:
            parted[i], parted[i + 1] = points[i] - nudge, points[i] + nudge
    if any(parted[i] >= parted[i + 1] for i in range(len(points) - 1)):
        raise ValueError("freq must increase, except that a value within it may come twice")
    return parted


def firwin2(
    numtaps: int,
    freq: Like,
    gain: Like,
    *,
    nfreqs: int | None = None,
    window: Any = "hamming",
    antisymmetric: bool = False,
    fs: float | None = None,
) -> Any:
    """A filter of linear phase whose gain runs straight between points, by the window method."""
    count, nyquist, is_odd = count_of(numtaps, "numtaps"), rate(fs, 2.0) / 2, flag(antisymmetric)
    points, gains = _parted(_numbers(freq, "freq"), nyquist), _numbers(gain, "gain")
    mesh = 1 + 2 ** math.ceil(math.log2(count)) if nfreqs is None else integer(nfreqs)
    if len(points) != len(gains) or mesh <= count:
        raise ValueError("freq and gain must be equally long, and nfreqs above numtaps")
    if is_odd and gains[0] != 0:
        raise ValueError("an antisymmetric filter must have no gain at 0")
    if is_odd == (count % 2 == 1) and gains[-1] != 0:
        raise ValueError(f"this symmetry with {count} taps must have no gain at fs / 2")
    grid = np.linspace(0, nyquist, mesh)
    delay = np.exp(-0.5j * np.pi * (count - 1) / nyquist * grid) * (1j if is_odd else 1)
    taps = np.fft.irfft(np.interp(grid, points, gains) * delay)[:count]
    taps = taps if window is None else taps * get_window(window, count, False)
    return np.where(offsets(count) == 0, 0, taps) if is_odd else fresh(taps)


def firls(
    numtaps: int, bands: Like, desired: Like, weight: Like = None, fs: float | None = None
) -> Any:
    """The symmetric filter with the least weighted squared error in the bands."""
    count, nyquist = int(number(numtaps)), rate(fs, 2.0) / 2
    if count % 2 == 0 or not 1 <= count <= _MOST_LEAST_SQUARES:
        raise ValueError(f"numtaps must be odd and from 1 to {_MOST_LEAST_SQUARES}, not {count}")
    edges = [each / nyquist for each in _numbers(np.ravel(bands), "bands")]
    gains = real_array(desired, np.float64).reshape(-1, 2)
    weights = np.ones(len(edges) // 2) if weight is None else real_array(weight).reshape(-1)
    if not edges or len(edges) != gains.size or len(edges) != 2 * weights.size:
        raise ValueError("each band needs two edges, two desired gains and one weight")
    is_empty = [edges[i] == edges[i + 1] for i in range(0, len(edges), 2)]
    if edges != sorted(edges) or any(is_empty) or edges[0] < 0 or edges[-1] > 1:
        raise ValueError("the bands must have widths, and lie in order from 0 to fs / 2")
    if min(_numbers(np.append(gains, weights), "weight")) < 0:
        raise ValueError("desired and weight must not be negative")
    f, half = np.array(edges).reshape(-1, 2), count // 2
    k = np.arange(count)[:, None, None]

    def integral(antiderivative: Array) -> Any:
        return np.sum((antiderivative[..., 1] - antiderivative[..., 0]) * weights, 1)

    # Those of cos(pi k f) and of gain(f) cos(pi k f) make the normal equations.
    plain, slopes = f * np.sinc(k * f), np.diff(gains) / np.diff(f)
    right = integral(gains * plain - slopes / 2 * np.square(f * np.sinc(k * f / 2)))[: half + 1]
    q, i = integral(plain), np.arange(half + 1)
    side = np.linalg.lstsq(q[np.abs(i[:, None] - i)] + q[i[:, None] + i], right, 2.0**-52)[0]
    return np.concatenate([side[:0:-1], 2 * side[:1], side[1:]])


def _equiripple_gain(h: Array, length: int) -> Any:
    """The root of the response, once that is lifted above 0 and its passband centred on 1."""
    turns = np.arange(length) * (h.size // 2) % length / length
    response = (np.fft.fft(h, length) * np.exp(2j * np.pi * turns)).real
    above, below = np.max(response) - 1, -np.min(response)
    middle = (np.sqrt(1 + above + below) + np.sqrt(1 - above + below)) / 2
    return np.sqrt(response + below) / middle + 1e-10


def minimum_phase(
    h: Like, method: str = "homomorphic", n_fft: int | None = None, *, half: bool = True
) -> Any:
    """The filter of minimum phase with the root of this one's gain, or without `half` the same."""
    h, method, half = transformable(h), choice(method, "method", "homomorphic hilbert"), flag(half)
    if h.dtype.kind == "c" or h.ndim != 1 or h.size <= 2:
        raise ValueError("h must be a real vector of more than 2 taps")
    if method == "hilbert" and not half:
        raise ValueError("half=False is only for method='homomorphic'")
    length = 2 ** math.ceil(math.log2(200 * (h.size - 1))) if n_fft is None else int(number(n_fft))
    if length < h.size:
        raise ValueError(f"n_fft must be at least the number of taps, {h.size}")
    dtype, h = np.float64 if method == "hilbert" else h.dtype, wide(h)
    if method == "hilbert":
        logs = np.log(_equiripple_gain(h, length))
    else:
        gain = np.abs(np.fft.fft(h, length))
        logs = np.log(gain + 1e-7 * np.min(np.where(gain > 0, gain, np.inf))) / (1 + half)
    # A cepstrum without negative times has minimum phase.
    time = np.arange(length)
    fold = 1 + np.sign(length - 2 * time) * np.sign(time)
    if method == "hilbert":
        fold = np.where(time == length // 2, 1, fold)
    taps = np.fft.ifft(np.exp(np.fft.fft(np.fft.ifft(logs).real * fold))).real
    return fresh(taps[: (h.size + 1) // 2 if half else h.size].astype(dtype))
