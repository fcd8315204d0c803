"""Frequency responses."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from library.core import Array, DType, Like, choice, count_along, flag, fresh, row
from library.numpy._steps import count_of, inexact, part_dtype, wide, zero_padded
from library.scipy.signal._filters import filled_line, gain, line, rate, sections_of

# Up to this many coefficients, Horner's scheme is a single kernel.
_FEW = 32


def _is_count(value: Like) -> bool:
    return bool(np.ndim(value) == 0 and np.asarray(value).dtype.kind in "iu")


def _grid(worN: Like, whole: bool, fs: float, has_end: bool = False) -> tuple[Array, Array, int]:
    """The frequencies, in the units of fs and as angles. If they are even steps from 0, also how
    many of those make a turn."""
    worN, whole, fs = 512 if worN is None else worN, flag(whole), rate(fs)
    if not _is_count(worN):
        w = wide(np.atleast_1d(worN))
        return w, w * (2 * math.pi / fs), 0
    count = count_of(worN, "the number of frequencies")
    steps = max(count if whole else 2 * (count - has_end), 1)
    turns = np.arange(count) / steps
    return turns * fs, turns * (2 * math.pi), steps


def _transform(taps: Array, angles: Array, steps: int) -> Any:
    """The sum of taps[k] * exp(-1j * k * angles). Their further axes broadcast with the angles."""
    taps, count = wide(taps), len(taps)
    if count <= _FEW:
        return np.polyval(taps[::-1], np.exp(-1j * angles))
    if steps and (taps.ndim == 1 or taps.shape[-1] == 1):
        lines = np.moveaxis(taps if taps.ndim == 1 else taps[..., 0], 0, -1)
        turns = zero_padded(lines, -1, 0, -count % steps).reshape((*lines.shape[:-1], -1, steps))
        return np.fft.fft(np.sum(turns, -2))[..., : angles.size]
    delays = np.exp(-1j * (angles[..., None] * count_along(1, 0, count)))
    return np.sum(np.moveaxis(taps, 0, -1) * delays, -1)


def _precision(*given: Like) -> DType:
    """float32 only if all that are arrays have it."""
    arrays = [inexact(each) for each in given if not isinstance(each, (int, float, complex))]
    return part_dtype(np.result_type(np.float32, *arrays) if arrays else np.dtype(np.float64))


def _results(w: Array, h: Array, dtype: DType, plot: Any = None) -> Any:
    h = fresh(h.astype(np.result_type(dtype, 1j)))
    w = fresh(w.astype(h.dtype if w.dtype.kind == "c" else dtype))
    if plot is not None:
        plot(w, h)
    return w, h


def freqz(
    b: Like,
    a: Like = 1,
    worN: Like = 512,
    whole: bool = False,
    plot: Callable[[Array, Array], Any] | None = None,
    fs: float = 6.283185307179586,
    include_nyquist: bool = False,
) -> Any:
    """The frequencies, and the response of the digital filter b / a at them."""
    w, angles, steps = _grid(worN, whole, fs, flag(include_nyquist))
    above, below = [_transform(np.atleast_1d(each), angles, steps) for each in (b, a)]
    return _results(w, above / below, _precision(b, a), plot)


@row(also="signal.sosfreqz")
def freqz_sos(
    sos: Like, worN: Like = 512, whole: bool = False, fs: float = 6.283185307179586
) -> Any:
    """As freqz, for a cascade of second-order sections."""
    sos, (w, angles, _) = sections_of(sos), _grid(worN, whole, fs)
    above, below = [_transform(each, angles[..., None], 0) for each in (sos.T[:3], sos.T[3:])]
    return _results(w, np.prod(above / below, -1), _precision(sos))


def _from_roots(z: Like, p: Like, k: Any, points: Array) -> Any:
    above, below = [np.prod(points[..., None] - line(each, "the roots"), -1) for each in (z, p)]
    return gain(k) * above / below


def freqz_zpk(
    z: Like, p: Like, k: Any, worN: Like = 512, whole: bool = False, fs: float = 6.283185307179586
) -> Any:
    """As freqz, for zeros, poles and a gain."""
    w, angles, _ = _grid(worN, whole, fs)
    return _results(w, _from_roots(z, p, k, np.exp(1j * angles)), _precision(z, p))


def group_delay(
    system: Any, w: Like = 512, whole: bool = False, fs: float = 6.283185307179586
) -> Any:
    """The frequencies, and by how many samples the filter (b, a) delays them; 0 where undefined."""
    (b, a), (w, angles, steps) = system, _grid(w, whole, fs)

    def delay(taps: Array) -> Any:
        ramped = wide(taps) * count_along(1, 0, taps.size)
        return np.real(_transform(ramped, angles, steps) / _transform(taps, angles, steps))

    delays = delay(filled_line(b, "b")) - delay(filled_line(a, "a"))
    return fresh(w), np.where(np.isfinite(delays), delays, 0)


def findfreqs(num: Like, den: Like, N: int, kind: str = "ba") -> Any:
    """N frequencies over the decades in which an analog filter's response changes."""
    z, p = line(num, "num"), line(den, "den")
    if choice(kind, "kind", "ba zp") == "ba":
        z, p = np.roots(z), np.roots(p)
    p = p if p.size else np.array([-1000.0])
    roots = wide(np.concatenate([p, z]))
    counts = (roots.imag >= 0) & ((count_along(1, 0, roots.size) < p.size) | (np.abs(roots) < 1e5))
    damping = np.abs(roots.real + (np.abs(roots) < 1e-10))
    lowest = np.min(np.where(counts, damping + 2 * roots.imag, np.inf)) / 10
    highest = np.max(np.where(counts, 3 * damping + 1.5 * roots.imag, 0))
    return np.logspace(np.round(np.log10(lowest) - 0.5), np.round(np.log10(highest) + 0.5), N)


def _analog_grid(num: Like, den: Like, worN: Like, kind: str) -> Any:
    worN = 200 if worN is None else worN
    return findfreqs(num, den, worN, kind) if _is_count(worN) else np.atleast_1d(worN).copy()


def freqs(
    b: Like, a: Like, worN: Like = 200, plot: Callable[[Array, Array], Any] | None = None
) -> Any:
    """The angular frequencies, and the response of the analog filter b / a at them."""
    w = _analog_grid(b, a, worN, "ba")
    h = np.polyval(np.atleast_1d(b), 1j * w) / np.polyval(np.atleast_1d(a), 1j * w)
    if plot is not None:
        plot(w, h)
    return w, h


def freqs_zpk(z: Like, p: Like, k: Any, worN: Like = 200) -> Any:
    """As freqs, for zeros, poles and a gain."""
    w = _analog_grid(z, p, worN, "zp")
    return w, _from_roots(z, p, k, 1j * w)
