"""The real roots of many polynomials at once. Each is a column, with the highest power first."""

from typing import Any

import numpy as np

from library.core import Array, any_true
from library.numpy._steps import horner

_SIZE_BITS = 2**63 - 1


def _in_order(bits: Any) -> Any:
    """Between a float's bits and integers that rise as the floats do."""
    return np.where(bits < 0, -(bits & _SIZE_BITS), bits)


def _as_float(rank: Any) -> Any:
    return np.copysign(np.abs(rank).view(np.float64), rank)


def _bisect(c: Array, low: Array, high: Array) -> Any:
    """Where each changes its sign, to the nearer of two neighbouring floats."""
    is_rising = horner(c[::-1], low) < 0
    first, last = _in_order(np.array(low).view(np.int64)), _in_order(np.array(high).view(np.int64))
    for _ in range(8):
        for _ in range(8):
            middle = (first >> 1) + (last >> 1) + (first & last & 1)
            is_before = (horner(c[::-1], _as_float(middle)) < 0) == is_rising
            first, last = np.where(is_before, middle, first), np.where(is_before, last, middle)
        if not any_true(last - first != 1):
            break
    low, high = _as_float(first), _as_float(last)
    return np.where(np.abs(horner(c[::-1], low)) <= np.abs(horner(c[::-1], high)), low, high)


def bound_of(c: Array) -> Any:
    """Cauchy's, beyond which there is no root."""
    leading = np.take_along_axis(c, np.argmax(c != 0, 0)[None], 0)[0]
    return np.fmin(2 + 2 * np.max(np.abs(c), 0) / np.abs(leading), 1e300)


def real_roots(c: Array, low: Array, high: Array) -> Any:
    """Rising along the first axis, with NaN for none. Between the derivative's there is one at
    most. A value within rounding of 0 at such a point, or at an end, makes that point a root."""
    degree = len(c) - 1
    if degree == 0:
        return np.zeros((0, low.size))
    turns = real_roots(c[:-1] * np.arange(degree, 0, -1)[:, None], low, high)
    edges = np.sort(np.concatenate([low[None], np.fmin(turns, high), high[None]]), 0)
    values, sizes = horner(c[::-1], edges), horner(np.abs(c[::-1]), np.abs(edges))
    is_root = np.isfinite(sizes) & (np.abs(values) <= 2.0**-51 * sizes)
    signs = np.where(is_root, 0, np.sign(values))
    crossing = np.full((degree, low.size), np.nan)
    part, which = np.nonzero(signs[:-1] * signs[1:] < 0)
    crossing[part, which] = _bisect(c[:, which], edges[part, which], edges[part + 1, which])
    is_new = np.concatenate([is_root[:1], is_root[1:] & (edges[1:] != edges[:-1])])
    return np.sort(np.concatenate([crossing, np.where(is_new, edges, np.nan)]), 0)[:degree]
