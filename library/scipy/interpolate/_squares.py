"""Least squares with a banded matrix."""

from typing import Any

import numpy as np

from library.core import Array, scatter
from library.scipy.interpolate._arguments import before
from library.scipy.interpolate._banded import solve_banded


def least_squares(columns: Array, entries: Array, sides: Array, count: int) -> Any:
    """`count` unknowns. A row has its entries in neighbouring columns; sides may have more axes."""
    reach, factors = columns.shape[1] - 1, before(entries, sides.ndim - 1)
    places = columns[:, :, None] * (2 * reach) + reach + columns[:, None]
    products = entries[..., None] * entries[:, None]
    normal = scatter(np.zeros((count, 2 * reach + 1)), places, products, True)
    near = np.clip(np.arange(count)[:, None] + np.arange(-reach, reach + 1), 0, count - 1)
    c = np.zeros((count, *sides.shape[1:]), sides.dtype)
    # The normal equations lose digits, which solving again for the residual brings back.
    for _ in range(3):
        sums = np.zeros_like(c)
        np.add.at(sums, columns, factors * (sides - np.sum(factors * c[columns], 1))[:, None])
        c = c + solve_banded(near, normal, sums, reach)
    return c
