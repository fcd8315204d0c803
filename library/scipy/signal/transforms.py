"""Transforms of signals."""

from collections.abc import Callable
from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    axes_of,
    axis_of,
    fast_length,
    flag,
    fresh,
    integer,
    integers,
    number,
    real_array,
)
from library.numpy._steps import along, wide
from library.scipy.signal._frames import transformable


def _analytic(x: Array, lengths: list[int], axes: tuple[int, ...]) -> Any:
    if x.dtype.kind == "c" or min(lengths) < 1:
        raise ValueError("x must be real, and N positive")
    spectrum = np.fft.rfftn(x, lengths, axes)
    for axis, n in zip(axes, lengths, strict=True):
        bins = np.arange(spectrum.shape[axis])
        # Along two axes SciPy drops the bin at half the rate, and along one it keeps it.
        gains = np.where(2 * bins == n, len(axes) == 1, (1 + np.sign(bins)) * (2 * bins < n))
        spectrum = spectrum * along(gains.astype(x.dtype), x.ndim, axis)
    return np.fft.ifftn(spectrum, lengths, axes)


def hilbert(x: Like, N: int | None = None, axis: int = -1) -> Any:
    """The analytic signal: x, with its Hilbert transform as the imaginary part."""
    x = transformable(x)
    axis = axis_of(axis, x.ndim)
    return _analytic(x, [x.shape[axis] if N is None else integer(N)], (axis,))


def hilbert2(x: Like, N: Any = None, axes: Any = (-2, -1)) -> Any:
    """The same along two axes, which keeps one quadrant of the spectrum."""
    x = np.atleast_2d(transformable(x))
    axes = axes_of(axes, x.ndim)
    lengths = [x.shape[axis] for axis in axes] if N is None else list(integers(N))
    lengths = lengths * 2 if N is not None and np.ndim(N) == 0 else lengths
    if len(axes) != 2 or len(lengths) != 2:
        raise ValueError("two axes are needed, and N must be one length or two")
    return _analytic(x, lengths, axes)


def _count(m: Any) -> int:
    if isinstance(m, float) or integer(m) < 1:
        raise ValueError("the numbers of samples and of points must be positive integers")
    return integer(m)


def _logarithm(z: Like) -> Any:
    return np.log(np.asarray(z, np.complex128).reshape(()))


def _bluestein(x: Like, m: Any, axis: int, start: Any, chirp: Callable[[Array, int], Any]) -> Any:
    """The sums over n of x[n] exp(-n start) w**(n k), where the chirp gives w**(k**2 / 2).

    As 2 n k is n**2 + k**2 - (k - n)**2, they are a convolution.
    """
    x = np.asarray(x)
    axis = axis_of(axis, x.ndim)
    n = _count(x.shape[axis])
    m = n if m is None else _count(m)
    length, k = fast_length(n + m - 1), np.arange(max(n, m))
    factors = chirp(k * k, m)
    kernel = np.fft.fft(1 / np.concatenate([factors[n - 1 : 0 : -1], factors[:m]]), length)
    lines = wide(np.moveaxis(x, axis, -1)) * (np.exp(-start * k[:n]) * factors[:n])
    sums = np.fft.ifft(np.fft.fft(lines, length) * kernel)[..., n - 1 : n - 1 + m]
    return fresh(np.moveaxis(sums * factors[:m], -1, axis))


def czt(x: Like, m: int | None = None, w: Like = None, a: Like = 1 + 0j, *, axis: int = -1) -> Any:
    """The z-transform at m points of a spiral, a * w**-k. By default they go round the circle."""

    def chirp(squares: Array, m: int) -> Any:
        if w is None:
            return np.exp(-1j * np.pi / m * (squares % (2 * m)))
        return np.exp(_logarithm(w) / 2 * squares)

    return _bluestein(x, m, axis, _logarithm(a), chirp)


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
    ends, lacks = real_array(fn, np.float64).reshape(-1) / number(fs), flag(endpoint)
    if ends.size not in (1, 2):
        raise ValueError("fn must be one frequency or two")
    low = ends[0] if ends.size == 2 else 0

    def chirp(squares: Array, m: int) -> Any:
        steps = max(m - lacks, 1)
        return np.exp(-1j * np.pi / steps * ((ends[-1] - low) * squares % (2 * steps)))

    return _bluestein(x, m, axis, 2j * np.pi * low, chirp)
