"""Special functions."""

import math
from typing import Any

import numpy as np

from library.core import Like, row
from library.scipy.special._steps import (
    cases,
    horner_slope,
    if_needed,
    is_pole,
    is_whole,
    parity,
    real_or_complex,
    reals,
    sin_pi,
    special,
)
from library.scipy.special._stirling import BERNOULLI, FAR

# The positive zero of psi, and what float64 leaves of it.
_ZERO = 1.4616321449683622
_ZERO_REST = 9.549995429965697e-17
_PSI_SERIES = [0.0] + [b / (2 * k + 2) for k, b in enumerate(BERNOULLI[:8])]


def _right_psi(z: Any) -> Any:
    """As psi(z) - psi(zero), term by term, so that nothing cancels near that zero."""
    gap, u, v = z - _ZERO - _ZERO_REST, 1 / (z + FAR), 1 / (_ZERO + FAR)
    slope = u * v * (0.5 + (u + v) * horner_slope(_PSI_SERIES, v * v, u * u))
    for k in range(FAR - 1, -1, -1):
        slope = slope + 1 / (_ZERO + k) / (z + k)
    return gap * slope + np.log1p(gap * v)


@row(rule="ELEMENTWISE", also="special.digamma")
def psi(z: Like, /, out: Any = None) -> Any:
    """The derivative of the logarithm of gamma."""
    z, done = real_or_complex(out, z)
    is_left = z.real < 0
    periodic = math.pi / np.tan(math.pi * (z - np.rint(z.real)))
    value = _right_psi(np.where(is_left, 1 - z, z)) - np.where(is_left, periodic, 0)
    if z.dtype.kind == "c":
        return done(np.where(is_pole(z), complex(np.nan, np.nan), value))
    return done(cases(z == 0, -1 / z, is_pole(z), np.nan, z == np.inf, z, value))


def _summed(s: Any, q: Any, excess: Any) -> Any:
    """Euler and Maclaurin's sum, for s >= 0 and q > 0. `excess` is s - 1."""
    end, series = q + FAR, 0.0
    for k in range(len(BERNOULLI), 0, -1):
        step = (s + (2 * k - 1)) * (s + 2 * k) / (end * end)
        series = BERNOULLI[k - 1] / math.factorial(2 * k) + series * step
    power = end**-excess
    total = np.where(power == 0, 0, power * (1 / excess + (0.5 + s * series / end) / end))
    for k in range(FAR - 1, -1, -1):
        total = total + (q + k) ** -s
    return total


def _hurwitz(s: Any, q: Any) -> Any:
    def negative_terms() -> Any:
        return parity(s) * (_summed(s, np.ceil(q) - q, s - 1) - _summed(s, 1 - q, s - 1))

    value = _summed(s, np.where(q < 0, q - np.floor(q), q), s - 1)
    value = value + if_needed(q < 0, negative_terms, 0)
    is_infinite = (s == 1) | ((s > 1) & is_pole(q))
    return cases(is_infinite, np.inf, (s < 1) | ((q < 0) & ~is_whole(s)), np.nan, value)


def _riemann(s: Any, first: int) -> Any:
    """The sum from the term `first` on, which is 1 or 2. Below 0 it is reflected."""
    is_left = s < 0
    value = _summed(np.where(is_left, 1 - s, s), 2.0, np.where(is_left, -s, s - 1))
    # The duplication formula halves the argument of gamma, which would overflow before zeta does.
    power = math.pi ** ((s - 1.5) / 2)
    factor = power * special.gamma(1 - s / 2) * sin_pi(s / 2) * power * special.gamma(0.5 - s / 2)
    left = cases(
        s > -1e-17,
        -0.5,
        is_whole(s / 2),
        0 * s,
        s < -300,
        sin_pi(s / 2) * np.inf,
        factor * (value + 1),
    )
    return np.where(is_left, left + (1 - first), value + (2 - first))


def zeta(x: Like, q: Like = None, out: Any = None) -> Any:
    """The sum of (q + k)**-x over k from 0; without q, Riemann's function of any real x."""
    if q is None:
        x, done = reals(out, x)
        return done(_riemann(x, 1))
    x, q, done = reals(out, x, q)
    return done(_hurwitz(x, q))


@row(rule="ELEMENTWISE")
def zetac(x: Like, /, out: Any = None) -> Any:
    """zeta(x) - 1, accurate for a large x."""
    x, done = reals(out, x)
    return done(_riemann(x, 2))


def polygamma(n: Like, x: Like) -> Any:
    """The nth derivative of psi."""
    n, x, done = reals(None, np.asarray(n) + 0.0, np.asarray(x))
    higher = np.where(is_whole(n), -parity(n), np.nan) * special.gamma(n + 1) * _hurwitz(n + 1, x)
    return done(if_needed(n == 0, lambda: psi(x), higher))
