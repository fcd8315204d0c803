"""Statistics from SciPy."""

from typing import Any

import numpy as np

from library.core import Array, Like, count_along, fresh, number, real_array
from library.numpy._steps import squared_size, wide
from library.scipy.stats._samples import Samples, relative_entropy, result_dtype


def trim_mean(
    a: Like,
    proportiontocut: float,
    axis: Any = 0,
    *,
    nan_policy: str = "propagate",
    keepdims: bool = False,
) -> Any:
    """The mean without that share of the smallest elements, and as many of the largest."""
    values, share = np.atleast_1d(a), number(proportiontocut)
    samples = Samples([values], axis, nan_policy)
    if not 0 <= 2 * int(share * samples.length) <= samples.length:
        raise ValueError(f"a share of {share} cannot be cut from both ends")
    cut = (share * samples.count).astype(np.int64)
    # The sample goes to a new last axis, where NaN is sorted to the end.
    shape = [1 if each in samples.axes else n for each, n in enumerate(values.shape)]
    moved = np.moveaxis(values, samples.axes, tuple(range(-len(samples.axes), 0)))
    ordered = np.sort(moved.reshape((*shape, samples.length)))
    ranks = count_along(1, 0, samples.length)
    is_kept = (ranks >= cut[..., None]) & (ranks < (samples.count - cut)[..., None])
    terms = np.where(is_kept | (np.isnan(ordered) & (not samples.omits)), wide(ordered), 0)
    return samples.finish(
        np.sum(terms, -1) / np.maximum(samples.count - 2 * cut, 0), result_dtype(a), keepdims
    )


def entropy(
    pk: Like,
    qk: Like = None,
    base: float | None = None,
    axis: Any = 0,
    *,
    nan_policy: str = "propagate",
    keepdims: bool = False,
) -> Any:
    """Shannon's entropy of a distribution, or that relative to qk. Both are scaled to sum to 1."""
    if base is not None and number(base) <= 0:
        raise ValueError(f"base must be positive, not {base}")
    given = [np.atleast_1d(real_array(each)) for each in (pk, qk) if each is not None]
    arrays = [wide(each) for each in np.broadcast_arrays(*given)]
    samples = Samples(arrays, axis, nan_policy)
    p, q = [each / samples.total(each) for each in (arrays[0], arrays[-1])]
    total = samples.total(
        -relative_entropy(p, np.ones(())) if qk is None else relative_entropy(p, q)
    )
    dtype = np.promote_types(result_dtype(*given), np.float32)
    return samples.finish(total if base is None else total / np.log(number(base)), dtype, keepdims)


def _scores(
    scores: Like, compare: Like, axis: Any, ddof: float, nan_policy: str, are_one: bool
) -> Any:
    values, dtype = wide(np.asarray(compare)), result_dtype(scores, compare)
    samples = Samples([values], axis, nan_policy)
    mean, freedom = samples.mean(values), samples.count - number(ddof)
    spread = np.sqrt(
        samples.total(squared_size(values - mean)) / np.where(freedom > 0, freedom, np.nan)
    )
    if are_one:
        # A spread that is no more than the mean's rounding error is none.
        spread = np.where(spread <= np.finfo(dtype).eps * np.abs(mean), np.nan, spread)
    return fresh(((wide(np.asarray(scores)) - mean) / spread).astype(dtype))


def zscore(a: Like, axis: Any = 0, ddof: int = 0, nan_policy: str = "propagate") -> Any:
    """How many standard deviations each element is above the mean."""
    return _scores(a, a, axis, ddof, nan_policy, True)


def zmap(
    scores: Like, compare: Like, axis: Any = 0, ddof: int = 0, nan_policy: str = "propagate"
) -> Any:
    """The same with the mean and the deviation of another array."""
    return _scores(scores, compare, axis, ddof, nan_policy, False)


def _log_variance(samples: Samples, logs: Array, power: float) -> Any:
    """Of the transformed data. The largest power is taken out, so that none overflows."""
    terms, scale = logs, 0
    if power != 0 and samples.length > 0:
        top = np.max(samples.kept(power * logs, -np.inf), samples.axes, keepdims=True)
        terms, scale = np.expm1(power * logs - top) / power, 2 * top
    return np.log(samples.mean(np.square(terms - samples.mean(terms)))) + scale


def boxcox_llf(
    lmb: float, data: Like, *, axis: Any = 0, keepdims: bool = False, nan_policy: str = "propagate"
) -> Any:
    """The logarithm of the likelihood that Box and Cox's transformation makes the data normal."""
    values, power = np.atleast_1d(real_array(data, np.float64)), number(lmb)
    samples, logs = (
        Samples([values], axis, nan_policy),
        np.where(values > 0, np.log(values), np.nan),
    )
    likelihood = (power - 1) * samples.total(logs) - samples.count / 2 * _log_variance(
        samples, logs, power
    )
    return samples.finish(likelihood, result_dtype(data), keepdims)
