# Written by tests/stubs.py from the server's table.
from typing import Any

from .._array import ndarray

def fft(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None) -> ndarray:
    """The discrete Fourier transform, at any length."""

def ifft(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None) -> ndarray:
    """The inverse of fft."""

def rfft(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None) -> ndarray:
    """The non-negative frequencies of a real signal."""

def irfft(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None) -> ndarray:
    """The inverse of rfft."""

def hfft(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None) -> ndarray:
    """The real transform of a Hermitian signal, from its half."""

def ihfft(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None) -> ndarray:
    """The inverse of hfft."""

def fft2(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> ndarray:
    """fft over axes, by default the last two."""

def ifft2(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> ndarray:
    """The inverse of fft2."""

def rfft2(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> ndarray:
    """rfftn, by default over the last two axes."""

def irfft2(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> ndarray:
    """The inverse of rfft2."""

def fftn(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> ndarray:
    """fft over axes, by default all."""

def ifftn(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> ndarray:
    """The inverse of fftn."""

def rfftn(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> ndarray:
    """rfft along the last of the axes, and fft along the others."""

def irfftn(a: Any, s: Any = None, axes: Any = None, norm: Any = None, out: Any = None) -> ndarray:
    """The inverse of rfftn."""

def fftfreq(n: Any, d: Any = 1.0, *, dtype: Any = None, device: Any = None) -> ndarray:
    """The frequencies of fft's result."""

def rfftfreq(n: Any, d: Any = 1.0, *, dtype: Any = None, device: Any = None) -> ndarray:
    """The frequencies of rfft's result."""

def fftshift(x: Any, axes: Any = None) -> ndarray:
    """The zero frequency moved to the middle."""

def ifftshift(x: Any, axes: Any = None) -> ndarray:
    """The inverse of fftshift."""
