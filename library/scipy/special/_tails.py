"""The tails of the gamma and beta distributions.

Both densities are log-concave in s, which is log(x) or logit(x). Each function here gives the
logarithms of the lower tail, the upper tail, and the density in s. Near an end those come from a
power series. Elsewhere the smaller tail is integrated by Gauss's rule, as a sum that fuses, so the
work does not grow with the parameters.
"""

import math
from typing import Any

import numpy as np

from library.core import any_true, compute
from library.numpy._steps import horner
from library.scipy.special._steps import divergence, special
from library.scipy.special._stirling import log_rising, log_rising_slightly, stirling_error

# The lower half of Gauss and Legendre's 32 points on [0, 1], from mpmath's roots of the polynomial.
# fmt: off
_NODES = [
    0.4758461671561308, 0.42776401920860174, 0.38035631887393145, 0.33406569885893617,
    0.2893243619346823, 0.2465500455338853, 0.20614212137961885, 0.1684778665348924,
    0.13390894062985517, 0.1027581020160288, 0.07531619313371501, 0.05183942211697394,
    0.03254696203113015, 0.017618872206246784, 0.007194244227365833, 0.0013680690752592183,
]
_WEIGHTS = [
    0.0482700442573639, 0.04781936003963743, 0.04692219954040228, 0.045586939347881945,
    0.043826046502201906, 0.041655962113473374, 0.039096947893535156, 0.03617289705442425,
    0.032911111388180925, 0.029342046739267772, 0.025499029631188087, 0.02141794901111334,
    0.017136931456510716, 0.01269603265463103, 0.008137197365452835, 0.003509305004735048,
]
# fmt: on
# The integral ends where the density has fallen by about exp(-_DEPTH).
_DEPTH = 38
_MOST_ROUNDS = 100
# Beyond this not even the square root of exp(s) is in range.
_WIDEST = 1500


def _bend(t: Any) -> Any:
    """exp(t) - 1 - t."""
    near = t * t * horner([1 / math.factorial(k) for k in range(2, 9)], t)
    return np.where(np.abs(t) < 0.03, near, np.expm1(t) - t)


def _by_quadrature(density: Any, slope: Any, curvature: Any, bend: Any, *parts: Any) -> list[Any]:
    """At a distance u from the mode's far side, the density's logarithm has fallen by
    abs(slope) * u + bend(u, *parts). A positive slope means the upper tail."""

    def fall(u: Any, rate: Any, *parts: Any) -> Any:
        return rate * u + bend(u, *parts)

    rate = np.abs(slope)
    reach = _DEPTH / (rate / 2 + np.hypot(rate / 2, np.sqrt(curvature) * math.sqrt(_DEPTH / 2)))
    for _ in range(2):
        here = fall(reach, rate, *parts)
        power = np.log(fall(1.1 * reach, rate, *parts) / here) / math.log(1.1)
        reach = reach * np.exp(np.log(_DEPTH / here) / power)
    places = reach[..., None] * np.array(_NODES + [1 - node for node in _NODES])
    heights = np.exp(-fall(places, *[each[..., None] for each in (rate, *parts)]))
    tail = density + np.log(reach * np.sum(heights * np.array(_WEIGHTS * 2), -1))
    return [*_ordered(slope > 0, tail, np.log1p(-np.exp(tail))), density]


def _ordered(swaps: Any, first: Any, second: Any) -> list[Any]:
    return [np.where(swaps, second, first), np.where(swaps, first, second)]


def _by_series(a: Any, leading: Any, ratio: Any, count: int) -> list[Any]:
    """The lower tail is exp(leading) times the sum of c(k) a / (a + k), where c(k) / c(k - 1) is
    ratio(k). For a small a its logarithm is small, and accurate enough to give the upper tail."""
    total = 0.0
    for k in range(count, 0, -1):
        total = (total + 1 / (a + k)) * ratio(k)
    lower = np.minimum(np.log1p(total * a) + leading, 0)
    return [lower, np.log(-np.expm1(lower))]


def _log_factorial(a: Any) -> Any:
    return np.where(a < 1, log_rising_slightly(1.0, a), special.gammaln(a + 1))


