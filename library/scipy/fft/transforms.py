"""SciPy's Fourier transforms.

They differ from NumPy's in their arguments, in refusing a repeated axis, and in widening float16.
"""

from typing import Any

import numpy as np

from library.core import Array, Like
from library.scipy.fft._steps import lengths_and_axes, opposite, signal_of


def _complex(transform: Any, a: Array, s: Any, axes: Any, norm: Any) -> Any:
    lengths, axes = lengths_and_axes(a, s, axes)
    return transform(a, lengths, axes, norm)


def _real_axes(a: Array, s: Any, axes: Any) -> tuple[list[int], list[int]]:
    lengths, axes = lengths_and_axes(a, s, axes)
    if not axes:
        raise ValueError("a real transform needs at least one axis")
    return lengths, axes


def _from_real(a: Array, s: Any, axes: Any, norm: Any) -> Any:
    lengths, axes = _real_axes(a, s, axes)
    return np.fft.rfftn(a, lengths, axes, norm)


def _to_real(a: Array, s: Any, axes: Any, norm: Any) -> Any:
    lengths, axes = _real_axes(a, s, axes)
    if s is None:
        lengths[-1] = max(2 * (lengths[-1] - 1), 1)
    return np.fft.irfftn(a, lengths, axes, norm)


def fft(
    x: Like,
    n: Any = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    *,
    plan: Any = None,
) -> Any:
    """The discrete Fourier transform, at any length."""
    return np.fft.fft(signal_of(x, overwrite_x, workers, plan), n, axis, norm)


def ifft(
    x: Like,
    n: Any = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    *,
    plan: Any = None,
) -> Any:
    """The inverse of fft."""
    return np.fft.ifft(signal_of(x, overwrite_x, workers, plan), n, axis, norm)


def rfft(
    x: Like,
    n: Any = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    *,
    plan: Any = None,
) -> Any:
    """The non-negative frequencies of a real signal."""
    return np.fft.rfft(signal_of(x, overwrite_x, workers, plan), n, axis, norm)


def irfft(
    x: Like,
    n: Any = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    *,
    plan: Any = None,
) -> Any:
    """The inverse of rfft."""
    return np.fft.irfft(signal_of(x, overwrite_x, workers, plan), n, axis, norm)


def hfft(
    x: Like,
    n: Any = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    *,
    plan: Any = None,
) -> Any:
    """The real transform of a Hermitian signal, from its half."""
    return np.fft.hfft(signal_of(x, overwrite_x, workers, plan), n, axis, norm)


def ihfft(
    x: Like,
    n: Any = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    *,
    plan: Any = None,
) -> Any:
    """The inverse of hfft."""
    return np.fft.ihfft(signal_of(x, overwrite_x, workers, plan), n, axis, norm)


def fftn(
    x: Like,
    s: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    *,
    plan: Any = None,
) -> Any:
    """fft over axes, by default all."""
    return _complex(np.fft.fftn, signal_of(x, overwrite_x, workers, plan), s, axes, norm)


def ifftn(
    x: Like,
    s: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    *,
    plan: Any = None,
) -> Any:
    """The inverse of fftn."""
    return _complex(np.fft.ifftn, signal_of(x, overwrite_x, workers, plan), s, axes, norm)


def rfftn(
    x: Like,
    s: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    *,
    plan: Any = None,
) -> Any:
    """rfft along the last of the axes, and fft along the others."""
    return _from_real(signal_of(x, overwrite_x, workers, plan), s, axes, norm)


def irfftn(
    x: Like,
    s: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    *,
    plan: Any = None,
) -> Any:
    """The inverse of rfftn."""
    return _to_real(signal_of(x, overwrite_x, workers, plan), s, axes, norm)


def hfftn(
    x: Like,
    s: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    *,
    plan: Any = None,
) -> Any:
    """hfft along the last of the axes, and fft along the others."""
    return _to_real(signal_of(x, overwrite_x, workers, plan).conj(), s, axes, opposite(norm))


def ihfftn(
    x: Like,
    s: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    *,
    plan: Any = None,
) -> Any:
    """The inverse of hfftn."""
    return _from_real(signal_of(x, overwrite_x, workers, plan), s, axes, opposite(norm)).conj()
