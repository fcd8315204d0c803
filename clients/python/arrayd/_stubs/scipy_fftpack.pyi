# Written by tests/stubs.py from the server's table.
from typing import Any

def fftfreq(n: Any, d: Any = 1.0, *, xp: Any = None, device: Any = None) -> Any:
    """The frequencies of fft's result."""

def fftshift(x: Any, axes: Any = None) -> Any:
    """The zero frequency moved to the middle."""

def ifftshift(x: Any, axes: Any = None) -> Any:
    """The inverse of fftshift."""

def fft(x: Any, n: Any = None, axis: Any = -1, overwrite_x: Any = False) -> Any:
    """As scipy.fft.fft."""

def fft2(x: Any, shape: Any = None, axes: Any = (-2, -1), overwrite_x: Any = False) -> Any:
    """As scipy.fft.fft2."""

def fftn(x: Any, shape: Any = None, axes: Any = None, overwrite_x: Any = False) -> Any:
    """As scipy.fft.fftn."""

def ifft(x: Any, n: Any = None, axis: Any = -1, overwrite_x: Any = False) -> Any:
    """As scipy.fft.ifft."""

def ifft2(x: Any, shape: Any = None, axes: Any = (-2, -1), overwrite_x: Any = False) -> Any:
    """As scipy.fft.ifft2."""

def ifftn(x: Any, shape: Any = None, axes: Any = None, overwrite_x: Any = False) -> Any:
    """As scipy.fft.ifftn."""

def rfft(x: Any, n: Any = None, axis: Any = -1, overwrite_x: Any = False) -> Any:
    """A real signal's transform as n real numbers: the sum, then each frequency's two
    parts."""

def irfft(x: Any, n: Any = None, axis: Any = -1, overwrite_x: Any = False) -> Any:
    """The inverse of fftpack's rfft."""

def rfftfreq(n: Any, d: Any = 1.0) -> Any:
    """The frequency of each number that fftpack's rfft gives."""

def next_fast_len(target: Any) -> Any:
    """The least length from target on that has no prime factor above 5."""

def dct(
    x: Any, type: Any = 2, n: Any = None, axis: Any = -1, norm: Any = None, overwrite_x: Any = False
) -> Any:
    """As scipy.fft.dct."""

def idct(
    x: Any, type: Any = 2, n: Any = None, axis: Any = -1, norm: Any = None, overwrite_x: Any = False
) -> Any:
    """As scipy.fft.idct, but scaled as the forward transform is."""

def dst(
    x: Any, type: Any = 2, n: Any = None, axis: Any = -1, norm: Any = None, overwrite_x: Any = False
) -> Any:
    """As scipy.fft.dst."""

def idst(
    x: Any, type: Any = 2, n: Any = None, axis: Any = -1, norm: Any = None, overwrite_x: Any = False
) -> Any:
    """As scipy.fft.idst, but scaled as the forward transform is."""

def dctn(
    x: Any,
    type: Any = 2,
    shape: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: Any = False,
) -> Any:
    """As scipy.fft.dctn."""

def idctn(
    x: Any,
    type: Any = 2,
    shape: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: Any = False,
) -> Any:
    """As scipy.fft.idctn, but scaled as the forward transform is."""

def dstn(
    x: Any,
    type: Any = 2,
    shape: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: Any = False,
) -> Any:
    """As scipy.fft.dstn."""

def idstn(
    x: Any,
    type: Any = 2,
    shape: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: Any = False,
) -> Any:
    """As scipy.fft.idstn, but scaled as the forward transform is."""
