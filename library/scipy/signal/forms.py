"""Forms of a linear system."""

from typing import Any

import numpy as np

from library.core import Array, Like, fresh
from library.numpy._steps import inexact
from library.scipy.signal._filters import (
    denominator,
    fitted,
    gain,
    leading_zeros,
    section_rows,
    short_line,
)


class BadCoefficients(UserWarning):
    """SciPy's warning about a filter's coefficients. The server gives no warnings."""


def normalize(b: Like, a: Like) -> Any:
    """A transfer function without leading zeros, and with 1 for a[0]. b may have several rows."""
    b, a = np.atleast_2d(b), denominator(a)
    if b.ndim > 2:
        raise ValueError(f"the numerator may have two axes, not shape {b.shape}")
    b = b / a[0]
    b = b[:, leading_zeros(np.all(np.abs(b[:, :-1]) <= 1e-14, 0)) :]
    return fresh(b[0] if len(b) == 1 else b), a / a[0]


def tf2zpk(b: Like, a: Like) -> Any:
    """The zeros, poles and gain of a transfer function."""
    b, a = normalize(b, a)
    return np.roots(b), np.roots(a), b[0]


def _with_roots(roots: Like, name: str) -> Array:
    roots = inexact(short_line(roots, name))
    return np.poly(roots) if roots.size else np.ones(1, roots.real.dtype)


def zpk2tf(z: Like, p: Like, k: Any) -> Any:
    """The transfer function with these zeros, poles and gain."""
    return gain(k) * _with_roots(z, "z"), _with_roots(p, "p")


def sos2tf(sos: Like) -> Any:
    """The transfer function of a cascade of second-order sections."""
    sos = section_rows(sos)
    b, a = np.ones(1, sos.dtype), np.ones(1, sos.dtype)
    for section in sos:
        b, a = np.polymul(b, section[:3]), np.polymul(a, section[3:])
    return b, a


def sos2zpk(sos: Like) -> Any:
    """The zeros, poles and gain of a cascade, with two of each for a section."""
    sos = section_rows(sos)
    z, p, k = np.zeros((len(sos), 2), complex), np.zeros((len(sos), 2), complex), 1.0
    for i, section in enumerate(sos):
        zeros, poles, factor = tf2zpk(section[:3], section[3:])
        z[i], p[i], k = fitted(zeros, 2), fitted(poles, 2), k * factor
    return fresh(z.ravel()), fresh(p.ravel()), k
