"""Steps that SciPy's linear algebra shares."""

from typing import Any

import numpy as np

from library.core import Array, Like, check, flag, fresh, hermitian, lu_solve, matrices
from library.numpy._steps import adjoint, inexact, with_axes


def operand(value: Like, check_finite: bool, overwrite: bool = False) -> Array:
    """In the least of LAPACK's dtypes that holds it. Nothing is ever overwritten."""
    a = np.asarray(value)
    flag(overwrite)
    if flag(check_finite) and a.dtype.kind in "fc":
        check(np.isfinite(a), ValueError("the array must not contain NaN or infinity"))
    return np.asarray(a, np.promote_types(a.dtype, np.float32))


def square(value: Like) -> Array:
    a = with_axes(value, 2)
    if a.shape[-2] != a.shape[-1]:
        raise ValueError(f"square matrices are needed, not shape {a.shape}")
    return a


def from_triangle(a: Array, lower: bool) -> Array:
    """The Hermitian matrices that have these triangles."""
    return hermitian(a if flag(lower) else adjoint(a))


def offsets(a: Array) -> Any:
    """How far each element lies above the diagonal."""
    return np.arange(a.shape[-1]) - np.arange(a.shape[-2])[:, None]


def diagonal_of(a: Array) -> Array:
    return np.diagonal(a, 0, -2, -1)


def solved(solver: Any, a: Array, b: Array) -> Any:
    """solver(a, b) in one dtype, with b as a full stack of matrices. b may be one vector."""
    sides = b[:, None] if b.ndim == 1 else with_axes(b, 1)
    if sides.shape[-2] != a.shape[-1]:
        raise ValueError(f"matrices of shape {a.shape} do not match the sides of shape {b.shape}")
    dtype = np.result_type(a, b)
    shape = np.broadcast_shapes(a.shape[:-2], sides.shape[:-2]) + sides.shape[-2:]
    x = solver(np.asarray(a, dtype), np.broadcast_to(np.asarray(sides, dtype), shape))
    return fresh(x[..., 0] if b.ndim == 1 else x)


def by_factors(factors: Array, pivots: Array, b: Array) -> Array:
    """The pivots count from 0, and must lie within the matrix."""
    pivots = np.broadcast_to((pivots + 1).astype(np.int32), factors.shape[:-1])
    return lu_solve((factors.mT, pivots, np.zeros(factors.shape[:-2], np.int32)), b)


def substituted(a: Array, b: Array, lower: bool, unit_diagonal: bool = False) -> Array:
    """Solves with a triangle of `a`, as the U of an LU factorisation whose L is the identity."""
    if lower:
        return substituted(a[..., ::-1, ::-1], b[..., ::-1, :], False, unit_diagonal)[..., ::-1, :]
    upper = np.where(offsets(a) == 0, 1, np.triu(a)) if unit_diagonal else np.triu(a)
    return by_factors(upper, np.arange(a.shape[-1]), b)


def transposed_by(trans: Any, a: Array) -> tuple[Array, bool]:
    """The matrices that `trans=` asks for, and whether their triangles have changed places."""
    if trans not in (0, 1, 2, "N", "T", "C"):
        raise ValueError(f"trans must be 0, 1, 2, 'N', 'T' or 'C', not {trans!r}")
    return (a, False) if trans in (0, "N") else (a.mT if trans in (1, "T") else adjoint(a), True)


def matrices_of(value: Like) -> Array:
    """What a function of matrices takes. One number is a matrix too."""
    a = operand(inexact(value), False)
    return matrices(np.atleast_2d(a) if a.size == 1 else a, True)


def one_norm(a: Array) -> Any:
    """With two axes of extent 1."""
    return np.max(np.sum(np.abs(a), -2, keepdims=True), -1, keepdims=True)
