"""Functions of matrices.

They work in double precision: from the eigenvectors, or where those are nearly dependent by
iterations that need a regular matrix.
"""

from typing import Any

import numpy as np

from library.core import Array, Like, check, fresh, lu, lu_solve, number
from library.numpy._steps import adjoint, wide
from library.scipy.linalg._steps import matrices_of, one_norm, operand
from library.scipy.linalg.exponentials import expm

# Condition numbers of the eigenvectors, by which rounding errors grow.
_WELL_CONDITIONED = 1e4
_USABLE = 1e9


def _inverse(a: Array) -> Array:
    return lu_solve(lu(a), np.broadcast_to(np.eye(a.shape[-1], dtype=a.dtype), a.shape))


def _iterated_root(a: Array) -> Any:
    """Denman and Beavers' iteration, scaled by determinants. No eigenvalue may be negative."""
    root, inverse = a, np.broadcast_to(np.eye(a.shape[-1], dtype=a.dtype), a.shape)
    for _ in range(100):
        volume = np.linalg.slogdet(root)[1] + np.linalg.slogdet(inverse)[1]
        scale, last = np.exp(-volume / (2 * a.shape[-1]))[..., None, None], root
        root, inverse = scale * root, scale * inverse
        root, inverse = (root + _inverse(inverse)) / 2, (inverse + _inverse(root)) / 2
        if np.all(one_norm(root - last) <= 1e-10 * one_norm(root)):
            return root
    raise np.linalg.LinAlgError("the matrix is too near a singular one without enough eigenvectors")


def _middle_angle(values: Array) -> Any:
    """Turning back by this takes every eigenvalue off the negative axis, and none across it."""
    angles = np.angle(values)
    return 0.5j * (np.max(angles, -1) + np.min(angles, -1))[..., None, None]


def _root(a: Array, values: Array) -> Any:
    turn = _middle_angle(values)
    return _iterated_root(a * np.exp(-turn)) * np.exp(turn / 2)


def _logarithm(a: Array, values: Array) -> Any:
    """Roots bring the matrix near the identity, where log(a) = 2 artanh((a - 1) / (a + 1))."""
    turn, identity, factor = _middle_angle(values), np.eye(a.shape[-1]), 2.0
    a = a * np.exp(-turn)
    while np.any(one_norm(a - identity) > 0.5):
        a, factor = _iterated_root(a), 2 * factor
    ratio = np.linalg.solve(a + identity, a - identity)
    second, series = ratio @ ratio, identity / 35
    for k in range(33, 0, -2):
        series = identity / k + second @ series
    return factor * (ratio @ series) + turn * identity


def _is_off_cut(values: Array) -> Any:
    return (values.imag != 0) | (values.real >= 0)


def _applied(a: Array, function: Any, iteration: Any, stays_real: Any = _is_off_cut) -> Any:
    """The result is real if the matrices are, and every eigenvalue passes the last test."""
    given, a = a.dtype, wide(a)
    if a.size == 0:
        return fresh(a.astype(given))
    if np.all(a == adjoint(a)):
        values, vectors = np.linalg.eigh(a)
        inverse, condition = adjoint(vectors), 1.0
    else:
        values, vectors = np.linalg.eig(a)
        inverse = _inverse(vectors)
        condition = float(np.max(np.linalg.cond(vectors)))
    values = values + 0j  # which also puts -0.0 above the cut
    sizes = np.abs(values)
    is_regular = np.min(sizes, -1) > 1e-14 * np.max(sizes, -1)
    if condition > _WELL_CONDITIONED and np.all(is_regular):
        result = iteration(a.astype(np.complex128), values)
    else:
        problem = "the matrix is singular and lacks a full set of eigenvectors"
        check(condition < _USABLE, np.linalg.LinAlgError(problem))
        result = (vectors * function(values)[..., None, :]) @ inverse
    if given.kind == "f" and np.all(stays_real(values)):
        return fresh(result.real.astype(given))
    return fresh(result.astype(np.promote_types(given, np.complex64)))


def sqrtm(A: Like) -> Any:
    """The principal square root."""
    return _applied(matrices_of(A), np.sqrt, _root)


def logm(A: Like) -> Any:
    """The principal logarithm, always in double precision."""
    return _applied(wide(matrices_of(operand(A, True))), np.log, _logarithm)


def signm(A: Like) -> Any:
    """The function that takes each eigenvalue to the sign of its real part."""

    def iteration(a: Array, values: Array) -> Any:
        return np.linalg.solve(_root(a @ a, values * values), a)

    return _applied(matrices_of(A), lambda values: np.sign(values.real), iteration, lambda _: True)


def fractional_matrix_power(A: Like, t: float) -> Any:
    """The principal power for any real exponent."""
    a, t = wide(matrices_of(operand(A, True))), number(t)
    if t.is_integer():
        return fresh(np.linalg.matrix_power(np.atleast_2d(A), int(t)))
    return _applied(
        a,
        lambda values: values**t,
        lambda a, values: expm(t * _logarithm(a, values)),
        lambda values: values == np.abs(values),
    )
