"""Random vectors.

Their components lie along a last axis.
"""

from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    Stream,
    any_true,
    binomial_variate,
    choice,
    guard,
    number,
    real_array,
    row,
    sample,
    sample_vectors,
)
from library.numpy._steps import vector, zero_padded
from library.numpy.random._steps import WIDE, counts, gamma_parts, lifted, reals, working
from library.scipy.special.exponentials import softmax

# More outcomes than this are halved, level by level. Which way they are drawn is part of the seeded
# streams.
_MOST_OUTCOMES_IN_TURN = 16384


def _root(cov: Array, tol: float) -> Any:
    """The symmetric one, which unlike the eigenvectors is the same with every library."""
    values, vectors = np.linalg.eigh(cov)
    root = (vectors * np.sqrt(np.maximum(values, 0))) @ vectors.T
    return guard(root, np.abs(cov).max() * tol < np.abs(root @ root - cov), "covariance")


@row(also="multivariate_normal")
def multivariate_normal(
    mean: Like,
    cov: Like,
    size: Any = None,
    check_valid: str = "warn",
    tol: float = 1e-06,
    *,
    method: str = "svd",
    dtype: Any = float,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Normal vectors with a covariance. Every method gives the same."""
    choice(method, "method", "svd eigh cholesky")
    tol = np.inf if choice(check_valid, "check_valid", "warn raise ignore") == "ignore" else tol
    mean, cov, kept = real_array(mean, WIDE), real_array(cov, WIDE), working(dtype)
    if mean.ndim != 1 or mean.size == 0 or cov.shape != (mean.size, mean.size):
        raise ValueError(
            f"mean must have the shape (n,) and cov (n, n), not {mean.shape} and {cov.shape}"
        )
    (z,) = sample_vectors("n", size, kept, (seed, offset, generator), mean.size)
    mixed = z.reshape(-1, mean.size) @ _root(cov, number(tol)).astype(kept)
    return reals((mean.astype(kept) + mixed).reshape(z.shape), dtype)


def dirichlet(
    alpha: Like,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Shares that sum to 1."""
    alpha = vector(alpha, "alpha", WIDE)
    (keys,) = sample_vectors("u", size, WIDE, (seed, offset, generator), alpha.size)
    if alpha.size == 0:
        return reals(keys, dtype)
    alpha = guard(alpha, alpha < 0, "parameter")
    scale, logarithm = gamma_parts(keys, lifted(alpha, alpha.max()))
    # From their logarithms, so that small ones do not vanish.
    return reals(softmax(logarithm + np.log(scale / scale.max()), -1), dtype)


def _count_by_halving(trials: Array, chances: Array, stream: Stream) -> Any:
    """Each group of outcomes gives a binomial part of its trials to its first half."""
    levels = []
    while chances.size > 1:
        pairs = zero_padded(chances, 0, 0, chances.size % 2).reshape(-1, 2)
        sums = pairs.sum(1)
        levels.append((chances.size, np.where(sums > 0, pairs[:, 0] / sums, 0)))
        chances = sums
    levels.reverse()
    draws = sample_vectors("u", trials.shape, WIDE, stream, *[share.size for _, share in levels])
    totals = trials[..., None]
    for keys, (outcomes, share) in zip(draws, levels, strict=True):
        first = binomial_variate(keys, totals, share)
        both = np.stack([first, totals - first], -1)
        totals = both.reshape(*trials.shape, 2 * share.size)[..., :outcomes]
    return totals


def multinomial(
    n: Like,
    pvals: Like,
    size: Any = None,
    dtype: Any = int,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """How often each outcome comes in n trials."""
    left, chances = np.trunc(real_array(n, WIDE)), vector(pvals, "pvals", WIDE)
    rests = 1 - np.cumsum(chances) + chances
    if any_true(~((left >= 0) & (left < 2.0**53))):
        raise ValueError("n must be from 0 to 2**53 - 1")
    if chances.size == 0 or any_true(~(chances >= 0) | (chances > 1) | (rests < -1e-12)):
        raise ValueError("pvals must be from 0 to 1, and those before the last sum to at most 1")
    left = np.broadcast_to(left, np.shape(left) if size is None else size)
    stream = seed, offset, generator
    if chances.size > _MOST_OUTCOMES_IN_TURN:
        chances = np.concatenate([chances[:-1], np.maximum(rests[-1:], 0)])
        return counts(_count_by_halving(left, chances, stream), dtype)
    # Each outcome takes a binomial part of the trials that those before it left.
    shares, taken = np.where(chances < rests, chances / rests, 1), []
    for place, keys in enumerate(sample("u" * (chances.size - 1), left.shape, WIDE, stream)):
        taken.append(binomial_variate(keys, left, shares[place]))
        left = left - taken[-1]
    return counts(np.stack([*taken, left], -1), dtype)
