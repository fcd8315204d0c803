"""Special functions."""

import math
from typing import Any

import numpy as np

from library.core import Like, row
from library.numpy._steps import horner
from library.scipy.special._fits import SICI_FAR
from library.scipy.special._steps import cases, counted, fitted, reals, times_exp

_EULER = 0.5772156649015329


def _fraction(n: Any, x: Any) -> Any:
    """exp(x) E(n, x) from 1.5 on, as a continued fraction."""
    rest, base = 0.0, x + n
    for k in range(70, 0, -1):
        rest = k / (base - rest + 2 * k) * (n + (k - 1))
    return 1 / (base - rest)


def _halves(x: Any, square: Any, count: int) -> tuple[Any, Any]:
    """The odd terms of the series of Ei, and the rest. A negated square gives Si and Ci."""
    terms = [1 / (k * math.gamma(k + 1)) for k in range(1, 2 * count + 1)]
    even = square * horner(terms[1::2], square) + (_EULER + np.log(np.abs(x)))
    return x * horner(terms[::2], square), even


def _far_ei(x: Any, factor: float) -> Any:
    """From 40 on."""
    series = horner([factor * math.gamma(k + 1) for k in range(38)], 1 / x)
    return np.where(x == np.inf, x, times_exp(series / x, x))


@row(rule="ELEMENTWISE")
def exp1(x: Like, /, out: Any = None) -> Any:
    """The exponential integral E1."""
    x, done = reals(out, x)
    odd, even = _halves(x, x * x, 11)
    return done(cases(x < 0, np.nan, x < 1.5, odd - even, np.exp(-x) * _fraction(1, x)))


@row(rule="ELEMENTWISE")
def expi(x: Like, /, out: Any = None) -> Any:
    """The exponential integral Ei."""
    x, done = reals(out, x)
    odd, even = _halves(x, x * x, 54)
    return done(cases(x < 0, -exp1(-x), x < 40, odd + even, _far_ei(x, 1)))


@row(rule="ELEMENTWISE")
def expn(n: Like, x: Like, /, out: Any = None) -> Any:
    """The exponential integral of a whole order."""
    n, x, done = counted(out, n, x)
    n, term, series = np.trunc(n), 1.0, 0.0
    digamma = -_EULER
    for k in range(24):
        series = series + term * np.where(n == k + 1, digamma - np.log(x), 1 / (n - (k + 1)))
        term, digamma = term * x / -(k + 1), digamma + 1 / (k + 1)
    far = np.exp(-x) * np.where(n == 0, 1 / x, _fraction(n, x))
    at_zero = 1 / np.maximum(n - 1, 0)
    return done(cases((n < 0) | (x < 0), np.nan, x == 0, at_zero, (x < 1.5) & (n > 0), series, far))


def shichi(x: Like, /, out: Any = None) -> Any:
    """The hyperbolic sine and cosine integrals."""
    x, done = reals(out, x)
    (odd, even), far = _halves(x, x * x, 54), _far_ei(np.abs(x), 0.5)
    is_near = np.abs(x) < 40
    return done((np.where(is_near, odd, np.copysign(far, x)), np.where(is_near, even, far)))


def sici(x: Like, /, out: Any = None) -> Any:
    """The sine and cosine integrals."""
    x, done = reals(out, x)
    (odd, even), size = _halves(x, -x * x, 16), np.abs(x)
    f, g = fitted(SICI_FAR[0], 4 / size) / size, fitted(SICI_FAR[1], 4 / size) / size / size
    angle = np.where(size == np.inf, 0, size)
    sine, cosine = np.sin(angle), np.cos(angle)
    si = np.where(size < 4, odd, np.copysign(math.pi / 2 - (f * cosine + g * sine), x))
    return done((si, cases(size < 4, even, x == -np.inf, np.nan, f * sine - g * cosine)))
