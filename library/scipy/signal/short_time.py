"""Spectra."""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, axis_of, choice, count_along, flag, fresh, number, pick
from library.numpy._steps import part_dtype, squared_size, zero_padded
from library.scipy.signal._frames import stretch, transformable
from library.scipy.signal._segments import Segments, gain_of, hop_of, points_of, taper_of

_BOUNDARIES = {"even": "reflect", "odd": "antireflect", "constant": "edge", "zeros": "constant"}


def _laid_out(plan: Segments, values: Array, axis: int, start: float) -> Any:
    """The frequencies take the signal's axis, and the times come last. Nothing is transposed in
    memory."""
    times = (np.arange(values.shape[-2]) * plan.hop + start) / plan.fs
    values = np.moveaxis(values, -1, axis)
    return plan.frequencies(), times, fresh(values, values)


def spectrogram(
    x: Like,
    fs: float = 1.0,
    window: Any = ("tukey_periodic", 0.25),
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Any = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
    mode: str = "psd",
) -> Any:
    """The frequencies, the times of segments that overlap, and the spectrum of each."""
    x, mode = np.asarray(x), choice(mode, "mode", "psd complex magnitude angle phase")
    axis = axis_of(axis, x.ndim)
    taper = taper_of(window, nperseg, x.shape[axis])
    if x.size == 0:
        return fresh((np.zeros(x.shape),) * 3)
    noverlap = taper.size // 8 if noverlap is None else noverlap
    plan = Segments([x], fs, taper, noverlap, nfft, detrend, return_onesided, scaling)
    values = plan.spectra(plan.of(np.moveaxis(x, axis, -1)))
    if mode == "psd":
        values = plan.folded(squared_size(values))
    elif mode != "complex":
        values = np.abs(values) if mode == "magnitude" else np.angle(values)
    return _laid_out(plan, np.unwrap(values) if mode == "phase" else values, axis, taper.size / 2)


def _is_density(scaling: str) -> bool:
    return choice(scaling, "scaling", "spectrum psd") == "psd"


def stft(
    x: Like,
    fs: float = 1.0,
    window: Any = "hann_periodic",
    nperseg: int | None = 256,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Any = False,
    return_onesided: bool = True,
    boundary: str | None = "zeros",
    padded: bool = True,
    axis: int = -1,
    scaling: str = "spectrum",
) -> Any:
    """The short-time Fourier transform: the frequencies, the times, and the amplitudes at both."""
    x, scaling = np.asarray(x), "density" if _is_density(scaling) else scaling
    if x.size == 0:
        return fresh((np.zeros(x.shape),) * 3)
    axis = axis_of(axis, x.ndim)
    lines, taper = np.moveaxis(x, axis, -1), taper_of(window, nperseg, x.shape[axis])
    plan = Segments([x], fs, taper, noverlap, nfft, detrend, return_onesided, scaling)
    edge = 0 if boundary is None else taper.size // 2
    mode = (
        "constant"
        if boundary is None
        else _BOUNDARIES[choice(boundary, "boundary", " ".join(_BOUNDARIES))]
    )
    length = x.shape[axis] + 2 * edge
    more = (taper.size - length) % plan.hop % taper.size if flag(padded) else 0
    if mode == "constant":
        lines = zero_padded(lines, -1, edge, edge + more)
    else:
        lines = stretch(transformable(lines), x.ndim - 1, -edge, length - edge, mode)
        lines = zero_padded(lines, -1, 0, more)
    return _laid_out(plan, plan.spectra(plan.of(lines)), axis, taper.size / 2 * (boundary is None))


def _overlap_added(segments: Array, count: int, hop: int) -> Any:
    """`count` segments that begin `hop` apart, added up. One segment stands for all."""
    *outer, given, width = segments.shape
    layers = -(width // -hop)
    which = count_along(3, 0, count + layers - 1) - count_along(3, 2, layers)
    within = count_along(3, 1, hop) + count_along(3, 2, layers) * hop
    lines = np.arange(math.prod(outer)).reshape((*outer, 1, 1, 1)) * given
    terms = pick(segments, (lines + which * (given > 1)) * width + within)
    sums = np.sum(np.where((which >= 0) & (which < count) & (within < width), terms, 0), -1)
    return sums.reshape((*outer, (count + layers - 1) * hop))[..., : (count - 1) * hop + width]


def istft(
    Zxx: Like,
    fs: float = 1.0,
    window: Any = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    input_onesided: bool = True,
    boundary: bool = True,
    time_axis: int = -1,
    freq_axis: int = -2,
    scaling: str = "spectrum",
) -> Any:
    """The times, and the signal whose short-time Fourier transform is nearest to this one."""
    z, is_onesided = transformable(Zxx), flag(input_onesided)
    if z.ndim < 2 or axis_of(time_axis, z.ndim) == axis_of(freq_axis, z.ndim):
        raise ValueError("Zxx needs an axis of times and another of frequencies")
    time_axis, freq_axis = axis_of(time_axis, z.ndim), axis_of(freq_axis, z.ndim)
    z = np.moveaxis(z, (time_axis, freq_axis), (-2, -1))
    count, natural = z.shape[-2], 2 * (z.shape[-1] - 1) if is_onesided else z.shape[-1]
    taper = taper_of(window, natural if nperseg is None else nperseg)
    if nfft is None:
        nfft = natural + (is_onesided and taper.size == natural + 1)
    hop, points = hop_of(taper.size, noverlap), points_of(taper.size, nfft)
    segments = (np.fft.irfft if is_onesided else np.fft.ifft)(z, points)[..., : taper.size]
    real = part_dtype(segments.dtype)
    weights = (taper * gain_of(taper, number(fs), _is_density(scaling))).astype(real)
    sums = _overlap_added(segments * weights, count, hop)
    norms = _overlap_added((taper * taper).astype(real)[None], count, hop)
    edge = taper.size // 2 if flag(boundary) else 0
    x = (sums / np.where(norms > 1e-10, norms, 1))[..., edge : norms.size - edge]
    times = np.arange(x.shape[-1]) / number(fs)
    return times, fresh(np.moveaxis(x, -1, time_axis - (freq_axis < time_axis)))


def _layered(window: Any, nperseg: int, noverlap: int, power: int) -> Any:
    """What a power of the windows adds up to at each sample of a hop."""
    taper = taper_of(window, nperseg)
    hop = hop_of(taper.size, noverlap)
    return np.sum(zero_padded(taper**power, 0, 0, -taper.size % hop).reshape(-1, hop), 0)


def check_COLA(window: Any, nperseg: int, noverlap: int, tol: float = 1e-10) -> Any:
    """Whether the overlapping windows add up to a constant."""
    sums = _layered(window, nperseg, noverlap, 1)
    return np.max(np.abs(sums - np.median(sums))) < number(tol)


def check_NOLA(window: Any, nperseg: int, noverlap: int, tol: float = 1e-10) -> Any:
    """Whether their squares add up to more than 0 everywhere, which `istft` needs."""
    if number(noverlap) < 0:
        raise ValueError("noverlap must not be negative")
    return np.min(_layered(window, nperseg, noverlap, 2)) > number(tol)
