"""Transforms of signals."""

from typing import Any

import numpy as np

from library.core import Array, Like, axis_of, fast_length, flag, fresh, integer, number, real_array
from library.numpy._steps import wide


def _count(m: Any) -> int:
    if isinstance(m, float) or integer(m) < 1:
        raise ValueError("the numbers of samples and of points must be positive integers")
    return integer(m)


def _logarithm(z: Like) -> Any:
    return np.log(np.asarray(z, np.complex128).reshape(()))


def _length(x: Like, axis: int) -> int:
    return int(np.shape(x)[axis_of(axis, np.ndim(x))])


class CZT:
    """`czt` as a function of signals of n samples, which keeps what they all need.

    It sums x[n] a**-n w**(n k) over n. As 2 n k is n**2 + k**2 - (k - n)**2, that is a convolution
    with a chirp, w**(k**2 / 2).
    """

    def __init__(self, n: int, m: int | None = None, w: Like = None, a: Like = 1 + 0j) -> None:
        squares = self._count_points(n, m)
        self.w, self.a = np.exp(-2j * np.pi / self.m) if w is None else w, 1.0 * a
        if w is None:
            chirp = np.exp(-1j * np.pi / self.m * (squares % (2 * self.m)))
        else:
            chirp = np.exp(_logarithm(w) / 2 * squares)
        self._prepare(_logarithm(a), chirp)

    def _count_points(self, n: int, m: int | None) -> Array:
        """Gives the squares that the chirp needs."""
        self.n, self.m = _count(n), _count(n if m is None else m)
        return np.arange(max(self.n, self.m)) ** 2

    def _prepare(self, log_a: Any, chirp: Array) -> None:
        n, m = self.n, self.m
        self._before, self._after = np.exp(-log_a * np.arange(n)) * chirp[:n], chirp[:m]
        both_ways = np.concatenate([chirp[n - 1 : 0 : -1], chirp[:m]])
        self._kernel = np.fft.fft(1 / both_ways, fast_length(n + m - 1))

    def __call__(self, x: Like, *, axis: int = -1) -> Any:
        """The transform along an axis."""
        if _length(x, axis) != self.n:
            raise ValueError(f"it is made for {self.n} samples, not {_length(x, axis)}")
        lines = wide(np.moveaxis(np.asarray(x), axis, -1)) * self._before
        sums = np.fft.ifft(np.fft.fft(lines, self._kernel.size) * self._kernel)
        return fresh(np.moveaxis(sums[..., self.n - 1 :][..., : self.m] * self._after, -1, axis))

    def points(self) -> Any:
        """Where it takes the z-transform."""
        return czt_points(self.m, self.w, self.a)


class ZoomFFT(CZT):
    """`zoom_fft` as such a function."""

    def __init__(
        self, n: int, fn: Like, m: int | None = None, *, fs: float = 2, endpoint: bool = False
    ) -> None:
        squares, ends = self._count_points(n, m), real_array(fn, np.float64).reshape(-1)
        if ends.size not in (1, 2):
            raise ValueError("fn must be one frequency or two")
        self.f1, self.f2, self.fs = ends[0] if ends.size == 2 else 0.0, ends[-1], fs
        low, high = self.f1 / number(fs), self.f2 / number(fs)
        steps = max(self.m - flag(endpoint), 1)
        self.w, self.a = np.exp(-2j * np.pi / steps * (high - low)), np.exp(2j * np.pi * low)
        chirp = np.exp(-1j * np.pi / steps * ((high - low) * squares % (2 * steps)))
        self._prepare(2j * np.pi * low, chirp)


def czt(x: Like, m: int | None = None, w: Like = None, a: Like = 1 + 0j, *, axis: int = -1) -> Any:
    """The z-transform at m points of a spiral, a * w**-k. By default they go round the circle."""
    return CZT(_length(x, axis), m, w, a)(x, axis=axis)


def czt_points(m: int, w: Like = None, a: Like = 1 + 0j) -> Any:
    """The points at which `czt` takes the z-transform."""
    k, first = np.arange(_count(m)), np.asarray(a).reshape(())
    if w is None:
        return first * np.exp(2j * np.pi / k.size * k)
    return first * wide(np.asarray(w).reshape(())) ** -k


def zoom_fft(
    x: Like,
    fn: Like,
    m: int | None = None,
    *,
    fs: float = 2,
    endpoint: bool = False,
    axis: int = -1,
) -> Any:
    """The Fourier transform at m frequencies of a range, which is a pair or begins at 0."""
    return ZoomFFT(_length(x, axis), fn, m, fs=fs, endpoint=endpoint)(x, axis=axis)
