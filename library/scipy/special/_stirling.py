"""Logarithms of the gamma function, by Stirling's series."""

import math
from typing import Any

import numpy as np

from library.core import join
from library.numpy._steps import horner
from library.scipy.special._steps import cases, horner_slope, is_pole, special

# B(2), B(4) and so on.
BERNOULLI = [1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6, -3617 / 510, 43867 / 798]
# From here on the series is exact to rounding.
FAR = 10
_SERIES = [b / ((2 * k + 1) * (2 * k + 2)) for k, b in enumerate(BERNOULLI[:8])]
_LOG_TAU = math.log(2 * math.pi)


def _leading(z: Any) -> Any:
    return (z - 0.5) * np.log(z) - z + _LOG_TAU / 2


def _series(z: Any) -> Any:
    inverse = 1 / z
    return inverse * horner(_SERIES, inverse * inverse)


def stirling_error(x: Any) -> Any:
    """log(gamma(x)) less the leading terms, for a positive x."""
    return np.where(x < FAR, special.gammaln(x) - _leading(x), _series(x))


def rising_rest(z: Any, m: Any) -> Any:
    """log(gamma(z + m) / gamma(z)) - m log(z + m), where both arguments are far."""
    u, v = 1 / z, 1 / (z + m)
    slope = horner(_SERIES, v * v) + u * (u + v) * horner_slope(_SERIES, u * u, v * v)
    ratio = m / z  # which may underflow
    leading = np.where(np.abs(ratio) < 1e-17, (m + 1) * ratio / -2, (z - 0.5) * np.log1p(ratio) - m)
    return leading - m * u * v * slope


def log_rising(z: Any, m: Any) -> Any:
    """log(abs(gamma(z + m) / gamma(z)))."""
    is_far = np.minimum(z, z + m) >= FAR
    near = special.gammaln(z + m) - special.gammaln(z)
    return np.where(is_far, rising_rest(z, m) + m * np.log(z + m), near)


def log_rising_slightly(z: Any, m: Any) -> Any:
    """The same for a positive z and an m from 0 to 1, with an error in proportion to m."""
    excess = 0.0
    for k in range(FAR):
        excess = excess + m / (z + k) * (1 + excess)
    return rising_rest(z + FAR, m) + m * np.log(z + FAR + m) - np.log1p(excess)


def complex_expm1(z: Any) -> Any:
    real = np.expm1(z.real) * np.cos(z.imag) - 2 * np.sin(z.imag / 2) ** 2
    return np.where(np.abs(z.real) < 1, join(real, np.exp(z.real) * np.sin(z.imag)), np.exp(z) - 1)


def complex_loggamma(given: Any) -> Any:
    z = join(given.real, np.abs(given.imag))
    w = np.where(z.real < 0, 1 - z, z)
    is_far = np.abs(w) >= FAR
    # The angles of two factors add up to at most pi, so the logarithm stays on its branch.
    shift = sum([np.log((w + k) * (w + (FAR - 1 - k))) for k in range(FAR // 2)])
    moved = np.where(is_far, w, w + FAR)
    right = _leading(moved) + _series(moved) - np.where(is_far, 0, shift)
    periodic = np.log(-complex_expm1(2j * math.pi * (z - np.rint(z.real))))
    left = _LOG_TAU + 1j * math.pi * (z - 0.5) - periodic - right
    result = cases(is_pole(z) | ~np.isfinite(z), complex(np.nan, np.nan), z.real < 0, left, right)
    return np.where(np.signbit(given.imag), result.conj(), result)
