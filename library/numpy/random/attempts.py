"""Distributions.

These make a fixed number of attempts, so that they fuse and never wait. There are so many that
about one value in 10**15 is left unfinished.
"""

from typing import Any

import numpy as np

from library.core import Array, Like, binomial_variate, choice, guard, sample, sample_vectors
from library.numpy._steps import count_of, indices_of, vector, zero_padded
from library.numpy.random._steps import NOT_NEGATIVE, WIDE, counts, reals, saturated, within

_ABOVE_ONE = (1 + 2.0**-52, np.inf, "must be above 1")
_ITEMS = (0.0, 2.0**52, "must be from 0 to 2**52")
_SPLITS = 8
_SINGLE_PICKS = 24
_URN_DRAWS = 2 * _SPLITS + _SINGLE_PICKS


def vonmises(
    mu: Like,
    kappa: Like,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
) -> Any:
    """Angles from -pi to pi, gathered about mu."""
    kappa = within(NOT_NEGATIVE, kappa, "kappa")
    *draws, mu, kappa = sample("uu" * 32, size, WIDE, (seed, offset, None), mu, kappa)
    # Best and Fisher's wrapped Cauchy proposal, in tangents of half the angle, which do not cancel.
    least = 0.5 + 0.5 / (np.hypot(1, 2 * kappa) + 2 * kappa)
    width, found = np.sqrt(least / (2 * kappa + least)), 0 * draws[0]
    for u, v in zip(draws[::2], draws[1::2], strict=True):
        tangent = width * np.tan(np.pi * (u - 0.5))
        level = least + 2 * kappa * tangent * tangent / (1 + tangent * tangent)
        found = np.where(v > level * np.exp(1 - level), found, tangent)
    angle = mu + 2 * np.arctan(found)
    return reals(
        np.where(np.abs(angle) <= np.pi, angle, (angle + np.pi) % (2 * np.pi) - np.pi), dtype
    )


def zipf(
    a: Like,
    size: Any = None,
    dtype: Any = int,
    *,
    seed: Any = None,
    offset: int = 0,
) -> Any:
    """Counts from 1 whose chances go as k ** -a, as far as int64 reaches."""
    a = within(_ABOVE_ONE, a, "a", False)
    *draws, a = sample("u" * 10, size, WIDE, (seed, offset, None), a)
    rise = 1 - np.minimum(a, 2000)

    def area(x: Any) -> Any:
        """Under x ** -a, from 1 on."""
        return np.expm1(rise * np.log(x)) / rise

    # The curve is convex, so the area around each k holds its chance, with little to spare.
    first, last, found = area(1.5) - 1, area(2.0**63), np.ones_like(draws[0])
    for u in draws:
        level = first + u * (last - first)
        k = np.maximum(np.rint(np.exp(np.log1p(rise * level) / rise)), 1)
        found = np.where((k > 1e7) | (level >= area(k + 0.5) - k ** (rise - 1)), k, found)
    return counts(saturated(found), dtype)


def _good_among(draws: Any, good: Any, bad: Any, wanted: Any) -> Any:
    """Every item is picked with the same chance. The few that are then missing are picked from the
    others in the same way, or the few too many are put back."""
    found: Any = 0.0
    sign: Any = 1.0
    for split in range(_SPLITS):
        chance = wanted / np.maximum(good + bad, 1)
        hits = binomial_variate(draws[2 * split], good, chance)
        misses = binomial_variate(draws[2 * split + 1], bad, chance)
        is_over, found = hits + misses > wanted, found + sign * hits
        good, bad = np.where(is_over, hits, good - hits), np.where(is_over, misses, bad - misses)
        wanted, sign = np.abs(wanted - hits - misses), np.where(is_over, -sign, sign)
    total, left = good + bad, good
    for step, u in enumerate(draws[2 * _SPLITS :]):
        left = left - ((step < wanted) & (u * (total - step) < left))
    return found + sign * (good - left)


def hypergeometric(
    ngood: Like,
    nbad: Like,
    nsample: Like,
    size: Any = None,
    dtype: Any = int,
    *,
    seed: Any = None,
    offset: int = 0,
) -> Any:
    """Counts of good items among nsample that are picked without replacement."""
    given = {"ngood": ngood, "nbad": nbad, "nsample": nsample}
    checked = [np.trunc(within(_ITEMS, each, name, False)) for name, each in given.items()]
    *draws, good, bad, wanted = sample("u" * _URN_DRAWS, size, WIDE, (seed, offset, None), *checked)
    if not all([isinstance(each, (int, float)) for each in given.values()]):
        wanted = guard(wanted, wanted > good + bad, "parameter")
    elif nsample > ngood + nbad:
        raise ValueError("nsample must not exceed ngood + nbad")
    return counts(_good_among(draws, good, bad, wanted), dtype)


def multivariate_hypergeometric(
    colors: Like,
    nsample: int,
    size: Any = None,
    method: str = "marginals",
    *,
    seed: Any = None,
    offset: int = 0,
) -> Any:
    """The same for items of several colours: a count of each."""
    choice(method, "method", "marginals count")
    stock: Array = within(_ITEMS, vector(indices_of(colors), "colors"), "colors", False)
    wanted: Any = np.full(1, count_of(nsample, "nsample"), WIDE)
    wanted = guard(wanted, wanted > np.sum(stock), "parameter")
    # Each round shares the picks of a group of colours between its halves.
    rounds = max(stock.size - 1, 1).bit_length()
    lengths = [2**depth for depth in range(rounds) for _ in range(_URN_DRAWS)]
    draws = sample_vectors("u", size, WIDE, (seed, offset, None), *lengths)
    padded = zero_padded(stock, 0, 0, 2**rounds - stock.size)
    for depth in range(rounds):
        halves = padded.reshape(2**depth, 2, -1).sum(-1)
        own = draws[depth * _URN_DRAWS : (depth + 1) * _URN_DRAWS]
        first = _good_among(own, halves[:, 0], halves[:, 1], wanted)
        wanted = np.stack([first, wanted - first], -1).reshape(*first.shape[:-1], 2 << depth)
    return counts(wanted[..., : stock.size], int)
