"""Special functions."""

import math
from typing import Any

import numpy as np

from library.core import Like, row
from library.numpy._steps import horner
from library.scipy.special._steps import (
    cases,
    divergence,
    log_ratio,
    reals,
    special,
)


@row(rule="ELEMENTWISE")
def entr(x: Like, /, out: Any = None) -> Any:
    """-x log(x), which is 0 at 0 and -inf below."""
    x, done = reals(out, x)
    return done(cases(x < 0, -np.inf, x == 0, 0, -x * np.log(x)))


def _of_positive(x: Any, y: Any, value: Any, at_zero: Any) -> Any:
    is_nan = np.isnan(x) | np.isnan(y)
    return cases(is_nan, np.nan, (x > 0) & (y > 0), value, (x == 0) & (y >= 0), at_zero, np.inf)


@row(rule="ELEMENTWISE")
def rel_entr(x: Like, y: Like, /, out: Any = None) -> Any:
    """x log(x / y), which is 0 where x is 0, and inf outside its domain."""
    x, y, done = reals(out, x, y)
    logarithm = np.where(np.abs(x - y) < y / 2, np.log1p((x - y) / y), log_ratio(x, y))
    return done(_of_positive(x, y, x * logarithm, 0))


@row(rule="ELEMENTWISE")
def kl_div(x: Like, y: Like, /, out: Any = None) -> Any:
    """rel_entr(x, y) - x + y, accurate where x is near y."""
    x, y, done = reals(out, x, y)
    return done(_of_positive(x, y, divergence(x, y, y - x), y))


@row(rule="ELEMENTWISE")
def huber(delta: Like, r: Like, /, out: Any = None) -> Any:
    """A loss that is r**2 / 2 up to delta, and linear beyond."""
    delta, r, done = reals(out, delta, r)
    size = np.abs(r)
    return done(cases(delta < 0, np.inf, size <= delta, r / 2 * r, delta * (size - delta / 2)))


@row(rule="ELEMENTWISE")
def pseudo_huber(delta: Like, r: Like, /, out: Any = None) -> Any:
    """delta**2 (sqrt(1 + (r / delta)**2) - 1), a smooth form of huber."""
    delta, r, done = reals(out, delta, r)
    ratio = delta / np.abs(r)
    loss = np.abs(r) * (delta / (np.hypot(ratio, 1) + ratio))
    return done(cases(delta < 0, np.inf, (delta == 0) | (r == 0), 0, ratio > 1e9, r / 2 * r, loss))


def _transformed(logarithm: Any, power: Any) -> Any:
    exponent, half = power * logarithm, np.exp(power * logarithm / 2)
    is_linear = (power == 0) | (np.abs(exponent) < 1e-17)
    return cases(
        is_linear, logarithm, exponent > 700, half / power * half, np.expm1(exponent) / power
    )


def _restored(y: Any, power: Any) -> Any:
    """The logarithm that `_transformed` takes to y."""
    product = power * y
    logarithm = np.where(
        product == np.inf, np.log(np.abs(power)) + np.log(np.abs(y)), np.log1p(product)
    )
    return np.where((power == 0) | (np.abs(product) < 1e-17), y, logarithm / power)


@row(rule="ELEMENTWISE")
def boxcox(x: Like, lmbda: Like, /, out: Any = None) -> Any:
    """(x**lmbda - 1) / lmbda, which is log(x) where lmbda is 0."""
    x, lmbda, done = reals(out, x, lmbda)
    return done(_transformed(np.log(x), lmbda))


@row(rule="ELEMENTWISE")
def boxcox1p(x: Like, lmbda: Like, /, out: Any = None) -> Any:
    """boxcox of 1 + x."""
    x, lmbda, done = reals(out, x, lmbda)
    return done(_transformed(np.log1p(x), lmbda))


@row(rule="ELEMENTWISE")
def inv_boxcox(y: Like, lmbda: Like, /, out: Any = None) -> Any:
    """The inverse of boxcox."""
    y, lmbda, done = reals(out, y, lmbda)
    return done(np.exp(_restored(y, lmbda)))


@row(rule="ELEMENTWISE")
def inv_boxcox1p(y: Like, lmbda: Like, /, out: Any = None) -> Any:
    """The inverse of boxcox1p."""
    y, lmbda, done = reals(out, y, lmbda)
    return done(np.expm1(_restored(y, lmbda)))


@row(rule="ELEMENTWISE")
def softplus(x: Like, /, out: Any = None) -> Any:
    """log(1 + exp(x)) without overflow."""
    x, done = reals(out, x)
    return done(np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x))))


@row(rule="ELEMENTWISE")
def log_expit(x: Like, /, out: Any = None) -> Any:
    """The logarithm of expit, accurate in both tails."""
    x, done = reals(out, x)
    return done(-softplus(-x))


@row(rule="ELEMENTWISE")
def erfcx(x: Like, /, out: Any = None) -> Any:
    """exp(x**2) erfc(x), without overflow."""
    x, done = reals(out, x)
    # The square of the leading bits is exact, which the exponential needs.
    head = np.trunc(x * 2.0**20) * 2.0**-20
    near = np.exp(head * head) * np.exp((x - head) * (x + head)) * special.erfc(x)
    terms = [math.prod([0.5 - j for j in range(1, k + 1)]) / math.sqrt(math.pi) for k in range(12)]
    return done(cases(x > 12, horner(terms, 1 / (x * x)) / x, x < -27, np.inf, near))


@row(rule="ELEMENTWISE")
def log_ndtr(x: Like, /, out: Any = None) -> Any:
    """The logarithm of ndtr, accurate in both tails."""
    x, done = reals(out, x)
    lower = np.log(erfcx(x * -math.sqrt(0.5)) / 2) - x / 2 * x
    return done(np.where(x < -1, lower, np.log1p(-special.ndtr(-x))))
