"""SciPy's linear systems."""

from typing import Any

import numpy as np

from library.core import Array, Like, check, choice, flag, number
from library.numpy._steps import adjoint, inexact, part_dtype, scaled, wide, with_axes
from library.scipy.linalg._steps import (
    diagonal_of,
    from_triangle,
    offsets,
    operand,
    solved,
    square,
    substituted,
    transposed_by,
)


def _structured(a: Array, assume_a: Any, lower: bool) -> Array:
    """The whole matrices, from the elements that the assumption says to read."""
    lower = flag(lower)
    if assume_a in (None, "gen", "general", "banded"):
        return a
    if assume_a in ("sym", "symmetric"):
        return np.where((offsets(a) < 0) == lower, a, a.mT)
    if assume_a in ("her", "hermitian", "pos", "positive definite"):
        return from_triangle(a, lower)
    if assume_a in ("upper triangular", "lower triangular"):
        return np.triu(a) if assume_a == "upper triangular" else np.tril(a)
    if assume_a in ("diagonal", "tridiagonal"):
        return np.where(np.abs(offsets(a)) <= int(assume_a == "tridiagonal"), a, 0)
    raise ValueError(f"assume_a={assume_a!r} is no known structure of a matrix")


def _by_cholesky(lower: Array, b: Array) -> Array:
    return substituted(adjoint(lower), substituted(lower, b, True), False)


def _solve(a: Array, b: Array, assume_a: Any) -> Any:
    if assume_a in ("pos", "positive definite"):
        return solved(_by_cholesky, np.linalg.cholesky(a), b)
    return solved(np.linalg.solve, a, b)


def solve(
    a: Like,
    b: Like,
    lower: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    assume_a: str | None = None,
    transposed: bool = False,
) -> Any:
    """The x for which a @ x is b."""
    a, b = np.atleast_2d(a), np.atleast_1d(b)
    dtype = np.result_type(inexact(a), inexact(b))
    a = _structured(
        square(operand(np.asarray(a, dtype), check_finite, overwrite_a)), assume_a, lower
    )
    a, b = a.mT if flag(transposed) else a, operand(np.asarray(b, dtype), check_finite, overwrite_b)
    if a.size == 1 and b.ndim == 1:
        return _solve(a, b[None], assume_a)[..., 0, :]
    return _solve(a, b, assume_a)


def inv(
    a: Like,
    overwrite_a: bool = False,
    check_finite: bool = True,
    *,
    assume_a: str | None = None,
    lower: bool = False,
) -> Any:
    """The inverse."""
    a = _structured(square(operand(a, check_finite, overwrite_a)), assume_a, lower)
    return _solve(a, np.eye(a.shape[-1], dtype=a.dtype), assume_a)


def det(a: Like, overwrite_a: bool = False, check_finite: bool = True) -> Any:
    """The determinant, always in double precision."""
    return np.linalg.det(wide(square(operand(a, check_finite, overwrite_a))))


def solve_triangular(
    a: Like,
    b: Like,
    trans: Any = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Any:
    """Solves with a triangle of a; trans='T' takes its transpose, and 'C' its adjoint."""
    a, is_transposed = transposed_by(trans, square(operand(a, check_finite)))
    lower, unit_diagonal = flag(lower) != is_transposed, flag(unit_diagonal)
    if not unit_diagonal:
        check(diagonal_of(a) != 0, np.linalg.LinAlgError("the matrix is singular"))
    b = operand(b, check_finite, overwrite_b)
    return solved(lambda a, b: substituted(a, b, lower, unit_diagonal), a, b)


def cho_solve(
    c_and_lower: Any, b: Like, overwrite_b: bool = False, check_finite: bool = True
) -> Any:
    """Solves with cho_factor's result."""
    factor, lower = c_and_lower
    factor = square(operand(factor, check_finite))
    factor = np.where(np.asarray(lower, bool)[..., None, None], factor, adjoint(factor))
    return solved(_by_cholesky, factor, operand(b, check_finite, overwrite_b))


def lstsq(
    a: Like,
    b: Like,
    cond: float | None = None,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    lapack_driver: str | None = None,
) -> Any:
    """The least-squares solution, its residuals, and a's rank and singular values."""
    a, b = operand(a, check_finite, overwrite_a), operand(b, check_finite, overwrite_b)
    driver = choice(lapack_driver or "gelsd", "lapack_driver", "gelsd gelss gelsy")
    cond = np.finfo(np.result_type(a, b)).eps if cond is None else cond
    x, residuals, rank, values = np.linalg.lstsq(a, b, number(cond))
    if driver == "gelsy" or residuals.size == 0:
        return x, np.zeros(0, x.dtype), rank.astype(np.int64), None if driver == "gelsy" else values
    return x, residuals[0] if b.ndim == 1 else residuals, rank.astype(np.int64), values


def _pseudo_inverse(parts: Any, atol: Any, rtol: Any, return_rank: bool) -> Any:
    """From U, values of either sign, and Vh."""
    u, values, vh = parts
    rounding = max(u.shape[-2], vh.shape[-1]) * float(np.finfo(part_dtype(u.dtype)).eps)
    atol, rtol = 0 if atol is None else number(atol), rounding if rtol is None else number(rtol)
    if atol < 0 or rtol < 0:
        raise ValueError("atol and rtol must not be negative")
    kept = np.abs(values) > atol + rtol * np.max(np.abs(values), -1, keepdims=True, initial=0)
    result = scaled(adjoint(vh), np.where(kept, 1 / values, 0)[..., None, :]) @ adjoint(u)
    return (result, np.sum(kept, -1)) if flag(return_rank) else result


def pinv(
    a: Like,
    *,
    atol: float | None = None,
    rtol: float | None = None,
    return_rank: bool = False,
    check_finite: bool = True,
) -> Any:
    """The pseudo-inverse, without singular values up to atol + rtol times the largest."""
    parts = np.linalg.svd(with_axes(operand(a, check_finite), 2), full_matrices=False)
    return _pseudo_inverse(parts, atol, rtol, return_rank)


def pinvh(
    a: Like,
    atol: float | None = None,
    rtol: float | None = None,
    lower: bool = True,
    return_rank: bool = False,
    check_finite: bool = True,
) -> Any:
    """The pseudo-inverse of a Hermitian matrix."""
    values, vectors = np.linalg.eigh(from_triangle(square(operand(a, check_finite)), lower))
    return _pseudo_inverse((vectors, values, adjoint(vectors)), atol, rtol, return_rank)
