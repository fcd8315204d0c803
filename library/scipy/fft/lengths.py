"""SciPy's Fourier transforms."""

from typing import Any

import numpy as np

from library.core import Like, flag, integer, row


def _odd_parts(target: int, real: bool, reach: int) -> list[int]:
    """The odd numbers up to `reach` times the target whose prime factors are all small."""
    if not 0 <= target < 2**60:
        raise ValueError(f"target must lie between 0 and 2**60, not {target}")
    parts = [1]
    for prime in (3, 5) if flag(real) else (3, 5, 7, 11):
        level = parts
        while level:
            level = [part * prime for part in level if part * prime <= reach * target]
            parts = parts + level
    return parts


def next_fast_len(target: int, real: bool = False) -> int:
    """The least length from target on that has no prime factor above 11, or if real above 5."""
    target = integer(target)
    parts = _odd_parts(target, real, 2)
    return target and min([part << ((target - 1) // part).bit_length() for part in parts])


def prev_fast_len(target: int, real: bool = False) -> int:
    """The greatest such length up to target."""
    target = integer(target)
    parts = _odd_parts(target, real, 1)
    return target and max([part << ((target // part).bit_length() - 1) for part in parts])


def _require_numpy(xp: Any) -> None:
    if xp is not None and xp is not np:
        raise TypeError("xp must be None or numpy")


@row(also="scipy.fftpack.fftfreq")
def fftfreq(n: int, d: float = 1.0, *, xp: Any = None, device: None = None) -> Any:
    """The frequencies of fft's result."""
    _require_numpy(xp)
    return np.fft.fftfreq(n, d, device=device)


def rfftfreq(n: int, d: float = 1.0, *, xp: Any = None, device: None = None) -> Any:
    """The frequencies of rfft's result."""
    _require_numpy(xp)
    return np.fft.rfftfreq(n, d, device=device)


@row(also="scipy.fftpack.fftshift")
def fftshift(x: Like, axes: Any = None) -> Any:
    """The zero frequency moved to the middle."""
    return np.fft.fftshift(x, axes)


@row(also="scipy.fftpack.ifftshift")
def ifftshift(x: Like, axes: Any = None) -> Any:
    """The inverse of fftshift."""
    return np.fft.ifftshift(x, axes)
