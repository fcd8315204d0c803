"""Hankel transforms."""

import math
from typing import Any

import numpy as np

from library.core import Like, fresh, join, number
from library.numpy._steps import with_axes
from library.scipy.fft._steps import signal_of
from library.scipy.special.gammas import loggamma, poch


def _log_kernel(y: Any, mu: float, offset: float, bias: float) -> Any:
    """Of the Bessel function's Mellin transform at bias + 2iy, shifted (Hamilton, 2000)."""
    above, below = [loggamma(join(0 * y + (mu + 1 + q) / 2, y)) for q in (bias, -bias)]
    return above - below.conj() + math.log(2) * bias + 2j * (math.log(2) - offset) * y


def _transform(x: Like, dln: float, mu: float, offset: float, bias: float, is_inverse: bool) -> Any:
    a = signal_of(with_axes(x, 1), False, None)
    n, (dln, mu, offset, bias) = a.shape[-1], [number(each) for each in (dln, mu, offset, bias)]
    frequencies, logarithms = np.arange(n // 2 + 1), (np.arange(n) - (n - 1) / 2) * dln
    kernel = np.exp(_log_kernel(frequencies * (math.pi / (max(n, 1) * dln)), mu, offset, bias))
    # The constant term of a singular transform is left out.
    constant = 2**bias * poch((mu + 1 - bias) / 2, bias)
    is_singular = constant == 0 if is_inverse else np.isinf(constant)
    kernel = np.where(2 * frequencies == n, kernel.real, kernel)
    kernel = np.where(frequencies == 0, constant, kernel)
    kernel = np.where(
        is_singular & (frequencies == 0), 0, 1 / kernel.conj() if is_inverse else kernel
    )
    before, after = -bias * logarithms, -bias * (logarithms + offset)
    before, after = (-after, -before) if is_inverse else (before, after)
    result = np.fft.irfft(np.fft.rfft(a * np.exp(before)) * kernel, n)[..., ::-1] * np.exp(after)
    return fresh(result if bias else result.astype(a.dtype))


def fht(a: Like, dln: float, mu: float, offset: float = 0.0, bias: float = 0.0) -> Any:
    """The Hankel transform of order mu, of samples whose logarithms of radius are dln apart."""
    return _transform(a, dln, mu, offset, bias, False)


def ifht(A: Like, dln: float, mu: float, offset: float = 0.0, bias: float = 0.0) -> Any:
    """The inverse of fht."""
    return _transform(A, dln, mu, offset, bias, True)


def fhtoffset(dln: float, mu: float, initial: float = 0.0, bias: float = 0.0) -> Any:
    """The offset nearest to `initial` at which fht rings least."""
    dln, initial = number(dln), number(initial)
    halves = (
        _log_kernel(np.float64(math.pi / (2 * dln)), number(mu), initial, number(bias)).imag
        / math.pi
    )
    return initial + (halves - np.rint(halves)) * dln
