"""Distributions.

These give counts, which are computed in float64.
"""

from typing import Any

import numpy as np

from library.core import Like, binomial_variate, guard, poisson_variate, row, sample
from library.numpy.random._steps import (
    POSITIVE,
    WIDE,
    counts,
    gamma_values,
    saturated,
    waiting,
    within,
)

_CHANCE = (0.0, 1.0, "must be from 0 to 1")
_SUCCESS = (5e-324, 1.0, "must be above 0 and at most 1")
_BELOW_ONE = (0.0, 1 - 2.0**-53, "must be from 0 up to 1")
_TRIALS = (0.0, 2.0**63, "must be from 0 to 2**63 - 1")
_MEAN = (0.0, 9.223372e18, "must be from 0 to 9.223372e18")


@row(also="poisson")
def poisson(
    lam: Like = 1.0,
    size: Any = None,
    dtype: Any = int,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Counts of events with the mean lam."""
    lam = within(_MEAN, lam, "lam", False)
    return counts(poisson_variate(*sample("u", size, WIDE, (seed, offset, generator), lam)), dtype)


@row(also="binomial")
def binomial(
    n: Like,
    p: Like,
    size: Any = None,
    dtype: Any = int,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Counts of successes in n trials."""
    checked = within(_TRIALS, n, "n", False), within(_CHANCE, p, "p", False)
    keys, rounded, p = sample("u", size, WIDE, (seed, offset, generator), *checked)
    # It counts the rarer outcome, since float64 would round a number of trials above 2^53.
    rare = binomial_variate(keys, np.trunc(rounded), np.where(p > 0.5, 1 - p, p)).astype(np.int64)
    n = np.asarray(n)
    trials = n.astype(np.int64) if n.dtype.kind == "i" else saturated(rounded)
    return counts(np.where(p > 0.5, trials - rare, rare), dtype)


def negative_binomial(
    n: Like,
    p: Like,
    size: Any = None,
    dtype: Any = int,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Counts of failures before n successes."""
    n, p = within(POSITIVE, n, "n", False), within(_SUCCESS, p, "p", False)
    keys, more_keys, n, p = sample("uu", size, WIDE, (seed, offset, generator), n, p)
    mean = (1 - p) / p * gamma_values(keys, n)
    fits = mean < _MEAN[1]
    return counts(
        poisson_variate(more_keys, guard(np.where(fits, mean, 0), ~fits, "parameter")), dtype
    )


def geometric(
    p: Like,
    size: Any = None,
    dtype: Any = int,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Counts of trials up to the first success."""
    u, p = sample("u", size, WIDE, (seed, offset, generator), within(_SUCCESS, p, "p", False))
    return counts(saturated(np.floor(waiting(u) / waiting(p)) + 1), dtype)


def logseries(
    p: Like,
    size: Any = None,
    dtype: Any = int,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Counts from 1 whose chances go as p ** k / k."""
    u, v, p = sample("uu", size, WIDE, (seed, offset, generator), within(_BELOW_ONE, p, "p", False))
    # It is geometric, with a chance of success whose logarithm is uniform.
    level = u * np.log1p(-p)
    rate = -np.where(level > -0.5, np.log(-np.expm1(level)), np.log1p(-np.exp(level)))
    return counts(saturated(np.floor(waiting(v) / rate) + 1), dtype)
