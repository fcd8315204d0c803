"""SciPy's decompositions."""

from typing import Any

import numpy as np

from library.core import Array, Like, flag, fresh, guard
from library.core import lu as _square_lu
from library.numpy._steps import indices_of, part_dtype, with_axes, zero_padded
from library.scipy.linalg._steps import (
    by_factors,
    offsets,
    operand,
    solved,
    square,
    substituted,
    transposed_by,
)


def _order(pivots: Array, rows: int) -> Any:
    """The row that ends in each place. The exchanges are composed in pairs, in log(n) rounds."""
    places, steps, others = np.arange(rows), np.arange(pivots.shape[-1])[:, None], pivots[..., None]
    if pivots.size == 0:
        return np.broadcast_to(places, (*pivots.shape[:-1], rows))
    orders = np.where(places == steps, others, np.where(places == others, steps, places))
    while orders.shape[-2] > 1:
        even = orders.shape[-2] // 2 * 2
        pairs = np.take_along_axis(orders[..., :even:2, :], orders[..., 1::2, :], -1)
        orders = np.concatenate([pairs, orders[..., even:, :]], -2)
    return orders[..., 0, :]


def _exchanged(a: Array, pivots: Array) -> Array:
    return np.take_along_axis(a, _order(pivots, a.shape[-2])[..., None], -2)


def _factor_column(a: Array) -> tuple[Array, Array]:
    pivots = np.argmax(np.abs(a.real) + np.abs(a.imag), -2)
    a = _exchanged(a, pivots)
    top = a[..., :1, :]
    return np.concatenate([top, a[..., 1:, :] / np.where(top == 0, 1, top)], -2), pivots


def _factor(a: Array) -> tuple[Array, Array]:
    """The device factorises only square matrices. The others are padded, or split by columns."""
    m, n = a.shape[-2:]
    if a.size == 0:
        return a, np.zeros((*a.shape[:-2], min(m, n)), np.int64)
    if n <= m <= max(4 * n, 32):
        columns, pivots, _ = _square_lu(zero_padded(a, -1, 0, m - n))
        return columns.mT[..., :n], pivots[..., :n].astype(np.int64) - 1
    if n == 1:
        return _factor_column(a)
    k = m if m < n else n // 2
    left, pivots = _factor(a[..., :k])
    right = _exchanged(a[..., k:], pivots)
    upper = substituted(left[..., :k, :], right[..., :k, :], True, True)
    top = np.concatenate([left[..., :k, :], upper], -1)
    if m < n:
        return top, pivots
    rest, later = _factor(right[..., k:, :] - left[..., k:, :] @ upper)
    bottom = np.concatenate([_exchanged(left[..., k:, :], later), rest], -1)
    return np.concatenate([top, bottom], -2), np.concatenate([pivots, later + k], -1)


def lu_factor(a: Like, overwrite_a: bool = False, check_finite: bool = True) -> Any:
    """L and U in one matrix, and the row that each row was exchanged with."""
    factors, pivots = _factor(with_axes(operand(a, check_finite, overwrite_a), 2))
    return fresh((factors, pivots.astype(np.int32)))


def lu(
    a: Like,
    permute_l: bool = False,
    overwrite_a: bool = False,
    check_finite: bool = True,
    p_indices: bool = False,
) -> Any:
    """The permutation P and the triangles L and U for which P @ L @ U is a."""
    factors, pivots = _factor(with_axes(operand(a, check_finite, overwrite_a), 2))
    m, k, p_indices = factors.shape[-2], pivots.shape[-1], flag(p_indices)
    lower = np.where(offsets(factors) == 0, 1, np.tril(factors))[..., :k]
    upper, places = np.triu(factors[..., :k, :]), np.argsort(_order(pivots, m))
    if flag(permute_l):
        return fresh((np.take_along_axis(lower, places[..., None], -2), upper))
    if p_indices:
        return fresh((places.astype(np.int32), lower, upper))
    permutation = (places[..., None] == np.arange(m)).astype(part_dtype(factors.dtype))
    return fresh((permutation, lower, upper))


def lu_solve(
    lu_and_piv: Any, b: Like, trans: int = 0, overwrite_b: bool = False, check_finite: bool = True
) -> Any:
    """Solves with lu_factor's result. trans is 1 for the transpose and 2 for the adjoint."""
    factors, given = lu_and_piv
    factors, is_transposed = transposed_by(trans, square(operand(factors, False)))
    n, given = factors.shape[-1], np.broadcast_to(indices_of(given), factors.shape[:-1])
    pivots = np.clip(given, 0, max(n - 1, 0))
    pivots = guard(pivots, pivots != given, "position")

    def solver(a: Array, b: Array) -> Array:
        if not is_transposed:
            return by_factors(a, pivots, b)
        x = substituted(a, substituted(a, b, True), False, True)
        places = np.broadcast_to(np.argsort(_order(pivots, n)), x.shape[:-1])
        return np.take_along_axis(x, places[..., None], -2)

    return solved(solver, factors, operand(b, check_finite, overwrite_b))
