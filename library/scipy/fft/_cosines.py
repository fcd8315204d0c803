"""Cosine and sine transforms, each by one Fourier transform; in type 1, of twice the length."""

import math
from typing import Any

import numpy as np

from library.core import Array, count_along, cut, flag, fresh, gather, integer, join
from library.numpy._steps import zero_padded
from library.scipy.fft._steps import fitted, length_and_axis, lengths_and_axes, norm_of, opposite


def _counted(a: Array, axis: int) -> Array:
    return count_along(a.ndim, axis, a.shape[axis])


def _taken(a: Array, axis: int, places: Array) -> Array:
    return gather(a, [places if each == axis else None for each in range(a.ndim)])


def _turn(angles: Array, like: Array) -> Array:
    """exp(i * angles), as precise as `like`."""
    return join(np.cos(angles).astype(like.real.dtype), np.sin(angles).astype(like.real.dtype))


def _alternated(a: Array, axis: int) -> Array:
    return np.where(_counted(a, axis) % 2 == 0, a, -a)


def _folded(a: Array, axis: int) -> Array:
    """The even places going up, and then the odd ones going down, which makes the angles of the
    cosines those of a Fourier transform of the same length."""
    doubled = 2 * np.arange(a.shape[axis])
    return _taken(a, axis, np.minimum(doubled, 2 * a.shape[axis] - 1 - doubled))


def _cosine_2(a: Array, axis: int) -> Any:
    n, spectrum = a.shape[axis], np.fft.rfft(_folded(a, axis), None, axis)
    turned = spectrum * _turn(_counted(spectrum, axis) * (-math.pi / (2 * n)), a)
    upper = np.flip(cut(turned.imag, axis, 1, (n + 1) // 2), axis)
    return 2 * np.concatenate([turned.real, -upper], axis)


def _cosine_3(a: Array, axis: int) -> Array:
    n, places = a.shape[axis], np.arange(a.shape[axis])
    upper = zero_padded(np.flip(cut(a, axis, n - n // 2, n), axis), axis, 1, 0)
    turned = join(cut(a, axis, 0, n // 2 + 1), -upper)
    spectrum = turned * _turn(_counted(turned, axis) * (math.pi / (2 * n)), a)
    folded = np.fft.irfft(spectrum, n, axis, "forward")
    return _taken(folded, axis, np.where(places % 2 == 0, places // 2, n - 1 - places // 2))


def _cosine_4(a: Array, axis: int) -> Any:
    angles = _counted(a, axis) * (-math.pi / a.shape[axis])
    spectrum = np.fft.fft(_folded(_alternated(a, axis), axis) * _turn(angles, a), None, axis)
    return 2 * (spectrum * _turn(angles / 2 - math.pi / (4 * a.shape[axis]), a)).real


def _cosine(a: Array, kind: int, axis: int, is_orthogonal: bool) -> Any:
    n, places = a.shape[axis], _counted(a, axis)
    is_end = places % (n - 1 if kind == 1 else n) == 0
    if is_orthogonal and kind in (1, 3):
        a = np.where(is_end, a * math.sqrt(2), a)
    if kind == 1:
        even = np.concatenate([a, np.flip(cut(a, axis, 1, n - 1), axis)], axis)
        a = np.fft.rfft(even, None, axis).real
    else:
        a = (_cosine_2, _cosine_3, _cosine_4)[kind - 2](a, axis)
    return np.where(is_end, a / math.sqrt(2), a) if is_orthogonal and kind in (1, 2) else a


def _sine(a: Array, kind: int, axis: int, is_orthogonal: bool) -> Any:
    if kind == 1:
        odd = np.concatenate([zero_padded(-a, axis, 1, 1), np.flip(a, axis)], axis)
        return cut(np.fft.rfft(odd, None, axis).imag, axis, 1, a.shape[axis] + 1)
    if kind == 2:
        return np.flip(_cosine(_alternated(a, axis), kind, axis, is_orthogonal), axis)
    return _alternated(_cosine(np.flip(a, axis), kind, axis, is_orthogonal), axis)


def along_axes(
    name: str, a: Array, kind: int, s: Any, axes: Any, norm: Any, orthogonalize: bool | None
) -> Any:
    """`name` is dct, idct, dst or idst."""
    if a.dtype.kind == "c":
        parts = [along_axes(name, x, kind, s, axes, norm, orthogonalize) for x in (a.real, a.imag)]
        return fresh(join(parts[0], parts[1]))
    kind, norm, is_sine = integer(kind), norm_of(norm), name.endswith("dst")
    if not 1 <= kind <= 4:
        raise ValueError(f"type must be 1, 2, 3 or 4, not {kind}")
    if name.startswith("i"):
        kind, norm = (1, 3, 2, 4)[kind - 1], opposite(norm)
    is_orthogonal = norm == "ortho" if orthogonalize is None else flag(orthogonalize)
    for n, axis in zip(*lengths_and_axes(a, s, axes), strict=True):
        period = 2 * (n if kind > 1 else n + 1 if is_sine else n - 1)
        if period == 0:
            raise RuntimeError("a cosine transform of type 1 needs at least two points")
        a = (_sine if is_sine else _cosine)(fitted(a, n, axis), kind, axis, is_orthogonal)
        if norm != "backward":
            a = a * (1 / (period if norm == "forward" else math.sqrt(period)))
    return fresh(a)


def along_axis(
    name: str, a: Array, kind: int, n: Any, axis: int, norm: Any, orthogonalize: bool | None
) -> Any:
    n, axis = length_and_axis(a, n, axis)
    return along_axes(name, a, kind, n, axis, norm, orthogonalize)
