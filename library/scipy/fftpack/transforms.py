"""SciPy's older Fourier transforms."""

from typing import Any

import numpy as np

from library.core import Array, Like, fresh, integer, join, number
from library.numpy._steps import zero_padded
from library.scipy.fft._cosines import along_axes, along_axis
from library.scipy.fft._steps import fitted, length_and_axis, opposite, signal_of
from library.scipy.fft.lengths import next_fast_len as _next_fast_len
from library.scipy.fft.transforms import fftn as _fftn
from library.scipy.fft.transforms import ifftn as _ifftn


def fft(x: Like, n: Any = None, axis: int = -1, overwrite_x: bool = False) -> Any:
    """As scipy.fft.fft."""
    return np.fft.fft(signal_of(x, overwrite_x, None), n, axis)


def fft2(x: Like, shape: Any = None, axes: Any = (-2, -1), overwrite_x: bool = False) -> Any:
    """As scipy.fft.fft2."""
    return _fftn(x, shape, axes, None, overwrite_x)


def fftn(x: Like, shape: Any = None, axes: Any = None, overwrite_x: bool = False) -> Any:
    """As scipy.fft.fftn."""
    return _fftn(x, shape, axes, None, overwrite_x)


def ifft(x: Like, n: Any = None, axis: int = -1, overwrite_x: bool = False) -> Any:
    """As scipy.fft.ifft."""
    return np.fft.ifft(signal_of(x, overwrite_x, None), n, axis)


def ifft2(x: Like, shape: Any = None, axes: Any = (-2, -1), overwrite_x: bool = False) -> Any:
    """As scipy.fft.ifft2."""
    return _ifftn(x, shape, axes, None, overwrite_x)


def ifftn(x: Like, shape: Any = None, axes: Any = None, overwrite_x: bool = False) -> Any:
    """As scipy.fft.ifftn."""
    return _ifftn(x, shape, axes, None, overwrite_x)


def _real_lines(x: Like, n: Any, axis: int, overwrite_x: bool) -> Array:
    """With their axis last."""
    a = signal_of(x, overwrite_x, None)
    if a.dtype.kind == "c":
        raise TypeError(f"a real signal is needed, not {a.dtype}")
    n, axis = length_and_axis(a, n, axis)
    return np.moveaxis(fitted(a, n, axis), axis, -1)


def rfft(x: Like, n: Any = None, axis: int = -1, overwrite_x: bool = False) -> Any:
    """A real signal's transform as n real numbers: the sum, then each frequency's two parts."""
    a = _real_lines(x, n, axis, overwrite_x)
    spectrum = np.fft.rfft(a)
    parts = np.stack([spectrum.real, spectrum.imag], -1)
    parts = parts.reshape((*a.shape[:-1], 2 * spectrum.shape[-1]))
    packed = np.concatenate([parts[..., :1], parts[..., 2 : a.shape[-1] + 1]], -1)
    return fresh(np.moveaxis(packed, -1, axis))


def irfft(x: Like, n: Any = None, axis: int = -1, overwrite_x: bool = False) -> Any:
    """The inverse of fftpack's rfft."""
    a = _real_lines(x, n, axis, overwrite_x)
    real = np.concatenate([a[..., :1], a[..., 1::2]], -1)
    imag = zero_padded(a[..., 2::2], -1, 1, 1 - a.shape[-1] % 2)
    return fresh(np.moveaxis(np.fft.irfft(join(real, imag), a.shape[-1]), -1, axis))


def rfftfreq(n: int, d: float = 1.0) -> Any:
    """The frequency of each number that fftpack's rfft gives."""
    n = integer(n)
    if n < 0:
        raise ValueError(f"n must not be negative, not {n}")
    return np.arange(1, n + 1) // 2 / (n * number(d))


def next_fast_len(target: int) -> int:
    """The least length from target on that has no prime factor above 5."""
    return _next_fast_len(target, True)


def dct(
    x: Like,
    type: int = 2,
    n: Any = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
) -> Any:
    """As scipy.fft.dct."""
    a = signal_of(x, overwrite_x, None)
    return along_axis("dct", a, type, n, axis, norm, None)


def idct(
    x: Like,
    type: int = 2,
    n: Any = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
) -> Any:
    """As scipy.fft.idct, but scaled as the forward transform is."""
    a = signal_of(x, overwrite_x, None)
    return along_axis("idct", a, type, n, axis, opposite(norm), None)


def dst(
    x: Like,
    type: int = 2,
    n: Any = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
) -> Any:
    """As scipy.fft.dst."""
    a = signal_of(x, overwrite_x, None)
    return along_axis("dst", a, type, n, axis, norm, None)


def idst(
    x: Like,
    type: int = 2,
    n: Any = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
) -> Any:
    """As scipy.fft.idst, but scaled as the forward transform is."""
    a = signal_of(x, overwrite_x, None)
    return along_axis("idst", a, type, n, axis, opposite(norm), None)


def dctn(
    x: Like,
    type: int = 2,
    shape: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
) -> Any:
    """As scipy.fft.dctn."""
    a = signal_of(x, overwrite_x, None)
    return along_axes("dct", a, type, shape, axes, norm, None)


def idctn(
    x: Like,
    type: int = 2,
    shape: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
) -> Any:
    """As scipy.fft.idctn, but scaled as the forward transform is."""
    a = signal_of(x, overwrite_x, None)
    return along_axes("idct", a, type, shape, axes, opposite(norm), None)


def dstn(
    x: Like,
    type: int = 2,
    shape: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
) -> Any:
    """As scipy.fft.dstn."""
    a = signal_of(x, overwrite_x, None)
    return along_axes("dst", a, type, shape, axes, norm, None)


def idstn(
    x: Like,
    type: int = 2,
    shape: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
) -> Any:
    """As scipy.fft.idstn, but scaled as the forward transform is."""
    a = signal_of(x, overwrite_x, None)
    return along_axes("idst", a, type, shape, axes, opposite(norm), None)
