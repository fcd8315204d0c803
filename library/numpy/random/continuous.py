"""Distributions.

Each of these is a formula of one or two uniform or normal draws.
"""

from typing import Any

import numpy as np

from library.core import Array, Like, choice, guard, into, row, sample
from library.numpy.random._steps import (
    NOT_NEGATIVE,
    POSITIVE,
    WIDE,
    reals,
    size_for,
    waiting,
    within,
    working,
)


def _inner(u: Array) -> Any:
    """Strictly between 0 and 1, for formulas with a pole at either end."""
    return np.maximum(u, 2.0**-25 if u.dtype == np.float32 else 2.0**-54)


@row(also="uniform")
def uniform(
    low: Like = 0.0,
    high: Like = 1.0,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Uniform values."""
    u, start, end = sample("u", size, working(dtype), (seed, offset, generator), low, high)
    width = end - start
    if isinstance(low, (int, float)) and isinstance(high, (int, float)):
        if not np.isfinite(width):
            raise OverflowError(f"high - low must be finite in {u.dtype}")
    else:
        width = guard(width, ~np.isfinite(width), "parameter")
    return (start + width * u).astype(dtype, "C")


@row(also="normal")
def normal(
    loc: Like = 0.0,
    scale: Like = 1.0,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Normal values."""
    scale = within(NOT_NEGATIVE, scale, "scale")
    z, loc, scale = sample("n", size, working(dtype), (seed, offset, generator), loc, scale)
    return (loc + scale * z).astype(dtype, "C")


@row(also="lognormal")
def lognormal(
    mean: Like = 0.0,
    sigma: Like = 1.0,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """exp of normal values."""
    sigma = within(NOT_NEGATIVE, sigma, "sigma")
    z, mean, sigma = sample("n", size, working(dtype), (seed, offset, generator), mean, sigma)
    return np.exp(mean + sigma * z).astype(dtype, "C")


@row(also="exponential")
def exponential(
    scale: Like = 1.0,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Waiting times with the mean scale."""
    scale = within(NOT_NEGATIVE, scale, "scale")
    u, scale = sample("u", size, working(dtype), (seed, offset, generator), scale)
    return (scale * waiting(u)).astype(dtype, "C")


def standard_exponential(
    size: Any = None,
    dtype: Any = float,
    method: str = "zig",
    out: Array | None = None,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Waiting times with the mean 1. Both methods give the same."""
    choice(method, "method", "zig inv")
    (u,) = sample("u", size_for(out, size, dtype), working(dtype), (seed, offset, generator))
    values = waiting(u).astype(dtype, "C")
    return values if out is None else into(out, values)


def laplace(
    loc: Like = 0.0,
    scale: Like = 1.0,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Laplace's distribution."""
    scale = within(NOT_NEGATIVE, scale, "scale")
    u, loc, scale = sample("u", size, working(dtype), (seed, offset, generator), loc, scale)
    u = _inner(u)
    return (loc + scale * np.copysign(np.log(2 * np.minimum(u, 1 - u)), u - 0.5)).astype(dtype, "C")


def logistic(
    loc: Like = 0.0,
    scale: Like = 1.0,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """The logistic distribution."""
    scale = within(NOT_NEGATIVE, scale, "scale")
    u, loc, scale = sample("u", size, working(dtype), (seed, offset, generator), loc, scale)
    u = _inner(u)
    return (loc + scale * np.log(u / (1 - u))).astype(dtype, "C")


def gumbel(
    loc: Like = 0.0,
    scale: Like = 1.0,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Gumbel's distribution of maxima."""
    scale = within(NOT_NEGATIVE, scale, "scale")
    u, loc, scale = sample("u", size, working(dtype), (seed, offset, generator), loc, scale)
    return (loc + scale * -np.log(-np.log(_inner(u)))).astype(dtype, "C")


def rayleigh(
    scale: Like = 1.0,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Rayleigh's distribution."""
    scale = within(NOT_NEGATIVE, scale, "scale")
    u, scale = sample("u", size, working(dtype), (seed, offset, generator), scale)
    return (scale * np.sqrt(2 * waiting(u))).astype(dtype, "C")


def weibull(
    a: Like,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Weibull's distribution."""
    u, a = sample(
        "u", size, working(dtype), (seed, offset, generator), within(NOT_NEGATIVE, a, "a")
    )
    return reals(np.where(a == 0, 0, waiting(u) ** (1 / a)), dtype)


def pareto(
    a: Like,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Pareto's second distribution, from 0 on."""
    u, a = sample("u", size, working(dtype), (seed, offset, generator), within(POSITIVE, a, "a"))
    return np.expm1(waiting(u) / a).astype(dtype, "C")


def standard_cauchy(
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Cauchy's distribution."""
    (u,) = sample("u", size, WIDE, (seed, offset, generator))
    return reals(np.tan(np.pi * (_inner(u) - 0.5)), dtype)


def triangular(
    left: Like,
    mode: Like,
    right: Like,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """The triangular distribution."""
    u, left, mode, right = sample("u", size, WIDE, (seed, offset, generator), left, mode, right)
    rise, fall, base = mode - left, right - mode, right - left
    base = guard(base, (rise < 0) | (fall < 0) | (base == 0), "parameter")
    swept = u * base
    rest = np.where(np.isinf(base), base, base - swept)
    return reals(
        np.where(swept < rise, left + np.sqrt(swept * rise), right - np.sqrt(rest * fall)), dtype
    )


def power(
    a: Like,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """Values from 0 to 1 whose density grows as x ** (a - 1)."""
    u, a = sample("u", size, working(dtype), (seed, offset, generator), within(POSITIVE, a, "a"))
    return reals(u ** (1 / a), dtype)


def wald(
    mean: Like,
    scale: Like,
    size: Any = None,
    dtype: Any = float,
    *,
    seed: Any = None,
    offset: int = 0,
    generator: str = "philox",
) -> Any:
    """The inverse Gaussian distribution."""
    mean, scale = within(POSITIVE, mean, "mean"), within(POSITIVE, scale, "scale")
    z, u, mean, scale = sample("nu", size, WIDE, (seed, offset, generator), mean, scale)
    # Two values give this chi-squared one. Their ratios to the mean are each other's inverses.
    half = mean * z * z / (2 * scale)
    ratio = 1 + half + np.sqrt(half) * np.sqrt(2 + half)
    return reals(np.where(u * (1 + ratio) < 1, mean * ratio, mean / ratio), dtype)
