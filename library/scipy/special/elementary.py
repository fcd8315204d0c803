"""Special functions."""

import math
from typing import Any

import numpy as np

from library.core import Like, join, row
from library.scipy.special._steps import (
    cases,
    real_or_complex,
    reals,
    times_exp,
    turned,
)
from library.scipy.special._stirling import complex_expm1


@row(rule="ELEMENTWISE")
def cbrt(x: Like, /, out: Any = None) -> Any:
    """The cube root."""
    x, done = reals(out, x)
    return done(np.cbrt(x))


@row(rule="ELEMENTWISE")
def exp2(x: Like, /, out: Any = None) -> Any:
    """2**x."""
    x, done = reals(out, x)
    return done(np.exp2(x))


@row(rule="ELEMENTWISE")
def exp10(x: Like, /, out: Any = None) -> Any:
    """10**x."""
    x, done = reals(out, x)
    return done(10**x)


@row(rule="ELEMENTWISE")
def round(x: Like, /, out: Any = None) -> Any:
    """The nearest whole number; of two, the even one."""
    x, done = reals(out, x)
    return done(np.rint(x))


def sinc(x: Like) -> Any:
    """As NumPy's."""
    return np.sinc(x)


@row(rule="ELEMENTWISE")
def log1p(x: Like, /, out: Any = None) -> Any:
    """log(1 + x), accurate near 0 also for complex numbers."""
    x, done = real_or_complex(out, x)
    if x.dtype.kind == "f":
        return done(np.log1p(x))
    far = np.log(join(x.real + 1, x.imag))
    near = np.log1p(x.real * (2 + x.real) + x.imag * x.imag) / 2
    return done(join(np.where(np.abs(x) < 0.5, near, far.real), far.imag))


@row(rule="ELEMENTWISE")
def expm1(x: Like, /, out: Any = None) -> Any:
    """exp(x) - 1, accurate near 0 also for complex numbers."""
    x, done = real_or_complex(out, x)
    return done(np.expm1(x) if x.dtype.kind == "f" else complex_expm1(x))


@row(rule="ELEMENTWISE")
def exprel(x: Like, /, out: Any = None) -> Any:
    """(exp(x) - 1) / x, which is 1 at 0."""
    x, done = reals(out, x)
    return done(cases(x == 0, 1, x > 800, np.inf, x > 700, times_exp(1 / x, x), np.expm1(x) / x))


@row(rule="ELEMENTWISE")
def cosm1(x: Like, /, out: Any = None) -> Any:
    """cos(x) - 1, accurate near 0."""
    x, done = reals(out, x)
    return done(-2 * np.sin(x / 2) ** 2)


@row(rule="ELEMENTWISE")
def powm1(x: Like, y: Like, /, out: Any = None) -> Any:
    """x**y - 1, accurate near 0."""
    x, y, done = reals(out, x, y)
    power = x**y
    is_near = (np.abs(power - 1) < 0.5) & (y != 0) & (np.abs(x) != 1)
    return done(np.where(is_near, np.expm1(y * np.log(np.abs(x))), power - 1))


@row(rule="ELEMENTWISE")
def radian(d: Like, m: Like, s: Like, /, out: Any = None) -> Any:
    """Degrees, minutes and seconds in radians."""
    d, m, s, done = reals(out, d, m, s)
    return done(((d * 60 + m) * 60 + s) * (math.pi / 648000))


@row(rule="ELEMENTWISE")
def sindg(x: Like, /, out: Any = None) -> Any:
    """The sine of degrees."""
    x, done = reals(out, x)
    return done(turned(x, 90)[0])


@row(rule="ELEMENTWISE")
def cosdg(x: Like, /, out: Any = None) -> Any:
    """The cosine of degrees."""
    x, done = reals(out, x)
    return done(turned(x, 90)[1])


def _quotient(x: Any, above: Any, below: Any) -> Any:
    ratio = above / below
    return cases(below == 0, np.inf, np.abs(np.fmod(x, 90)) == 45, np.sign(ratio), ratio)


@row(rule="ELEMENTWISE")
def tandg(x: Like, /, out: Any = None) -> Any:
    """The tangent of degrees."""
    x, done = reals(out, x)
    sine, cosine = turned(x, 90)
    return done(_quotient(x, sine, cosine))


@row(rule="ELEMENTWISE")
def cotdg(x: Like, /, out: Any = None) -> Any:
    """The cotangent of degrees."""
    x, done = reals(out, x)
    sine, cosine = turned(x, 90)
    return done(_quotient(x, cosine, sine))
