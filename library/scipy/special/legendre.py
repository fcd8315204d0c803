"""Special functions."""

import math
from typing import Any

import numpy as np

from library.core import Like, check, common_dtype, fresh, integer, join, require_cast
from library.scipy.special._steps import (
    cases,
    is_whole,
    parity,
    reals,
    special,
    steps_for,
    times_exp,
)
from library.scipy.special._stirling import log_rising


def _associated(n: Any, m: Any, x: Any, sine: Any, power: Any) -> Any:
    """P(n, m) for m >= 0, with (n + m)! / (n - m)! to the given power where it has the first.

    The recurrence is that of the polynomial which is 1 at 1, and the scale is kept as a logarithm.
    """
    steps_for(np.where(m <= n, n, 0))
    before: Any = 0.0
    value: Any = 1.0
    for k in range(1, steps_for(n - m) + 1):
        after = ((2 * m + (2 * k - 1)) * x * value - (k - 1) * before) / (2 * m + k)
        before, value = value, np.where(k <= n - m, after, value)
    scale = special.xlogy(m, np.abs(sine) / 2) - special.gammaln(m + 1)
    return np.where(m > n, 0, times_exp(value, scale + power * log_rising(n - m + 1, 2 * m)))


def lpmv(m: Like, v: Like, x: Like, /, out: Any = None) -> Any:
    """The associated Legendre function of a whole order m and a whole degree v."""
    m, v, x, done = reals(out, m, v, x)
    check(is_whole(v) | np.isnan(v), NotImplementedError("a fractional degree is not supported"))
    n = np.where(v < 0, -1 - v, v)
    sine = np.where(m == 0, 1, np.sqrt((1 - x) * (1 + x)))
    value = _associated(n, np.abs(m), x, sine, np.where(m < 0, 0.0, 1.0))
    is_undefined = ~is_whole(m) | (m < -n) | np.isnan(x + sine + v)
    return done(cases(is_undefined, np.nan, m > 0, parity(m) * value, value))


def sph_harm_y(n: Like, m: Like, theta: Like, phi: Like, *, diff_n: int = 0) -> Any:
    """The spherical harmonic of degree n and order m; theta is polar, and phi the azimuth."""
    if integer(diff_n) != 0:
        raise NotImplementedError("diff_n is not supported")
    require_cast(common_dtype(n, m), np.int64, "same_kind")
    dtype = np.complex64 if common_dtype(n, m, theta, phi) == np.float32 else np.complex128
    n, m, theta, phi, _ = reals(None, n, m, theta, phi)
    size = _associated(n, np.abs(m), np.cos(theta), np.sin(theta), 0.5)
    size = size * np.sqrt(np.abs(2 * n + 1) / (4 * math.pi)) * np.where(m > 0, parity(m), 1)
    return fresh(join(size * np.cos(m * phi), size * np.sin(m * phi)).astype(dtype))
