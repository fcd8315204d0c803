"""Functions of matrices.

They work in double precision.
"""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, fresh, lu, lu_solve, peek
from library.numpy._steps import wide
from library.scipy.linalg._steps import diagonal_of, matrices_of, offsets, one_norm

# Below this size the Pade approximant of degree 13 is exact to rounding (Higham, 2005).
_PADE_REACH = 4.25
_PADE = [math.comb(13, k) / math.perm(26, k) for k in range(14)]


def _halvings(a: Array) -> Any:
    """How often to halve. The powers' norms can be far less than a's (Al-Mohy and Higham, 2009)."""
    size, second = one_norm(a), a @ a
    fourth = second @ second
    reach = np.fmin(
        size, np.maximum(one_norm(fourth) ** 0.25, one_norm(fourth @ second) ** (1 / 6))
    )
    return np.where(np.isfinite(size), np.maximum(np.ceil(np.log2(reach / _PADE_REACH)), 0), 0)


def _pade(a: Array) -> Array:
    identity, second = np.eye(a.shape[-1]), a @ a
    fourth = second @ second
    sixth = fourth @ second

    def series(c: list[float]) -> Any:
        high = sixth @ (c[6] * sixth + c[5] * fourth + c[4] * second)
        return high + c[3] * sixth + c[2] * fourth + c[1] * second + c[0] * identity

    even, odd = series(_PADE[::2]), a @ series(_PADE[1::2])
    return lu_solve(lu(even - odd), even + odd)


def _exponential(a: Array) -> Array:
    if a.size == 0:
        return a
    halvings, above = _halvings(a), offsets(a)
    is_triangle = [
        np.all((a == 0) | side, (-2, -1), keepdims=True) for side in (above <= 0, above >= 0)
    ]
    is_known = (is_triangle[0] | is_triangle[1]) & (above == 0)
    result = _pade(a * np.exp2(-halvings))
    # A triangle's diagonal is known at each step, so squaring need not magnify its errors.
    for done in range(int(peek(np.max(halvings)))):
        known = np.exp(diagonal_of(a)[..., None] * np.exp2(done + 1 - halvings))
        result = np.where(done < halvings, np.where(is_known, known, result @ result), result)
    return np.where(is_known, np.exp(diagonal_of(a))[..., None], result)


def expm(A: Like) -> Any:
    """The exponential."""
    a = matrices_of(A)
    return fresh(_exponential(wide(a)).astype(a.dtype))


def _half_of(A: Like, is_circular: bool, is_odd: bool) -> Any:
    """The even or the odd part of the exponential, along the real or the imaginary axis."""
    a, unit = matrices_of(A), 1j if is_circular else 1
    forward = _exponential(unit * wide(a))
    if is_circular and a.dtype.kind == "f":
        return forward.imag if is_odd else forward.real
    backward = _exponential(-unit * wide(a))
    return (forward - backward) / (2 * unit) if is_odd else (forward + backward) / 2


def _like(A: Like, result: Array) -> Any:
    return fresh(result.astype(matrices_of(A).dtype))


def cosm(A: Like) -> Any:
    """The cosine."""
    return _like(A, _half_of(A, True, False))


def sinm(A: Like) -> Any:
    """The sine."""
    return _like(A, _half_of(A, True, True))


def tanm(A: Like) -> Any:
    """The tangent."""
    return _like(A, np.linalg.solve(_half_of(A, True, False), _half_of(A, True, True)))


def coshm(A: Like) -> Any:
    """The hyperbolic cosine."""
    return _like(A, _half_of(A, False, False))


def sinhm(A: Like) -> Any:
    """The hyperbolic sine."""
    return _like(A, _half_of(A, False, True))


def tanhm(A: Like) -> Any:
    """The hyperbolic tangent."""
    return _like(A, np.linalg.solve(_half_of(A, False, False), _half_of(A, False, True)))
