"""Integers, choices and permutations."""

import math
from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    axis_of,
    flag,
    fresh,
    guard,
    integer,
    into,
    real_array,
    row,
    sample,
    sample_distinct,
    writable,
)
from library.numpy.random._steps import WIDE, waiting


def _count(a: Like, axis: Any) -> int:
    """Of the things to pick from: those of an array along an axis, or the integers below a."""
    shape = np.shape(a)
    count: int = (shape or (integer(a),))[axis_of(0 if axis is None else axis, max(len(shape), 1))]
    if count < 0:
        raise ValueError("the count to pick from must not be negative")
    return count


def _pick(a: Like, places: Any, axis: Any, dtype: Any) -> Any:
    picked = np.take(a, places, axis or 0) if np.ndim(a) else places
    return fresh(picked if dtype is None else picked.astype(dtype))


def _chances(p: Like, count: int, needed: int) -> Any:
    """As float64. `needed` of them must be above 0."""
    p = real_array(p)
    if p.shape != (count,):
        raise ValueError(f"p has the shape {p.shape}, but there are {count} things to pick from")
    slack = 2.0**-5 if p.dtype == np.float16 else 3.5e-4 if p.dtype == np.float32 else 2.0**-26
    p = p.astype(WIDE)
    adds_up = np.abs(np.where(p < 0, np.nan, p).sum() - 1) < slack
    return guard(p, ~adds_up | (np.sum(p > 0) < needed), "chances")


@row(also="choice")
def choice(
    a: Like,
    size: Any = None,
    replace: bool = True,
    p: Like = None,
    axis: int = 0,
    shuffle: bool = True,
    *,
    dtype: Any = None,
    seed: Any = None,
    offset: int = 0,
) -> Any:
    """Picks from an array, or from the integers below a."""
    flag(shuffle)  # it only allows the order to be less random
    a = np.asarray(a) if np.ndim(a) else a
    count, replace = _count(a, axis), flag(replace)
    shape = np.broadcast_shapes(() if size is None else size)
    wanted, stream = math.prod(shape), (seed, offset, None)
    needed = min(wanted, 1) if replace else wanted
    if needed > count:
        how = "" if replace else " without replacement"
        raise ValueError(f"{count} things are too few to pick {wanted} from{how}")
    if not replace and offset is not None and integer(offset):
        raise ValueError("offset needs replace=True")
    places: Any
    if wanted == 0 or (replace and p is None):
        places = np.random.randint(max(count, 1), size=shape, seed=seed, offset=offset)  # type: ignore[call-overload]
    elif p is None:
        places = sample_distinct(count, wanted, seed).reshape(shape)
    elif replace:
        sums = np.cumsum(_chances(p, count, needed))
        places = np.searchsorted(sums / sums[-1], sample("u", shape, WIDE, stream)[0], "right")
    else:
        # Each thing waits an exponential time at its own rate, and the first come.
        rates = np.abs(_chances(p, count, needed))
        waits = waiting(sample("u", count, WIDE, stream)[0]) / rates
        places = np.argsort(waits)[:wanted].reshape(shape)
    return _pick(a, places, axis, dtype)


@row(also="permutation")
def permutation(x: Like, axis: int = 0, *, dtype: Any = None, seed: Any = None) -> Any:
    """An array, or the integers below x, in a random order."""
    x = np.asarray(x) if np.ndim(x) else x
    count = _count(x, axis)
    return _pick(x, sample_distinct(count, count, seed), axis, dtype)


def shuffle(x: Array, axis: int = 0, *, seed: Any = None) -> None:
    """Permutes an array in place."""
    if writable(x).ndim == 0:
        raise TypeError("an array without axes has nothing to shuffle")
    x[...] = permutation(x, axis, seed=seed)


def permuted(
    x: Like, *, axis: int | None = None, out: Array | None = None, seed: Any = None
) -> Any:
    """Each line along an axis in a random order of its own; without an axis, all the elements."""
    a = np.asarray(x)
    if axis is None:
        return into(out, permutation(a.reshape(-1), seed=seed).reshape(a.shape))
    order = np.argsort(sample("u", a.shape, WIDE, (seed, 0, None))[0], axis_of(axis, a.ndim))
    return into(out, np.take_along_axis(a, order, axis))


def random_integers(
    low: Like, high: Like = None, size: Any = None, *, seed: Any = None, offset: int = 0
) -> Any:
    """Integers from low to high inclusive, or from 1 to low."""
    low, high = (1, low) if high is None else (low, high)
    return np.random.integers(low, high, size, endpoint=True, seed=seed, offset=offset)  # type: ignore[attr-defined]


def tomaxint(size: Any = None, *, seed: Any = None, offset: int = 0) -> Any:
    """Integers from 0 to the largest int64."""
    return random_integers(0, 2**63 - 1, size, seed=seed, offset=offset)
