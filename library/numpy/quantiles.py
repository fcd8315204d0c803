"""Quantiles and averages.

Quantiles interpolate in float64, and never overwrite their input.
"""

import math
from typing import Any

import numpy as np

from library.core import (
    Array,
    DType,
    Like,
    axes_of,
    choice,
    flag,
    fresh,
    guard,
    into,
    peek_all,
    pick,
    real_array,
    require_cast,
    row,
)
from library.numpy._ranks import Ranks, between, is_choosing, rounded
from library.numpy._selection import is_worth_selecting
from library.numpy._steps import is_inexact, spread_weights, wide

_METHODS = (
    "linear midpoint averaged_inverted_cdf interpolated_inverted_cdf hazen weibull median_unbiased "
    "normal_unbiased lower higher nearest inverted_cdf closest_observation"
)


def _float_dtype(a: Array) -> DType:
    return a.dtype if is_inexact(a.dtype) else np.dtype(np.float64)


def _median(given: Like, axis: Any, keepdims: bool, skips_nan: bool) -> Any:
    a = np.asarray(given)
    ranks = Ranks(a, axis, keepdims, skips_nan)
    below = ranks.last >> 1
    above = ranks.last - below
    low, high = [wide(each) for each in ranks.ranked(below, above)]
    middle = np.where(below == above, low, (low + high) * 0.5)
    return ranks.with_nan(middle).astype(_float_dtype(a)).reshape(ranks.shape)


@row(rule="MEAN")
def median(
    a: Like,
    axis: Any = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Any:
    """The middle value over axes."""
    flag(overwrite_input)
    return into(out, _median(a, axis, keepdims, False))


@row(rule="MEAN")
def nanmedian(
    a: Like,
    axis: Any = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Any:
    """As median, without NaN."""
    flag(overwrite_input)
    return into(out, _median(a, axis, keepdims, True))


def _precision(of_q: DType, method: str, length: int) -> DType:
    """Where a rounding decides between two elements it is NumPy's, in the dtype of q, so that
    float32(0.7) of 10 is 7. That dtype must be able to count the row."""
    jumps = is_choosing(method) or method in ("midpoint", "averaged_inverted_cdf")
    return (
        of_q
        if jumps and length <= 2 ** (11 if of_q == np.float16 else 24)
        else np.dtype(np.float64)
    )


def _linear_of_all(a: Array, q: Array, whole: int) -> Any:
    """The commonest case, in a third of the steps. q is on the host."""
    for each in peek_all(q):
        if not 0 <= each <= whole:
            raise ValueError("quantiles must lie from 0 to 1, and percentiles from 0 to 100")
    ordered, place = np.sort(a, None), q / whole * (a.size - 1)
    below = np.floor(place)
    values = between(pick(ordered, below), pick(ordered, below + 1), place - below)
    return np.where(np.isnan(ordered[-1]), np.nan, values)


def _quantile(
    data: Like,
    given: Like,
    axis: Any,
    method: str,
    keepdims: bool,
    weights: Like,
    skips_nan: bool,
    whole: int,
) -> Any:
    """`whole` is 1, or 100 for percentages."""
    a, q = real_array(data), np.asarray(given)
    if q.ndim > 2:
        raise ValueError(f"q has too many axes: its shape is {q.shape}")
    if choice(method, "method", _METHODS) != "inverted_cdf" and weights is not None:
        raise ValueError("weights need method='inverted_cdf', as in NumPy")
    is_plain = method == "linear" and axis is None and keepdims is False and not skips_nan
    is_few = not isinstance(given, (np.ndarray, np.generic)) and q.size <= 16
    is_few = is_few and (q.dtype == np.float64 or (whole > 1 and q.dtype == np.int64))
    if (
        is_plain
        and is_few
        and a.size > 0
        and a.dtype.kind == "f"
        and not is_worth_selecting(a, a.size)
    ):
        values = _linear_of_all(a, q, whole)
        return values.astype(a.dtype) if q.ndim == 0 else values
    if weights is not None:
        weights = spread_weights(real_array(weights, np.float64), a, axis)
    ranks = Ranks(a, axis, keepdims, skips_nan, weights)
    require_cast(q.dtype, np.float64, "safe")
    # NumPy takes an element as it is where the quantile is the integer 0 or 1.
    method = "lower" if not is_inexact(q.dtype) and whole == 1 and method == "linear" else method
    of_q = _float_dtype(q)
    dtype = _float_dtype(a) if type(given) in (bool, int, float) else np.result_type(a, of_q)
    precision = _precision(of_q, method, ranks.rows.shape[1])
    shares = wide(q).reshape(q.size, 1)
    shares = shares if whole == 1 else rounded(shares / whole, precision)
    is_valid = (shares >= 0) & (shares <= 1)
    shares = guard(np.where(is_valid, shares, 0), ~is_valid, "quantile")
    if ranks.weights is None:
        values = ranks.with_nan(ranks.choose(shares, method, precision))
    else:
        values = ranks.with_nan(ranks.choose_by_weight(shares, ranks.weights, of_q))
    return (values if is_choosing(method) else values.astype(dtype)).reshape(q.shape + ranks.shape)


def quantile(
    a: Like,
    q: Like,
    axis: Any = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: Like = None,
) -> Any:
    """Quantiles over axes, by any of NumPy's 13 methods."""
    flag(overwrite_input)
    return into(out, _quantile(a, q, axis, method, keepdims, weights, False, 1))


def nanquantile(
    a: Like,
    q: Like,
    axis: Any = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: Like = None,
) -> Any:
    """As quantile, without NaN."""
    flag(overwrite_input)
    return into(out, _quantile(a, q, axis, method, keepdims, weights, True, 1))


def percentile(
    a: Like,
    q: Like,
    axis: Any = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: Like = None,
) -> Any:
    """As quantile, with q from 0 to 100."""
    flag(overwrite_input)
    return into(out, _quantile(a, q, axis, method, keepdims, weights, False, 100))


def nanpercentile(
    a: Like,
    q: Like,
    axis: Any = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: Like = None,
) -> Any:
    """As percentile, without NaN."""
    flag(overwrite_input)
    return into(out, _quantile(a, q, axis, method, keepdims, weights, True, 100))


@row(rule="MEAN")
def average(
    a: Like,
    axis: Any = None,
    weights: Like = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Any:
    """The weighted mean over axes."""
    a = np.asarray(a)
    dtype, axes = _float_dtype(a), axes_of(axis, a.ndim)
    if weights is None:
        mean = np.mean(a, axes, keepdims=keepdims)
        total = np.full(mean.shape, math.prod([a.shape[each] for each in axes]))
    else:
        weights = spread_weights(np.asarray(weights), a, axis)
        dtype = np.result_type(dtype, weights)
        weights = weights.astype(np.result_type(dtype, np.float64))
        total = np.sum(weights, axes, keepdims=keepdims)
        total = guard(total, total == 0, "weight")
        mean = np.sum(a * weights, axes, keepdims=keepdims) / total
    return (
        (mean.astype(dtype), fresh(total.astype(dtype))) if flag(returned) else mean.astype(dtype)
    )
