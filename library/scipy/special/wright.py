"""Special functions."""

from typing import Any

import numpy as np

from library.core import Like
from library.scipy.special._steps import cases, reals, special

# How many terms are added before the largest, and from it on.
_BEFORE = 80
_AFTER = 112


def _peak(a: Any, b: Any, logarithm: Any) -> tuple[Any, Any]:
    """About where the terms are largest, and their spread. Newton's method seeks log(k)."""
    place = np.maximum(logarithm / (1 + a), 0)
    for _ in range(8):
        part = a * np.exp(place)
        slope = 1 + np.where(a > 0, a * (part / (part + b)), 0)
        place = np.maximum(place - (place + special.xlogy(a, part + b) - logarithm) / slope, 0)
    return np.floor(np.exp(place)), np.sqrt(np.exp(place) / slope)


def wright_bessel(a: Like, b: Like, x: Like, /, out: Any = None) -> Any:
    """The sum of x**k / (k! gamma(a k + b)) over k from 0, for arguments that are not negative."""
    a, b, x, done = reals(out, a, b, x)
    peak, spread = _peak(a, b, np.log(x))
    # The terms are positive, and so smooth that over a wide peak a few stand for all.
    stride = np.maximum(np.floor(spread / 4), 1)
    k = np.arange(-_BEFORE, _AFTER) * stride[..., None] + peak[..., None]
    sizes = special.xlogy(k, x[..., None]) - special.gammaln(k + 1)
    terms = np.exp(sizes - special.gammaln(a[..., None] * k + b[..., None]))
    total = np.sum(np.where(k < 0, 0, terms), -1) * stride
    is_defined = (np.minimum(np.minimum(a, b), x) >= 0) & (a + b < np.inf)
    return done(cases(~is_defined, np.nan, x == np.inf, np.inf, total))
