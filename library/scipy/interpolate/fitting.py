"""Interpolation."""

from typing import Any

import numpy as np

from library.core import Array, Like, check, choice, flag, integer
from library.scipy.interpolate._arguments import before, doubles, reals, require_finite, samples
from library.scipy.interpolate._banded import solve_banded
from library.scipy.interpolate._basis import (
    basis_rows,
    check_knots,
    degree_of,
    inner_knots,
)
from library.scipy.interpolate._squares import least_squares
from library.scipy.interpolate.splines import BSpline


def _conditions(given: Any, shape: tuple[int, ...]) -> list[tuple[int, Array]]:
    if isinstance(given, str):
        kind = choice(given, "a boundary condition", "clamped natural")
        return [(1 if kind == "clamped" else 2, np.zeros(shape))]
    try:
        return [(integer(nu), doubles(value).reshape(shape)) for nu, value in given or ()]
    except TypeError:
        raise ValueError("a boundary condition is a list of pairs (order, value)") from None


def _periodic(x: Array, y: Array, k: int) -> tuple[Array, Array]:
    check(np.isclose(y[0], y[-1], atol=1e-15), ValueError("y must end as it begins"))
    count, period = x.size - 1, x[-1] - x[0]
    inner = x if k % 2 else np.concatenate([x[:1], (x[1:-1] + x[:-2]) / 2, x[-1:]])
    places = np.arange(-k, count + k + 1)
    t = np.where(places == count, x[-1], inner[places % count] + places // count * period)
    columns, entries = basis_rows(t, k, x[:-1])
    c = solve_banded(columns - k // 2, entries, y[:-1], k, True)
    return t, c[(np.arange(count + k) - k // 2) % count]


def _is_covered(x: Array, t: Array, k: int) -> Any:
    return (x[0] >= t[k]) & (x[-1] <= t[t.size - k - 1])


def make_interp_spline(
    x: Like,
    y: Like,
    k: int = 3,
    t: Like = None,
    bc_type: Any = None,
    axis: int = 0,
    check_finite: bool = True,
) -> Any:
    """The BSpline of degree k through the points."""
    x, y, axis = samples(x, y, axis, 1)
    k = degree_of(k)
    if flag(check_finite):
        require_finite(x, "x")
        require_finite(y, "y")
    check(x[1:] > x[:-1], ValueError("x must rise, without repeats"))
    if isinstance(bc_type, str) and bc_type == "periodic":
        if t is not None:
            raise NotImplementedError("a periodic spline chooses its own knots")
        if k > 1:
            return BSpline.construct_fast(*_periodic(x, y, k), k, "periodic", axis)
        check(np.isclose(y[0], y[-1], atol=1e-15), ValueError("y must end as it begins"))
        bc_type = None
    if bc_type is None or isinstance(bc_type, str):
        bc_type = (None, None) if bc_type in (None, "not-a-knot") else (bc_type, bc_type)
    if not isinstance(bc_type, (tuple, list)) or len(bc_type) != 2:
        raise ValueError("bc_type is a name, or a pair of conditions")
    left, right = (_conditions(each, y.shape[1:]) for each in bc_type)
    if k < 2 and t is None and not left and not right:
        return BSpline.construct_fast(np.concatenate([x[:k], x, x[-1:]]), y, k, True, axis)
    if k == 0 or any(not 0 <= nu <= k for nu, _ in left + right):
        raise ValueError(f"a spline of degree {k} cannot have these knots or conditions")
    if t is None:
        inner = x[1:-1] if left or right else inner_knots(x, k)
        t = np.concatenate([np.full(k + 1, x[0]), inner, np.full(k + 1, x[-1])])
    t = reals(t)
    count = check_knots(t, k)
    if count != x.size + len(left) + len(right):
        raise ValueError(f"{x.size} points and these conditions cannot fix {count} coefficients")
    check(_is_covered(x, t, k), ValueError("x goes beyond the knots"))
    parts = [(x[:1], nu, value[None]) for nu, value in left] + [(x, 0, y)]
    parts += [(x[-1:], nu, value[None]) for nu, value in right]
    rows = [basis_rows(t, k, points, nu) for points, nu, _ in parts]
    columns, entries = (np.concatenate([each[part] for each in rows]) for part in (0, 1))
    sides = np.concatenate([values for _, _, values in parts])
    c = solve_banded(columns, entries, sides, 2 * k + len(left) + len(right))
    return BSpline.construct_fast(t, c, k, True, axis)


def make_lsq_spline(
    x: Like,
    y: Like,
    t: Like,
    k: int = 3,
    w: Like = None,
    axis: int = 0,
    check_finite: bool = True,
    *,
    method: str = "qr",
) -> Any:
    """The BSpline with the knots t that is nearest to the points in weighted least squares."""
    k, t = degree_of(k), reals(t)
    x, y, axis = samples(x, y, axis, k + 1)
    weights, count = np.ones(x.size) if w is None else reals(w), check_knots(t, k)
    if weights.shape != x.shape:
        raise ValueError(f"x has the shape {x.shape}, and w {weights.shape}")
    for name, a in {"x": x, "y": y, "w": weights}.items() if flag(check_finite) else ():
        require_finite(a, name)
    may_repeat = choice(method, "method", "qr norm-eq") == "qr"
    check((x[1:] > x[:-1]) | may_repeat & (x[1:] == x[:-1]), ValueError("x must rise"))
    check(_is_covered(x, t, k), ValueError("x goes beyond the knots"))
    columns, entries = basis_rows(t, k, x)
    c = least_squares(columns, entries * weights[:, None], y * before(weights, y.ndim - 1), count)
    return BSpline.construct_fast(t, c, k, True, axis)
