"""Cosine and sine transforms."""

from typing import Any

from library.core import Like
from library.scipy.fft._cosines import along_axes, along_axis
from library.scipy.fft._steps import signal_of


def dct(
    x: Like,
    type: int = 2,
    n: Any = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The discrete cosine transform of type 1, 2, 3 or 4."""
    a = signal_of(x, overwrite_x, workers)
    return along_axis("dct", a, type, n, axis, norm, orthogonalize)


def idct(
    x: Like,
    type: int = 2,
    n: Any = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The inverse of dct."""
    a = signal_of(x, overwrite_x, workers)
    return along_axis("idct", a, type, n, axis, norm, orthogonalize)


def dst(
    x: Like,
    type: int = 2,
    n: Any = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The discrete sine transform of type 1, 2, 3 or 4."""
    a = signal_of(x, overwrite_x, workers)
    return along_axis("dst", a, type, n, axis, norm, orthogonalize)


def idst(
    x: Like,
    type: int = 2,
    n: Any = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    orthogonalize: bool | None = None,
) -> Any:
    """The inverse of dst."""
    a = signal_of(x, overwrite_x, workers)
    return along_axis("idst", a, type, n, axis, norm, orthogonalize)


def dctn(
    x: Like,
    type: int = 2,
    s: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    orthogonalize: bool | None = None,
) -> Any:
    """dct over axes, by default all."""
    a = signal_of(x, overwrite_x, workers)
    return along_axes("dct", a, type, s, axes, norm, orthogonalize)


def idctn(
    x: Like,
    type: int = 2,
    s: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    orthogonalize: bool | None = None,
) -> Any:
    """idct over axes, by default all."""
    a = signal_of(x, overwrite_x, workers)
    return along_axes("idct", a, type, s, axes, norm, orthogonalize)


def dstn(
    x: Like,
    type: int = 2,
    s: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    orthogonalize: bool | None = None,
) -> Any:
    """dst over axes, by default all."""
    a = signal_of(x, overwrite_x, workers)
    return along_axes("dst", a, type, s, axes, norm, orthogonalize)


def idstn(
    x: Like,
    type: int = 2,
    s: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    orthogonalize: bool | None = None,
) -> Any:
    """idst over axes, by default all."""
    a = signal_of(x, overwrite_x, workers)
    return along_axes("idst", a, type, s, axes, norm, orthogonalize)
