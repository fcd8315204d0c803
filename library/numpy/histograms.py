"""Bins."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    any_true,
    count_along,
    flag,
    fresh,
    integer,
    pick,
    require_cast,
    scatter,
)
from library.numpy._edges import are_even, find_edges, is_monotonic
from library.numpy._steps import is_inexact, operands, vector, wide


def _add_up(places: Array, weights: Array | None, bins: int) -> Any:
    """The sums of the weights, or else the counts, at a vector of places below `bins`."""
    # Many values for few bins go to several copies of the bins in turn, so that fewer of them meet.
    # A turn is 128 values, since a GPU adds neighbours' at once where they share a cache line.
    copies = 1
    while copies < 1024 and 2 * copies * bins <= 2**17 and 2 * copies * 1024 <= places.size:
        copies *= 2
    if copies > 1:
        places = places + (count_along(1, 0, places.size) >> 7 & (copies - 1)) * bins
    dtype = np.float64 if weights is not None and is_inexact(weights.dtype) else np.int64
    sums = scatter(np.zeros((copies, bins), dtype), places, 1 if weights is None else weights, True)
    return np.sum(sums, 0) if copies > 1 else fresh(sums[0])


def _weights(given: Like, a: Array) -> Array | None:
    if given is None:
        return None
    weights = np.asarray(given)
    if weights.shape != a.shape:
        raise ValueError(f"the weights have shape {weights.shape}, and the values {a.shape}")
    require_cast(weights.dtype, np.float64, "safe")
    return weights.reshape(-1)


def bincount(x: Like, /, weights: Like = None, minlength: int = 0) -> Any:
    """How often each integer from 0 occurs."""
    a, least = vector(x, "x"), integer(minlength)
    if a.size > 0 or isinstance(x, np.ndarray):
        require_cast(a.dtype, np.int64, "same_kind")
    weights = _weights(weights, a)
    weights = weights if a.size else None  # NumPy gives integers for no values
    # As unsigned, a negative value is the largest.
    bins = int(np.max(a.astype(np.uint64))) + 1 if a.size else 0
    if bins >= 2**63 or least < 0:
        raise ValueError("neither a value nor minlength may be negative")
    return _add_up(a.astype(np.int64), None if weights is None else wide(weights), max(bins, least))


def histogram_bin_edges(a: Like, bins: Any = 10, range: Any = None, weights: Like = None) -> Array:
    """The edges that histogram would use."""
    a = np.asarray(a)
    return find_edges(a, bins, range, _weights(weights, a))


def _passed_evenly(edges: Array, values: Array) -> Any:
    """How many edges but the last are at most each value. A quotient is off by at most one bin."""
    bins, first = edges.size - 1, wide(edges[0])
    guess = (wide(values) - first) / (wide(edges[-1]) - first) * bins
    place = np.where(guess > 0, np.minimum(guess, bins - 1), 0).astype(np.int64)
    is_later = (values >= pick(edges, place + 1)) & (place < bins - 1)
    return place + (values >= pick(edges, place)) + is_later


def histogram(
    a: Like, bins: Any = 10, range: Any = None, density: bool | None = None, weights: Like = None
) -> tuple[Array, Array]:
    """The counts in bins, and the bins' edges; bins may name one of NumPy's rules."""
    a = np.asarray(a)
    edges, weights = find_edges(a, bins, range, weights), _weights(weights, a)
    values, last = operands(a.reshape(-1), edges[-1:])
    # A further bin, the first, takes what lies outside.
    if are_even(bins):
        passed = _passed_evenly(edges, values)
    else:
        passed = np.searchsorted(edges[:-1], values, "right")
    sums = _add_up(np.where((values <= last) | np.isnan(last), passed, 0), weights, edges.size)[1:]
    if flag(density):
        return wide(sums) / wide(np.diff(edges)) / np.sum(wide(sums)), edges
    return sums.astype(sums.dtype if weights is None else weights.dtype), edges


def digitize(x: Like, bins: Like, right: bool = False) -> Any:
    """The bin of each value."""
    x, edges = np.asarray(x), vector(bins, "bins")
    side: Any = "left" if flag(right) else "right"
    require_cast(x.dtype, np.float64, "safe")
    # Without a rise before it, NumPy takes a last NaN for a fall, and its result means nothing.
    may_be_nan = edges.size > 1 and is_inexact(edges.dtype)
    if may_be_nan and any_true(np.isnan(edges[-1]) & ~(edges[0] < np.nanmax(edges))):
        raise ValueError("the bins' edges must increase before a NaN")
    if is_monotonic(edges):
        return np.searchsorted(edges, x, side)
    if not is_monotonic(edges, falls=True):
        raise ValueError("the bins' edges must increase or decrease, with NaN only as the largest")
    return edges.size - np.searchsorted(edges[::-1], x, side)


def _has_items(value: Any) -> bool:
    return isinstance(value, (tuple, list)) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _for_each(given: Any, name: str, count: int) -> Sequence[Any]:
    if _has_items(given) and len(given) != count:
        raise ValueError(f"{name} needs an item for each of {count} coordinates")
    return list(given) if _has_items(given) else [given] * count


def histogramdd(
    sample: Like,
    bins: Any = 10,
    range: Any = None,
    density: bool | None = None,
    weights: Like = None,
) -> tuple[Array, list[Array]]:
    """The counts of points in a grid of bins, and a list of the edges along each coordinate."""
    points = np.asarray(sample)
    if points.ndim > 2:
        raise ValueError(f"the points must be a matrix, not of shape {points.shape}")
    points = (
        points.T if points.ndim == 2 and isinstance(sample, np.ndarray) else np.atleast_2d(points)
    )
    if len(points) > 32:
        raise ValueError(f"an array may have up to 32 axes, not {len(points)}")
    settings = _for_each(bins, "bins", len(points)), _for_each(range, "range", len(points))
    places: Any = np.zeros(points.shape[1], np.int64)
    inside, volumes, edges = np.ones((), bool), np.ones(()), []
    for values, count, span in zip(points, *settings, strict=True):
        if isinstance(count, str):
            raise TypeError("bins must be counts or edges, not a string")
        line = find_edges(values, count, span, None, True)
        passed = np.searchsorted(line[:-1], values, "right")
        is_below = (values <= line[-1]) | (np.isnan(line[-1]) & ~np.isnan(values))
        inside, places = inside & (passed > 0) & is_below, places * (line.size - 1) + (passed - 1)
        volumes = volumes[..., None] * wide(np.diff(line))
        edges.append(line)
    # A further bin, the last, takes what lies outside.
    weights = _weights(weights, places)
    weights = None if weights is None else wide(weights)
    sums = _add_up(np.where(inside, places, volumes.size), weights, volumes.size + 1)
    sums = wide(sums[:-1]).reshape(volumes.shape)
    if flag(density):
        return fresh(sums / volumes / np.sum(sums)), edges
    # NumPy's counts are the inside of a grid that has bins for what lies outside.
    return np.pad(sums, 1)[(slice(1, -1),) * sums.ndim], edges


def histogram2d(
    x: Like,
    y: Like,
    bins: Any = 10,
    range: Any = None,
    density: bool | None = None,
    weights: Like = None,
) -> tuple[Array, Array, Array]:
    """The same for two coordinates, with the edges along x and along y."""
    # More than two items are the edges for both coordinates.
    bins = (bins, bins) if _has_items(bins) and len(bins) > 2 else bins
    counts, edges = histogramdd((x, y), bins, range, density, weights)
    if len(edges) != 2:
        raise TypeError("x and y must be vectors, not numbers")
    return counts, edges[0], edges[1]
