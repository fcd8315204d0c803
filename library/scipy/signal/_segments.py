"""A signal cut into segments that overlap, and their spectra."""

from typing import Any

import numpy as np

from library.core import Array, Like, choice, flag, number, real_array
from library.numpy._steps import part_dtype, vector
from library.scipy.signal._frames import frames
from library.scipy.signal.smoothing import detrend
from library.scipy.signal.windows.names import get_window


def spectral_dtype(*signals: Array) -> Any:
    """The complex dtype that holds them."""
    dtype = np.dtype(np.complex64)
    for each in signals:
        dtype = np.result_type(dtype, each)
    return dtype


def taper_of(window: Any, nperseg: Any, most: int = 2**62) -> Array:
    """One that has a name is shortened to fit the signal."""
    length = None if nperseg is None else int(number(nperseg))
    if length is not None and length < 1:
        raise ValueError(f"nperseg must be positive, not {length}")
    if isinstance(window, (str, tuple)):
        return np.asarray(get_window(window, min(length or 256, most)))
    taper = vector(real_array(window), "window", np.float64)
    if taper.size > most or length not in (None, taper.size):
        raise ValueError(
            f"a window of {taper.size} elements must be as long as nperseg, and fit in the signal"
        )
    return taper


def hop_of(width: int, noverlap: Any) -> int:
    overlap = width // 2 if noverlap is None else int(number(noverlap))
    if overlap >= width:
        raise ValueError(f"noverlap must be below nperseg, which is {width}")
    return width - overlap


def points_of(width: int, nfft: Any) -> int:
    points = width if nfft is None else int(number(nfft))
    if points < width:
        raise ValueError(f"nfft must be at least nperseg, which is {width}")
    return points


def gain_of(taper: Array, fs: float, is_density: bool) -> Any:
    """What a spectrum's amplitudes are divided by."""
    return np.sqrt(fs * np.sum(taper * taper)) if is_density else np.abs(np.sum(taper))


class Segments:
    """Of signals that lie along their last axis."""

    def __init__(
        self,
        signals: list[Array],
        fs: float,
        taper: Array,
        noverlap: Any,
        nfft: Any,
        trend: Any,
        onesided: bool,
        scaling: str,
    ) -> None:
        self.fs, self.width, self.trend = number(fs), taper.size, trend
        self.hop, self.points = hop_of(taper.size, noverlap), points_of(taper.size, nfft)
        self.dtype = spectral_dtype(*signals)
        self.is_onesided = flag(onesided) and all(each.dtype.kind != "c" for each in signals)
        is_density = choice(scaling, "scaling", "density spectrum") == "density"
        self.taper = (taper / gain_of(taper, self.fs, is_density)).astype(part_dtype(self.dtype))

    def frequencies(self) -> Any:
        return (np.fft.rfftfreq if self.is_onesided else np.fft.fftfreq)(self.points, 1 / self.fs)

    def of(self, x: Array) -> Array:
        """A view with an axis of segments, and then one of their samples."""
        return frames(x, x.ndim - 1, self.width, self.hop)

    def spectra(self, segments: Like) -> Any:
        segments = segments.astype(self.dtype if segments.dtype.kind == "c" else self.taper.dtype)
        if callable(self.trend):
            segments = self.trend(segments)
        elif self.trend:
            segments = detrend(segments, type=self.trend)
        transform = np.fft.rfft if self.is_onesided else np.fft.fft
        return transform(segments * self.taper, self.points).astype(self.dtype)

    def folded(self, powers: Array) -> Any:
        """On one side, each frequency has the power of its negative too."""
        if not self.is_onesided:
            return powers
        bins = np.arange(powers.shape[-1])
        return np.where((bins == 0) | (2 * bins == self.points), powers, 2 * powers)
