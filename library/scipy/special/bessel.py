"""Special functions."""

import math
from typing import Any

import numpy as np

from library.core import Like, flag, row
from library.numpy._steps import horner
from library.scipy.special._fits import I_FAR, J_NEAR, K_FAR, K_NEAR, P_FAR, Q_FAR, Y_NEAR
from library.scipy.special._steps import (
    cases,
    counted,
    fitted,
    parity,
    reals,
    steps_for,
    times_exp,
)


def _wave(n: int, x: Any, quarters: int) -> Any:
    """From 5 on: J with `quarters` = n, and Y with one more. The phase is never rounded."""
    t, sine, cosine = 25 / (x * x), np.sin(x), np.cos(x)
    along, across = cosine + sine, sine - cosine
    for _ in range(quarters):
        along, across = across, -along
    wave = fitted(P_FAR[n], t) * along - fitted(Q_FAR[n], t) / x * across
    return wave / np.sqrt(x) / math.sqrt(math.pi)


def _near(fits: Any, n: int, x: Any, reach: float) -> Any:
    series = fitted(fits[n], x * x / reach**2)
    return x * series if n else series


def _j(n: int, x: Any) -> Any:
    far = _wave(n, np.abs(x), n)
    return np.where(np.abs(x) < 5, _near(J_NEAR, n, x, 5), far * np.sign(x) if n else far)


def _y(n: int, x: Any) -> Any:
    singular = np.log(x) * _near(J_NEAR, n, x, 5) - n / x
    near = _near(Y_NEAR, n, x, 5) + 2 / math.pi * singular
    return cases(x == 0, -np.inf, x < 5, near, _wave(n, x, n + 1))


def _i_series(n: int, x: Any, count: int) -> Any:
    terms = [0.5**n / (math.gamma(k + 1) * math.gamma(k + n + 1)) for k in range(count)]
    series = horner(terms, x * x / 4)
    return x * series if n else series


def _i(n: int, x: Any, is_scaled: bool) -> Any:
    size, near = np.abs(x), _i_series(n, x, 28)
    far = fitted(I_FAR[n], 12 / size) / np.sqrt(size)
    far = np.copysign(far, x) if n else far
    if is_scaled:
        return np.where(size < 12, near * np.exp(-size), far)
    return np.where(size < 12, near, times_exp(far, size))


def _k(n: int, x: Any, is_scaled: bool) -> Any:
    near = _near(K_NEAR, n, x, 1) + n / x - (-1) ** n * np.log(x) * _i_series(n, x, 10)
    far = fitted(K_FAR[n], 1 / np.sqrt(x)) / np.sqrt(x)
    near, far = (near * np.exp(x), far) if is_scaled else (near, far * np.exp(-x))
    return cases(x == 0, np.inf, x < 1, near, far)


@row(rule="ELEMENTWISE")
def j0(x: Like, /, out: Any = None) -> Any:
    """The Bessel function of the first kind and order 0."""
    x, done = reals(out, x)
    return done(_j(0, x))


@row(rule="ELEMENTWISE")
def j1(x: Like, /, out: Any = None) -> Any:
    """The Bessel function of the first kind and order 1."""
    x, done = reals(out, x)
    return done(_j(1, x))


@row(rule="ELEMENTWISE")
def y0(x: Like, /, out: Any = None) -> Any:
    """The Bessel function of the second kind and order 0."""
    x, done = reals(out, x)
    return done(_y(0, x))


@row(rule="ELEMENTWISE")
def y1(x: Like, /, out: Any = None) -> Any:
    """The Bessel function of the second kind and order 1."""
    x, done = reals(out, x)
    return done(_y(1, x))


@row(rule="ELEMENTWISE")
def i0(x: Like, /, out: Any = None) -> Any:
    """The modified Bessel function of the first kind and order 0."""
    x, done = reals(out, x)
    return done(_i(0, x, False))


@row(rule="ELEMENTWISE")
def i0e(x: Like, /, out: Any = None) -> Any:
    """exp(-abs(x)) i0(x), without overflow."""
    x, done = reals(out, x)
    return done(_i(0, x, True))


@row(rule="ELEMENTWISE")
def i1(x: Like, /, out: Any = None) -> Any:
    """The modified Bessel function of the first kind and order 1."""
    x, done = reals(out, x)
    return done(_i(1, x, False))


@row(rule="ELEMENTWISE")
def i1e(x: Like, /, out: Any = None) -> Any:
    """exp(-abs(x)) i1(x), without overflow."""
    x, done = reals(out, x)
    return done(_i(1, x, True))


@row(rule="ELEMENTWISE")
def k0(x: Like, /, out: Any = None) -> Any:
    """The modified Bessel function of the second kind and order 0."""
    x, done = reals(out, x)
    return done(_k(0, x, False))


@row(rule="ELEMENTWISE")
def k0e(x: Like, /, out: Any = None) -> Any:
    """exp(x) k0(x), without underflow."""
    x, done = reals(out, x)
    return done(_k(0, x, True))


@row(rule="ELEMENTWISE")
def k1(x: Like, /, out: Any = None) -> Any:
    """The modified Bessel function of the second kind and order 1."""
    x, done = reals(out, x)
    return done(_k(1, x, False))


@row(rule="ELEMENTWISE")
def k1e(x: Like, /, out: Any = None) -> Any:
    """exp(x) k1(x), without underflow."""
    x, done = reals(out, x)
    return done(_k(1, x, True))


def _raised(n: Any, x: Any, value: Any, following: Any, first_order: float) -> tuple[Any, Any]:
    """A function of the second kind n orders further, and the next; that direction is stable."""
    for k in range(steps_for(n)):
        after = 2 * (k + 1 + first_order) / x * following - value
        after = np.where(np.isinf(following), following, after)
        value, following = np.where(k < n, following, value), np.where(k < n, after, following)
    return np.where(np.isnan(n), n, value), following


def yn(n: Like, x: Like, /, out: Any = None) -> Any:
    """The Bessel function of the second kind and a whole order."""
    n, x, done = counted(out, n, x)
    n = np.trunc(n)
    value = _raised(np.abs(n), x, _y(0, x), _y(1, x), 0)[0]
    return done(np.where(n < 0, parity(n) * value, value))


def spherical_yn(n: Like, z: Like, derivative: bool = False) -> Any:
    """The spherical Bessel function of the second kind, or its derivative."""
    n, z, done = reals(None, np.asarray(n).astype(np.int64), z)
    x = np.abs(z)
    first = -np.cos(x) / x
    value, following = _raised(n, x, first, (first - np.sin(x)) / x, 0.5)
    sign = -parity(n)
    if flag(derivative):
        value, sign = np.where(np.isinf(following), np.inf, n / x * value - following), -sign
    return done(cases(n < 0, np.nan, x == np.inf, 0, z < 0, sign * value, value))
