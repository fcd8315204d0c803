"""Special functions."""

import math
from typing import Any

import numpy as np

from library.core import Like, check, choice, flag, integer, real_array, row
from library.scipy.special._steps import (
    TINY,
    cases,
    is_pole,
    is_whole,
    parity,
    real_or_complex,
    reals,
    sin_pi,
    special,
)
from library.scipy.special._stirling import FAR, complex_loggamma, rising_rest


@row(rule="ELEMENTWISE")
def gammasgn(x: Like, /, out: Any = None) -> Any:
    """The sign of gamma; NaN at its negative poles."""
    x, done = reals(out, x)
    is_undefined = np.isnan(x) | (is_pole(x) & (x < 0))
    return done(cases(is_undefined, np.nan, x < 0, parity(np.floor(x)), np.copysign(1, x)))


@row(rule="ELEMENTWISE")
def loggamma(z: Like, /, out: Any = None) -> Any:
    """The principal branch of the logarithm of gamma; NaN for a negative real number."""
    z, done = real_or_complex(out, z)
    if z.dtype.kind == "c":
        return done(complex_loggamma(z))
    return done(np.where(z < 0, np.nan, special.gammaln(z)))


@row(rule="ELEMENTWISE")
def rgamma(z: Like, /, out: Any = None) -> Any:
    """1 / gamma(z), which is 0 at the poles."""
    z, done = real_or_complex(out, z)
    inverse = np.exp(-complex_loggamma(z)) if z.dtype.kind == "c" else 1 / special.gamma(z)
    return done(cases(np.abs(z) < 1e-17, z, is_pole(z), 0, inverse))


def multigammaln(a: Like, d: int) -> Any:
    """The logarithm of the gamma function of d dimensions."""
    a = real_array(a, np.float64)
    if np.ndim(d) > 0 or d != int(d):
        raise ValueError("d must be one whole number")
    check(~(a <= (d - 1) / 2), ValueError("a must be greater than (d - 1) / 2"))
    total = np.sum(special.gammaln(a[..., None] - np.arange(int(d)) / 2), -1)
    return total + d * (d - 1) / 4 * math.log(math.pi)


def _is_normal(x: Any) -> Any:
    return np.isfinite(x) & (np.abs(x) >= TINY)


def _rising(z: Any, m: Any) -> tuple[Any, Any, Any]:
    """gamma(z + m) / gamma(z) directly, which can leave the range on the way, and then as the
    logarithm of its size and its sign."""
    is_left, ends_left = z <= 0, z + m <= 0
    # Each argument left of 0 is reflected, which puts its gamma function on the other side.
    sines = np.where(is_left, sin_pi(z), math.pi) / np.where(ends_left, sin_pi(z, m), math.pi)
    factor = np.where(is_left & ends_left & is_whole(m), parity(m), sines)
    start, end = np.where(is_left, 1 - z, z), np.where(ends_left, 1 - (z + m), z + m)
    first, last = special.gamma(start), special.gamma(end)
    above = np.where(is_left, first, 1) * np.where(ends_left, 1, last)
    direct = above / (np.where(is_left, 1, first) * np.where(ends_left, last, 1))
    first, last = special.gammaln(start), special.gammaln(end)
    logarithm = np.where(is_left, first, -first) + np.where(ends_left, -last, last)
    is_far = (is_left == ends_left) & (np.minimum(start, end) >= FAR)
    rest, base = rising_rest(np.where(is_left, end, start), m), np.where(is_left, start, end)
    direct = np.where(is_far, base**m * np.exp(rest), direct)
    logarithm = np.where(is_far, m * np.log(base) + rest, logarithm)
    return factor * direct, logarithm + np.log(np.abs(factor)), np.sign(factor)


def _best(direct: Any, logarithm: Any, sign: Any) -> Any:
    return np.where(_is_normal(direct), direct, sign * np.exp(logarithm))


@row(rule="ELEMENTWISE")
def poch(z: Like, m: Like, /, out: Any = None) -> Any:
    """The rising factorial, gamma(z + m) / gamma(z)."""
    z, m, done = reals(out, z, m)
    value = _best(*_rising(z, m))
    value = np.where(is_whole(z) & is_whole(m) & (m > 0), np.rint(value), value)
    is_infinite = (z + m <= 0) & (sin_pi(z, m) == 0) & ~is_pole(z)
    return done(cases(m == 0, 1, is_infinite, np.inf, z == np.inf, z**m, value))


