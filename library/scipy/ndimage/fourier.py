"""Filters of an image's spectrum."""

import functools
from typing import Any

import numpy as np

from library.core import Array, DType, Like, axis_of, count_along, integer, join, peek
from library.numpy._steps import scaled, wide
from library.scipy.ndimage._output import Output, for_each_axis
from library.scipy.special.bessel import j1


def _cycles(spectrum: Array, lengths: Any, n: int, axis: int) -> list[Array]:
    """For each axis, the cycles that each of its frequencies makes over that axis's length.

    Unless n is negative, `axis` has the half spectrum of n real numbers.
    """
    axis, n, cycles = axis_of(axis, spectrum.ndim), integer(n), []
    for each, length in enumerate(for_each_axis(lengths, spectrum.ndim)):
        extent = spectrum.shape[each]
        k = count_along(spectrum.ndim, each, extent)
        if each == axis and n >= 0:
            cycles.append(k * (np.float64(peek(length)) / n) if extent > 1 else wide(k))
        else:
            cycles.append(np.where(2 * k < extent, k, k - extent) * (peek(length) / max(extent, 1)))
    return cycles


def _filtered(spectrum: Array, factors: list[Any], output: Any) -> Array:
    is_complex = factors[0].dtype.kind == "c"
    usual: DType = spectrum.dtype
    if usual.kind != "c" and (is_complex or usual != np.float32):
        usual = np.dtype(np.complex128 if is_complex else np.float64)
    asked = (
        usual
        if output is None
        else np.dtype(output.dtype if isinstance(output, np.ndarray) else output)
    )
    if asked.kind not in ("c", usual.kind):
        raise RuntimeError(f"output cannot be {asked} where the result is {usual}")
    factor, spectrum = functools.reduce(np.multiply, factors), wide(spectrum)
    product = spectrum * factor if is_complex else scaled(spectrum, factor)
    return Output(output, spectrum.shape, usual).finish(product)


def fourier_gaussian(
    input: Like, sigma: Any, n: int = -1, axis: int = -1, output: Any = None
) -> Array:
    """The spectrum of the image blurred by a bell curve. For an rfft, n is the length of `axis`."""
    spectrum = np.asarray(input)
    bells = [np.exp(-2 * np.pi**2 * (x * x)) for x in _cycles(spectrum, sigma, n, axis)]
    return _filtered(spectrum, bells, output)


def fourier_uniform(
    input: Like, size: Any, n: int = -1, axis: int = -1, output: Any = None
) -> Array:
    """The spectrum of the image blurred by a box."""
    spectrum = np.asarray(input)
    return _filtered(spectrum, [np.sinc(x) for x in _cycles(spectrum, size, n, axis)], output)


def _ball(r: Array) -> Any:
    """The series avoids the cancellation near 0."""
    square = r * r
    series = 1 - square / 10 * (1 - square / 28 * (1 - square / 54 * (1 - square / 88)))
    return np.where(r < 0.15, series, 3 * (np.sin(r) - r * np.cos(r)) / (r * square))


def fourier_ellipsoid(
    input: Like, size: Any, n: int = -1, axis: int = -1, output: Any = None
) -> Array:
    """The spectrum of the image blurred by an interval, an ellipse or an ellipsoid."""
    spectrum = np.asarray(input)
    if spectrum.ndim > 3:
        raise NotImplementedError(f"an ellipsoid has up to 3 axes, not {spectrum.ndim}")
    if spectrum.ndim < 2:
        return fourier_uniform(spectrum, size, n, axis, output)
    r = np.pi * np.sqrt(sum([x * x for x in _cycles(spectrum, size, n, axis)]))
    factor = _ball(r) if spectrum.ndim == 3 else np.where(r == 0, 1, 2 * j1(r) / r)
    return _filtered(spectrum, [factor], output)


def fourier_shift(
    input: Like, shift: Any, n: int = -1, axis: int = -1, output: Any = None
) -> Array:
    """The spectrum of the image moved along its axes."""
    spectrum = np.asarray(input)
    angles = [-2 * np.pi * x for x in _cycles(spectrum, shift, n, axis)]
    return _filtered(spectrum, [join(np.cos(x), np.sin(x)) for x in angles], output)
