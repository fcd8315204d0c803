"""Power series.

Each is a vector of coefficients, from the lowest power up. Further axes hold several.
"""

from typing import Any

import numpy as np

from library.core import Array, Like, count_along, flag, fresh
from library.numpy._steps import count_of, inexact
from library.numpy.polynomial.polyutils.series import as_series


def _beside(table: Like, x: Like, tensor: bool) -> tuple[Array, Any]:
    """With tensor, the table has an axis for each of those of x. A Python number stays one."""
    x = x if isinstance(x, (int, float, complex)) else np.asarray(x)
    whole = inexact(np.atleast_1d(table))
    return whole.reshape(whole.shape + (1,) * np.ndim(x)) if flag(tensor) else whole, x


def polyval(x: Like, c: Like, tensor: bool = True) -> Any:
    """The series' values. With tensor, each of several is taken at every x."""
    c, x = _beside(c, x, tensor)
    value = c[-1] + x * 0
    for coefficient in c[-2::-1]:
        value = coefficient + value * x
    return value


def polyvalfromroots(x: Like, r: Like, tensor: bool = True) -> Any:
    """The values of the product of x - r over the roots r."""
    r, x = _beside(r, x, tensor)
    if np.ndim(x) >= r.ndim:
        raise ValueError("without tensor, x needs fewer axes than r")
    return np.prod(x - r, 0)


def polyvander(x: Like, deg: int) -> Any:
    """The powers of each element from 0 to deg, along a further axis."""
    x, count = inexact(np.atleast_1d(x)), count_of(deg, "deg") + 1
    factors = np.where(count_along(x.ndim + 1, 0, count) < 1, x * 0 + 1, x)
    # The first column is NaN for an x that is not finite, which must not reach the others.
    powers = np.concatenate([factors[:1], np.cumprod(factors[1:], 0)])
    return np.moveaxis(fresh(powers), 0, -1)


def polycompanion(c: Like) -> Array:
    """A matrix whose eigenvalues are the series' roots."""
    line = as_series([c])[0]
    if line.size < 2:
        raise ValueError("the degree must be at least 1")
    matrix = np.eye(line.size - 1, k=-1, dtype=line.dtype)
    matrix[:, -1] -= line[:-1] / line[-1]
    return matrix