def _beta(a: Any, b: Any) -> tuple[Any, Any, Any]:
    """As `_rising`."""
    is_ordered = np.where(a == -b, a < b, np.abs(a) >= np.abs(b))
    a, b = np.where(is_ordered, a, b), np.where(is_ordered, b, a)
    direct, logarithm, sign = _rising(a, b)
    is_infinite = is_pole(b) | (is_pole(a) & ~is_whole(b))
    logarithm = cases(
        is_infinite, np.inf, (a == np.inf) & (b > 0), -np.inf, special.gammaln(b) - logarithm
    )
    return (
        special.gamma(b) / np.where(is_infinite, 0, direct),
        logarithm,
        np.where(is_infinite, 1, sign * gammasgn(b)),
    )


@row(rule="ELEMENTWISE")
def beta(a: Like, b: Like, /, out: Any = None) -> Any:
    """gamma(a) gamma(b) / gamma(a + b)."""
    a, b, done = reals(out, a, b)
    return done(_best(*_beta(a, b)))


@row(rule="ELEMENTWISE")
def betaln(a: Like, b: Like, /, out: Any = None) -> Any:
    """The logarithm of beta's size."""
    a, b, done = reals(out, a, b)
    direct, logarithm, _ = _beta(a, b)
    return done(np.where(_is_normal(direct), np.log(np.abs(direct)), logarithm))


@row(rule="ELEMENTWISE")
def binom(x: Like, y: Like, /, out: Any = None) -> Any:
    """The binomial coefficient of real numbers."""
    x, y, done = reals(out, x, y)
    less, more = np.minimum(y, x - y), np.maximum(y, x - y)
    # Reflected, the gamma function of `less` cancels against that of `more`.
    is_reflected = (less < -0.5) & (np.abs(less) > np.abs(x))
    sine = np.where(less == y, sin_pi(-y), sin_pi(y, -x)) / math.pi
    direct, logarithm, sign = _rising(more + 1, np.where(is_reflected, -1 - x, less))
    other, power = np.where(is_reflected, x, less) + 1, np.where(is_reflected, 1.0, -1.0)
    factor, size = np.where(is_reflected, sine, 1), special.gamma(other)
    direct = np.where(is_reflected, factor * size * direct, direct / size)
    logarithm = logarithm + power * special.gammaln(other) + np.log(np.abs(factor))
    value = _best(direct, logarithm, sign * gammasgn(other) * np.sign(factor))
    value = np.where(is_whole(x) & is_whole(y), np.rint(value), value)
    is_zero = is_pole(y + 1) | (is_pole(x - y + 1) & (sine == 0))
    return done(
        cases(is_pole(x + 1) | np.isnan(x), np.nan, y == 0, 1, is_zero, 0, x == np.inf, x**y, value)
    )


def comb(N: Like, k: Like, *, exact: bool = False, repetition: bool = False) -> Any:
    """The ways to choose k of N; with `exact`, as a Python integer."""
    if flag(repetition):
        return comb(np.maximum(np.add(N, k) - 1, np.where(np.equal(k, 0), 0, -1)), k, exact=exact)
    if flag(exact):
        return math.comb(integer(N), integer(k)) if min(N, k) >= 0 else 0
    n, k, done = reals(None, N, k)
    return done(np.where((k >= 0) & (k <= n), binom(n, k), 0))


def perm(N: Like, k: Like, exact: bool = False) -> Any:
    """The ways to choose k of N in order; with `exact`, as a Python integer."""
    if flag(exact):
        return math.perm(integer(N), integer(k)) if min(N, k) >= 0 else 0
    n, k, done = reals(None, N, k)
    return done(np.where((k >= 0) & (k <= n), poch(n - k + 1, k), 0))


def factorial(n: Like, exact: bool = False, extend: str = "zero") -> Any:
    """gamma(n + 1), and 0 below 0; with `exact`, of one number as a Python integer."""
    if choice(extend, "extend", "zero complex") == "complex" or (flag(exact) and np.ndim(n) > 0):
        raise NotImplementedError("extend='complex', and exact=True for arrays, are not supported")
    if exact:
        return math.factorial(integer(n)) if n >= 0 else 0
    n, done = reals(None, np.asarray(n) + np.float64(0))
    value = special.gamma(n + 1)
    return done(cases(n < 0, 0, is_whole(n), np.rint(value), value))