def _chosen(is_near: Any, near: list[Any], far: list[Any]) -> list[Any]:
    return [np.where(is_near, near[0], far[0]), np.where(is_near, near[1], far[1])]


def gamma_tails(a: Any, x: Any, log_x: Any) -> list[Any]:
    leading, excess = a * log_x - _log_factorial(a), x - a
    near = _by_series(a, leading, lambda k: x * (-1 / k), 24)
    density = np.log(a / (2 * math.pi)) / 2 - divergence(a, x, excess) - stirling_error(a)
    direction = np.where(excess > 0, 1.0, -1.0)
    far = _by_quadrature(density, excess, x, lambda u, x, way: x * _bend(way * u), x, direction)
    return [*_chosen(x <= 2, near, far), np.where(x <= 2, leading + np.log(a) - x, density)]


def _beta_bend(u: Any, total: Any, x: Any, y: Any) -> Any:
    return total * np.log1p(y * _bend(x * u) + x * _bend(-y * u))


def beta_tails(a: Any, b: Any, x: Any, y: Any, log_less: Any) -> list[Any]:
    """y is 1 - x. Only the less of the two need be accurate, and the last is its logarithm."""
    swaps = x > y
    (a, b), x = _ordered(swaps, a, b), np.minimum(x, y)
    y, total = 1 - x, a + b
    less, more = np.minimum(a, b), np.maximum(a, b)
    inverse_beta = log_rising(more, less) - special.gammaln(less)
    slight = log_rising_slightly(b, a) - _log_factorial(a)
    leading = a * log_less + np.where(a < 1, slight, inverse_beta - np.log(a))
    near = _by_series(a, leading, lambda k: x - b * x * (1 / k), 50)
    excess = b * x - a * y
    density = stirling_error(total) - stirling_error(a) - stirling_error(b)
    density = density - divergence(a, total * x, excess) - divergence(b, total * y, -excess)
    density = density + np.log(less * (more / total) / (2 * math.pi)) / 2
    far = _by_quadrature(
        density, excess, total * x * y, _beta_bend, total, *_ordered(excess > 0, x, y)
    )
    is_near = b * x <= 2
    density = np.where(is_near, leading + np.log(a) + b * np.log1p(-x), density)
    return [*_ordered(swaps, *_chosen(is_near, near, far)), density]


def _improved(tails: Any, is_upper: Any, wanted: Any, s: Any, low: Any, high: Any) -> Any:
    """A step of Newton's method on log(-log(tail)), or of bisection where that would leave the
    bounds. They meet once s is found."""
    lower, upper, density = tails(s)
    tail = np.where(is_upper, upper, lower)
    is_below = (tail < wanted) != is_upper
    low, high = np.where(is_below, s, low), np.where(is_below, high, s)
    step = np.log(tail / wanted) * tail * np.exp(tail - density)
    after = np.clip(np.where(is_upper, s + step, s - step), -_WIDEST, _WIDEST)
    is_inside = ((after > low) & (after < high)) | (after == s) | np.isnan(s)
    after = np.where(is_inside, after, (low + high) / 2)
    is_open = (np.abs(after - s) > 4e-16 * np.maximum(np.abs(s), 1)) & ~(
        np.abs(tail - wanted) < 1e-9
    )
    return after, np.where(is_open, low, after), np.where(is_open, high, after)


def place_of(tails: Any, p: Any, q: Any, guess: Any, low: Any, high: Any) -> Any:
    """The s between low and high at which `tails` gives p and q, of which the less is accurate."""
    is_upper, wanted = q < p, np.log(np.minimum(p, q))
    s = np.clip(np.clip(guess, low, high), -_WIDEST, _WIDEST)
    s = np.where(np.isfinite(wanted), s, np.nan)
    low, high = np.clip(low, -_WIDEST, _WIDEST) - 1, np.clip(high, -_WIDEST, _WIDEST) + 1
    for _ in range(_MOST_ROUNDS):
        s, low, high = _improved(tails, is_upper, wanted, s, low, high)
        compute(s, low, high)  # or each round would compute those before it again
        if not any_true(low < high):
            break
    return s
