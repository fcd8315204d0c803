"""Transforms of signals."""

from typing import Any

import numpy as np

from library.core import Array, Like, axes_of, axis_of, integer, integers
from library.numpy._steps import along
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
