"""The edges of a histogram's bins."""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, any_true, choice, integer, peek, peek_all, require_cast
from library.numpy._steps import inexact, is_inexact, vector

_RULES = "auto doane fd rice scott sqrt stone sturges"


def is_monotonic(edges: Array, falls: bool = False) -> bool:
    """Whether none is below the one before it, or with `falls` above it. NaN is above all."""
    lower, upper = (edges[1:], edges[:-1]) if falls else (edges[:-1], edges[1:])
    return not any_true((upper < lower) | (np.isnan(lower) & ~np.isnan(upper)))


def _ends(a: Array, span: Any) -> tuple[Any, Any]:
    """The first and the last edge. NumPy computes with the values, so their dtypes matter."""
    if span is not None and vector(span, "range", np.float64).size != 2:
        raise ValueError("range must be two numbers")
    if span is None and a.size > 0:
        # In one array, they take one pass and one wait.
        both = np.where(np.arange(2) == 0, np.min(a), np.max(a))
        (low, high), (first, last) = map(float, peek_all(both)), both
    else:
        first, last = (0, 1) if span is None else span
        low, high = peek(first), peek(last)
    if not low <= high or math.isinf(low) or math.isinf(high):
        raise ValueError(f"bins cannot span the range from {low:g} to {high:g}")
    return (first + -0.5, last + 0.5) if low == high else (first, last)


def _count_by_stone(a: Array, extent: float, ends: tuple[Any, Any]) -> int:
    """The count with the least cross-validated squared error."""

    def risk(bins: int) -> float:
        shares = np.histogram(a, bins, ends)[0] / a.size
        return (2 - (a.size + 1) * float(np.sum(np.square(shares)))) / (extent / bins)

    return min(range(1, max(100, int(math.sqrt(a.size))) + 1), key=risk)


def _count_by_doane(a: Array) -> float:
    score, size = (a - float(np.mean(a))) / float(np.std(a)), float(a.size)
    skew = abs(float(np.mean(score * (score * score))))
    spread = math.sqrt(6 * (size - 2) / ((size + 1) * (size + 3)))
    return 1 + math.log2(size) + math.log2(1 + skew / spread)


def _width(a: Array, rule: str, ends: tuple[Any, Any]) -> float:
    """Of floats that are not empty; 0 where the rule has no answer."""
    size, extent = float(a.size), float(np.ptp(a))
    by_sturges, by_root = extent / (math.log2(size) + 1), extent / math.sqrt(size)
    if extent == 0 or rule in ("sturges", "sqrt"):
        return by_root if rule == "sqrt" else by_sturges
    if rule == "rice":
        return extent / (2 * math.pow(size, 1 / 3))
    if rule == "scott":
        return math.pow(24 * math.sqrt(math.pi) / size, 1 / 3) * float(np.std(a))
    if rule == "doane":
        return extent / _count_by_doane(a) if size > 2 else 0
    if rule == "stone":
        return extent / _count_by_stone(a, extent, ends)
    by_quartiles = 2 * float(np.ptp(np.quantile(a, (0.25, 0.75)))) * math.pow(size, -1 / 3)
    return by_quartiles if rule == "fd" else min(max(by_quartiles, by_root / 2), by_sturges)


def _count_by_rule(a: Array, rule: str, ends: tuple[Any, Any], is_cut: bool) -> int:
    (first, last), values = ends, inexact(a.reshape(-1))
    values = values[(first <= values) & (values <= last)] if is_cut else values
    width = _width(values, rule, ends) if values.size else 0
    if not width > 0:
        return 1
    is_rounded = is_inexact(np.result_type(first, last))
    span = float(np.subtract(last, first)) if is_rounded else float(last) - float(first)
    return math.ceil(min(span / (width if is_inexact(a.dtype) else max(width, 1)), 2.0**62))


def _even_edges(a: Array, bins: Any, span: Any, is_one_of_several: bool) -> Array:
    first, last = ends = _ends(a, span)
    if isinstance(bins, str):
        bins = _count_by_rule(a, choice(bins, "bins", _RULES), ends, span is not None)
    count = integer(bins)
    if count < 1:
        raise ValueError(f"bins must be at least 1, not {count}")
    edges = np.linspace(first, last, count + 1)
    if is_one_of_several:
        return edges
    dtype = np.result_type(first, last, a)
    edges = edges.astype(dtype if is_inexact(dtype) else np.float64)
    if any_true(edges[1:] <= edges[:-1]):
        raise ValueError(
            f"{edges.dtype} has too few values from {float(first):.17g} to {float(last):.17g} "
            f"for {count} bins; use fewer bins or a wider range"
        )
    return edges


def are_even(bins: Any) -> bool:
    """Whether `bins=` is a count or a rule, and not the edges themselves."""
    return isinstance(bins, str) or np.ndim(bins) == 0


def find_edges(
    a: Array, bins: Any, span: Any, weights: Like, is_one_of_several: bool = False
) -> Array:
    """What `bins=` and `range=` say. As in NumPy, an array of edges is itself the result.

    Even bins of one among several coordinates follow histogramdd: the range alone decides their
    dtype, and a bin may have no width.
    """
    require_cast(a.dtype, np.float64, "safe")
    if isinstance(bins, str) and weights is not None:
        raise TypeError("with weights, bins must be a count or edges")
    if are_even(bins):
        return _even_edges(a, bins, span, is_one_of_several)
    edges = vector(bins, "bins")
    if edges.size == 0 or not is_monotonic(edges):
        raise ValueError("the bins' edges must increase, and only the last may be NaN")
    return edges
