"""Solves a banded system by cyclic reduction of blocks: linear work, in a logarithm of steps."""

from typing import Any

import numpy as np

from library.core import Array, check, scatter
from library.numpy._steps import zero_padded

_LEAST_BLOCK = 8
_MOST_DENSE = 128  # unknowns, for which one pivoted solve is quicker


def _reduce(lower: Array, middle: Array, upper: Array, right: Array) -> Any:
    """Each is a stack of blocks. The odd rows are solved in terms of the even ones."""
    count, size = middle.shape[0], middle.shape[1]
    if count == 1:
        return np.linalg.solve(middle, right)
    odd = np.linalg.solve(middle[1::2], np.concatenate([lower[1::2], upper[1::2], right[1::2]], -1))
    evens = count - len(odd)
    above = lower[::2] @ zero_padded(odd, 0, 1, 0)[:evens]
    below = upper[::2] @ zero_padded(odd, 0, 0, 1)[:evens]
    even = _reduce(
        -above[..., :size],
        middle[::2] - above[..., size : 2 * size] - below[..., :size],
        -below[..., size : 2 * size],
        right[::2] - above[..., 2 * size :] - below[..., 2 * size :],
    )
    beside = np.concatenate([even[: len(odd)], zero_padded(even, 0, 0, 1)[1 : len(odd) + 1]], 1)
    between = zero_padded(odd[..., 2 * size :] - odd[..., : 2 * size] @ beside, 0, 0, count % 2)
    return np.stack([even, between], 1).reshape(2 * evens, size, right.shape[-1])[:count]


def _solve_real(rows: Array, columns: Array, entries: Array, right: Array, reach: int) -> Any:
    count, width = right.shape
    if count <= _MOST_DENSE:
        dense = scatter(np.zeros((count, count)), rows * count + columns, entries, True)
        return np.linalg.solve(dense, right)
    size = max(reach, _LEAST_BLOCK)
    blocks = -(-count // size)
    within = columns - (rows // size - 1) * size
    fits = (within >= 0) & (within < 3 * size)
    check(fits | (entries == 0), np.linalg.LinAlgError("the collocation matrix is singular"))
    places = np.arange(blocks * size)[:, None]
    # The rows that fill the last block say that their unknowns are 0.
    band = ((places >= count) & (np.arange(3 * size) == size + places % size)).astype(np.float64)
    band = scatter(band, rows * (3 * size) + within, entries, True, fits)
    band = band.reshape(blocks, size, 3 * size)
    padded = zero_padded(right, 0, 0, blocks * size - count).reshape(blocks, size, width)
    solved = _reduce(band[..., :size], band[..., size : 2 * size], band[..., 2 * size :], padded)
    return solved.reshape(blocks * size, width)[:count]


def solve_banded(
    columns: Array, entries: Array, right: Array, reach: int, is_cyclic: bool = False
) -> Any:
    """A row has its `entries` in its `columns`, within `reach` of the diagonal. In a cyclic system
    the columns count round. `right` has a row for each, and any further axes."""
    count = len(right)
    if right.size == 0:
        return right
    flat = right.reshape(count, -1)
    parts = np.concatenate([flat.real, flat.imag], 1) if right.dtype.kind == "c" else flat
    order = np.arange(count)
    if is_cyclic:  # Numbered from both ends in turn, neighbours round the ring are near.
        order = np.where(2 * order < count, 2 * order, 2 * (count - order) - 1)
        columns, reach, parts = order[columns % count], 2 * reach + 1, parts[np.argsort(order)]
    rows = np.broadcast_to(order[:, None], columns.shape)
    solved = _solve_real(rows, columns, entries, parts, reach)
    solved = solved[order] if is_cyclic else solved
    if right.dtype.kind == "c":
        solved = solved[:, : flat.shape[1]] + 1j * solved[:, flat.shape[1] :]
    return solved.reshape(right.shape)
