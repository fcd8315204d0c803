"""The B-splines that are not 0 at a point, by the recurrence of Cox and de Boor."""

from typing import Any

import numpy as np

from library.core import Array, check, integer
from library.scipy.interpolate._arguments import before, interval_of, require_finite

MOST_DEGREE = 64


def degree_of(k: Any) -> int:
    if not 0 <= integer(k) <= MOST_DEGREE:
        raise ValueError(f"a spline's degree must be from 0 to {MOST_DEGREE}, not {k}")
    return integer(k)


def check_knots(t: Array, k: int) -> int:
    """Gives the number of B-splines."""
    if t.ndim != 1 or t.size < 2 * k + 2:
        raise ValueError(f"a spline of degree {k} needs a vector of at least {2 * k + 2} knots")
    require_finite(t, "the knots")
    check(t[1:] >= t[:-1], ValueError("the knots must not fall"))
    check(t[k] < t[t.size - k - 1], ValueError("at least two of the inner knots must differ"))
    return t.size - k - 1


def inner_knots(x: Array, k: int) -> Any:
    """Those that leave a spline through x no freedom: the outer points are no knots."""
    sites, skipped = x if k % 2 else (x[1:] + x[:-1]) / 2, (k + 1) // 2
    return sites[skipped:-skipped]


def basis_at(t: Array, k: int, points: Any, nu: int = 0) -> tuple[Any, list[Any]]:
    """The number of the first, and the k + 1 values or nu-th derivatives."""
    last = interval_of(t, points, k, t.size - k - 2)
    knots = {shift: t[last + shift] for shift in range(1 - k, k + 1)}
    values: list[Any] = [np.where(np.isnan(points), np.nan, float(nu <= k))]
    for degree in range(1, k + 1):
        raised = []
        carried: Any = 0.0
        for i, value in enumerate(values):
            left, right = knots[i + 1 - degree], knots[i + 1]
            share = np.where(right == left, 0, value / (right - left))
            is_derived = degree > k - nu
            raised.append(carried + share * (-degree if is_derived else right - points))
            carried = share * (degree if is_derived else points - left)
        values = [*raised, carried]
    return last - k, values


def basis_rows(t: Array, k: int, points: Array, nu: int = 0) -> tuple[Array, Array]:
    """For each point, the numbers of those B-splines, and their values."""
    first, values = basis_at(t, k, points, nu)
    return first[:, None] + np.arange(k + 1), np.stack(values, 1)


def spline_values(t: Array, c: Array, k: int, points: Any, nu: int = 0) -> Any:
    first, values = basis_at(t, k, points, nu)
    return sum([c[first + i] * before(each, c.ndim - 1) for i, each in enumerate(values)])


def tensor_values(c: Array, firsts: list[Any], factors: list[list[Any]]) -> Any:
    """Along each leading axis of c, the sum of the items from a first on, times their factors."""
    rest = c.ndim - len(firsts)

    def total(index: list[Any]) -> Any:
        if len(index) == len(firsts):
            return c[tuple(index)]
        first, own = firsts[len(index)], factors[len(index)]
        return sum([total([*index, first + i]) * before(each, rest) for i, each in enumerate(own)])

    return total([])
