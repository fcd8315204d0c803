"""Special functions."""

import math
from typing import Any

import numpy as np

from library.core import Like, row
from library.scipy.special._steps import cases, reals


def _means(b: Any, count: int) -> list[tuple[Any, Any]]:
    """The steps of the arithmetic-geometric mean of 1 and b."""
    steps = [(1.0, b)]
    for _ in range(count):
        a, b = steps[-1]
        steps.append(((a + b) / 2, np.sqrt(a * b)))
    return steps


@row(rule="ELEMENTWISE")
def ellipkm1(p: Like, /, out: Any = None) -> Any:
    """ellipk(1 - p), accurate near 0."""
    p, done = reals(out, p)
    # Twelve steps bring together the farthest numbers that float64 has.
    return done(np.where(p == 0, np.inf, math.pi / 2 / _means(np.sqrt(p), 12)[-1][0]))


@row(rule="ELEMENTWISE")
def ellipk(m: Like, /, out: Any = None) -> Any:
    """The complete elliptic integral of the first kind."""
    m, done = reals(out, m)
    return done(ellipkm1(1 - m))


def _carlson(x: Any, y: Any) -> tuple[Any, Any]:
    """His symmetric integrals RF and RD of x, y and 1, by duplication and a series of order 5."""
    z, total, count = 1.0, 0.0, 14
    for k in range(count):
        rx, ry, rz = np.sqrt(x), np.sqrt(y), np.sqrt(z)
        shift = rx * (ry + rz) + ry * rz
        total = total + 3 / 4**k / (rz * (z + shift))
        x, y, z = (x + shift) / 4, (y + shift) / 4, (z + shift) / 4
    mean = (x + y + z) / 3
    u, v = 1 - x / mean, 1 - y / mean
    e2, e3 = u * v - (u + v) ** 2, -u * v * (u + v)
    first = (1 + e2 * (e2 / 24 - 0.1 - 3 / 44 * e3) + e3 / 14) / np.sqrt(mean)
    mean = (x + y + 3 * z) / 5
    uv, w = (1 - x / mean) * (1 - y / mean), 1 - z / mean
    e2, e3, e4 = uv - 6 * w * w, (3 * uv - 8 * w * w) * w, 3 * (uv - w * w) * w * w
    series = (
        1 + e2 * (9 / 88 * e2 - 3 / 14 - 9 / 52 * e3) + e3 / 6 - 3 / 22 * e4 + 3 / 26 * uv * w**3
    )
    return first, total + series / 4**count / mean / np.sqrt(mean)


def _integrals(sine: Any, cosine: Any, m: Any) -> tuple[Any, Any]:
    """Of both kinds, up to a right angle."""
    first, third = _carlson(cosine * cosine, cosine * cosine + (1 - m) * sine * sine)
    return sine * first, np.where(m == 1, sine, sine * (first - m * sine * sine / 3 * third))


@row(rule="ELEMENTWISE")
def ellipe(m: Like, /, out: Any = None) -> Any:
    """The complete elliptic integral of the second kind."""
    m, done = reals(out, m)
    return done(np.where(m == -np.inf, np.inf, _integrals(1.0, 0.0, m)[1]))


def _incomplete(phi: Any, m: Any, kind: int, complete: Any) -> Any:
    sine, cosine = np.sin(phi), np.cos(phi)
    sine = np.where(cosine < 0, -sine, sine)
    halves = np.rint((phi - np.arctan2(sine, np.abs(cosine))) / math.pi)
    value = _integrals(sine, cosine, m)[kind] + np.where(halves == 0, 0, 2 * halves * complete)
    return cases(~(m <= 1), np.nan, np.isinf(phi), phi, value)


@row(rule="ELEMENTWISE")
def ellipkinc(phi: Like, m: Like, /, out: Any = None) -> Any:
    """The elliptic integral of the first kind up to the angle phi."""
    phi, m, done = reals(out, phi, m)
    value = _incomplete(phi, m, 0, ellipk(m))
    is_infinite = (m == 1) & (np.abs(phi) >= math.pi / 2)
    return done(cases(is_infinite, phi * np.inf, m == -np.inf, 0 * phi, value))


@row(rule="ELEMENTWISE")
def ellipeinc(phi: Like, m: Like, /, out: Any = None) -> Any:
    """The elliptic integral of the second kind up to the angle phi."""
    phi, m, done = reals(out, phi, m)
    return done(np.where(m == -np.inf, phi * np.inf, _incomplete(phi, m, 1, ellipe(m))))


def ellipj(u: Like, m: Like, /, out: Any = None) -> Any:
    """Jacobi's sn, cn and dn, and the amplitude, for m from 0 to 1."""
    u, m, done = reals(out, u, m)
    steps = _means(np.sqrt(np.where(m < 0, np.nan, 1 - m)), 9)
    angle = 2**9 * steps[-1][0] * u
    for k in range(9, 0, -1):
        (a, b), sine = steps[k], np.sin(angle)
        gap = (steps[k - 1][0] - steps[k - 1][1]) / 2
        # Landen's arcsine, in a form that keeps its digits as m nears 1.
        angle = (angle + np.arctan2(gap * sine, np.hypot(a * np.cos(angle), b * sine))) / 2
    angle = np.where(m == 1, np.arctan(np.sinh(u)), angle)
    sn, cn = np.sin(angle), np.where(m == 1, 1 / np.cosh(u), np.cos(angle))
    return done((sn, cn, np.hypot(cn, steps[0][1] * sn), angle))
