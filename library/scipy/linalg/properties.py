"""SciPy's properties of matrices."""

from typing import Any

import numpy as np

from library.core import Array, Like, number
from library.numpy._steps import adjoint, with_axes
from library.scipy.linalg._steps import offsets, operand, square


def norm(
    a: Like, ord: Any = None, axis: Any = None, keepdims: bool = False, check_finite: bool = True
) -> Any:
    """As linalg.norm, but by default it refuses NaN and infinity."""
    operand(a, check_finite)
    a = np.asarray(a)
    if (
        a.ndim != 1
        or a.size == 0
        or a.dtype not in (np.float64, np.complex128)
        or ord not in (None, 2)
    ):
        return np.linalg.norm(a, ord, axis, keepdims)
    # A vector's length does not overflow unless it must.
    largest = np.max(np.abs(a))
    unit = np.where(np.isfinite(largest), np.maximum(largest, 2.0**-1000), 1)
    unit = np.where((unit < 1e-100) | (unit > 1e100), unit, 1)
    return np.linalg.norm(a / unit, ord, axis, keepdims) * unit


def bandwidth(a: Like) -> Any:
    """How many diagonals below the main one, and how many above, reach to all that is not 0."""
    a = with_axes(a, 2)
    above = np.where(a != 0, offsets(a), 0)
    widths = [np.max(side, (-2, -1), initial=0) for side in (-above, above)]
    return tuple(widths if a.ndim > 2 else map(int, widths))


def _matches(a: Array, mirrored: Array, atol: Any, rtol: Any) -> Any:
    if (atol is None and rtol is None) or a.dtype.kind not in "fc":
        return np.all(a == mirrored, (-2, -1))
    return np.all(np.isclose(a, mirrored, number(rtol or 0), number(atol or 0)), (-2, -1))


def issymmetric(a: Like, atol: float | None = None, rtol: float | None = None) -> Any:
    """Whether a matrix equals its transpose, exactly unless a tolerance is given."""
    return _matches(square(a), square(a).mT, atol, rtol)


def ishermitian(a: Like, atol: float | None = None, rtol: float | None = None) -> Any:
    """Whether a matrix equals its adjoint, exactly unless a tolerance is given."""
    return _matches(square(a), adjoint(square(a)), atol, rtol)
