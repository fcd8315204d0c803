"""Distributions.

These are made of gamma values, and are computed in float64 whatever the dtype.
"""

from typing import Any

import numpy as np

from library.core import Array, Like, into, poisson_variate, sample
from library.numpy.random._steps import (
    NOT_NEGATIVE,
    POSITIVE,
    WIDE,
    counts,
    gamma_parts,
    gamma_values,
    lifted,
    reals,
    size_for,
    within,
)


def _times_power(factor: Array, logarithm: Array) -> Any:
    """A power that is 0 or infinite stays so, also where the factor overflows."""
    return np.exp(logarithm) * np.clip(factor, 5e-324, 1.7976931348623157e308)


def gamma(
    shape: Like,
    scale: Like = 1.0,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """The gamma distribution."""
    shape, scale = within(NOT_NEGATIVE, shape, "shape"), within(NOT_NEGATIVE, scale, "scale")
    keys, shape, scale = sample("u", size, WIDE, (seed, offset, generator), shape, scale)
    return reals(scale * gamma_values(keys, shape), dtype)


def standard_gamma(
    shape: Like,
    size: Any = None,
    dtype: Any = float,
    out: Array | None = None,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """The same with the scale 1."""
    shape, size = within(NOT_NEGATIVE, shape, "shape"), size_for(out, size, dtype)
    values = gamma_values(*sample("u", size, WIDE, (seed, offset, generator), shape))
    return into(out, reals(values, dtype))


def beta(
    a: Like,
    b: Like,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """The beta distribution."""
    a, b = within(POSITIVE, a, "a"), within(POSITIVE, b, "b")
    keys_a, keys_b, a, b = sample("uu", size, WIDE, (seed, offset, generator), a, b)
    scale_a, log_a = gamma_parts(keys_a, lifted(a, np.maximum(a, b)))
    scale_b, log_b = gamma_parts(keys_b, lifted(b, np.maximum(a, b)))
    odds = _times_power(scale_b / scale_a, log_b - log_a)
    return reals(np.where(np.isinf(a), np.nan, 1 / (1 + odds)), dtype)


def chisquare(
    df: Like,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """The chi-squared distribution."""
    keys, df = sample("u", size, WIDE, (seed, offset, generator), within(POSITIVE, df, "df"))
    return reals(2 * gamma_values(keys, df / 2), dtype)


def standard_t(
    df: Like,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Student's distribution."""
    z, keys, df = sample("nu", size, WIDE, (seed, offset, generator), within(POSITIVE, df, "df"))
    return reals(z * np.sqrt(df / (2 * gamma_values(keys, df / 2))), dtype)


def f(
    dfnum: Like,
    dfden: Like,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Fisher's distribution."""
    a, b = within(POSITIVE, dfnum, "dfnum"), within(POSITIVE, dfden, "dfden")
    keys_a, keys_b, a, b = sample("uu", size, WIDE, (seed, offset, generator), a, b)
    largest = np.maximum(a, b)
    scale_a, log_a = gamma_parts(keys_a, lifted(a, largest) * 0.5)
    scale_b, log_b = gamma_parts(keys_b, lifted(b, largest) * 0.5)
    ratio = _times_power((b / scale_b) / (a / scale_a), log_a - log_b)
    return reals(np.where(np.isinf(largest), np.nan, ratio), dtype)


def _noncentral(keys: Array, more_keys: Array, df: Array, nonc: Array) -> Any:
    """Each of a Poisson number of events adds two degrees of freedom."""
    events = np.where(nonc < 1e19, poisson_variate(keys, nonc / 2), nonc / 2)
    return 2 * gamma_values(more_keys, df / 2 + events)


def noncentral_chisquare(
    df: Like,
    nonc: Like,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """The noncentral chi-squared distribution."""
    df, nonc = within(POSITIVE, df, "df"), within(NOT_NEGATIVE, nonc, "nonc")
    keys = sample("uu", size, WIDE, (seed, offset, generator), df, nonc)
    return counts(_noncentral(*keys), float if dtype is None else dtype)


def noncentral_f(
    dfnum: Like,
    dfden: Like,
    nonc: Like,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Fisher's distribution with a noncentral numerator."""
    a, b = within(POSITIVE, dfnum, "dfnum"), within(POSITIVE, dfden, "dfden")
    stream, nonc = (seed, offset, generator), within(NOT_NEGATIVE, nonc, "nonc")
    keys, keys_a, keys_b, a, b, nonc = sample("uuu", size, WIDE, stream, a, b, nonc)
    values = _noncentral(keys, keys_a, a, nonc) / a * (b / 2 / gamma_values(keys_b, b / 2))
    return counts(values, float if dtype is None else dtype)
