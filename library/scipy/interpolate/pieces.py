"""Interpolation."""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, flag, integer, number
from library.numpy._steps import horner, zero_padded
from library.scipy.interpolate._arguments import before, doubles, extrapolation, reals
from library.scipy.interpolate._basis import spline_values
from library.scipy.interpolate._piecewise import _Piecewise
from library.scipy.interpolate._roots import bound_of, real_roots


def _combined(factors: list[list[float]], c: Array) -> Any:
    return np.tensordot(np.array(factors, np.float64), c, 1)


def _powers(widths: Array, count: int) -> Any:
    return widths ** before(np.arange(count), widths.ndim)


class PPoly(_Piecewise):
    """A piecewise polynomial in powers of the distance from each piece's start, the highest
    first."""

    def __init__(self, c: Like, x: Like, extrapolate: Any = None, axis: int = 0) -> None:
        super().__init__(c, x, extrapolate, axis)

    def _values(self, c: Any, offsets: Any, widths: Any) -> Any:
        return horner(c[::-1], offsets)

    def _derived(self, c: Array) -> Any:
        return c[:-1] * before(np.arange(len(c) - 1, 0, -1), c.ndim - 1)

    def _integrated(self, c: Array) -> Array:
        return zero_padded(c / before(np.arange(len(c), 0, -1), c.ndim - 1), 0, 0, 1)

    def _raised(self, c: Array, order: int) -> Array:
        return zero_padded(c, 0, order - len(c), 0)

    def _plus(self, c: Array, constants: Array) -> Array:
        return np.concatenate([c[:-1], c[-1:] + constants])

    def _find_roots(self, c: Array, reports_jumps: bool, goes_on: bool) -> Any:
        """For coefficients of shape (powers, pieces)."""
        x, numbers = self.x, np.arange(self.x.size - 1)
        sign = np.where(x[-1] < x[0], -1.0, 1.0)
        widths, c = sign * np.diff(x), c * sign ** np.arange(len(c) - 1, -1, -1)[:, None]
        far = bound_of(c)
        low = np.where(goes_on & (numbers == 0), -far, 0)
        high = np.where(goes_on & (numbers == x.size - 2), np.maximum(far, widths), widths)
        offsets = real_roots(c, low, high)
        is_zero = np.all(c == 0, 0)
        found = np.where(offsets == widths, x[1:], x[:-1] + sign * offsets)
        arriving = np.roll(horner(c[::-1], widths), 1)
        jumps = reports_jumps & (numbers > 0) & (np.sign(arriving) * np.sign(c[-1]) < 0)
        starts = np.where(jumps | is_zero & (widths > 0), x[:-1], np.nan)
        # A piece that is 0 throughout gives its start and NaN, for which infinity stands here.
        marks = np.where(is_zero & (widths > 0), np.inf, np.nan)
        listed = np.concatenate([starts[None], marks[None], np.where(is_zero, np.nan, found)]).T
        roots = listed[~np.isnan(listed)]
        is_repeat = (np.arange(roots.size) > 0) & (roots == np.roll(roots, 1))
        is_repeat = is_repeat & ~np.isinf(np.roll(roots, -1))
        return np.where(np.isinf(roots), np.nan, roots)[~is_repeat]

    def solve(self, y: float = 0.0, discontinuity: bool = True, extrapolate: Any = None) -> Any:
        """The real x at which it has the value y. For several polynomials, nested lists of them."""
        if self.c.dtype.kind == "c":
            raise ValueError("roots are found only for real coefficients")
        jumps, goes_on = flag(discontinuity), bool(extrapolation(extrapolate, self.extrapolate))

        def solve_each(c: Array) -> Any:
            if c.ndim == 2:
                return self._find_roots(c, jumps, goes_on)
            return [solve_each(c[:, :, each]) for each in range(c.shape[2])]

        return solve_each(self._plus(self.c, np.asarray(-number(y))))

    def roots(self, discontinuity: bool = True, extrapolate: Any = None) -> Any:
        """The same for the value 0."""
        return self.solve(0, discontinuity, extrapolate)

    @classmethod
    def from_spline(cls, tck: Any, extrapolate: Any = None) -> Any:
        """From a BSpline, or from its knots, coefficients and degree."""
        t, c, k = tck if isinstance(tck, (tuple, list)) else tck.tck
        t, mode = reals(t), extrapolation(extrapolate, getattr(tck, "extrapolate", True))
        rows = [spline_values(t, doubles(c), k, t[:-1], nu) for nu in range(integer(k) + 1)]
        taylor = np.stack([row / math.factorial(nu) for nu, row in enumerate(rows)][::-1])
        return cls.construct_fast(taylor, t, mode, getattr(tck, "axis", 0))

    @classmethod
    def from_bernstein_basis(cls, bp: Any, extrapolate: Any = None) -> Any:
        """From a BPoly."""
        if not isinstance(bp, BPoly):
            raise TypeError(f"a BPoly is needed, not a {type(bp).__name__}")
        k, all_of = len(bp.c) - 1, range(len(bp.c))
        factors = [
            [(-1.0) ** (s + a) * math.comb(k, s) * math.comb(s, a) for a in all_of] for s in all_of
        ]
        c = _combined(factors, bp.c) / _powers(bp._widths(), k + 1)
        mode = extrapolation(extrapolate, bp.extrapolate)
        return cls.construct_fast(c[::-1], bp.x, mode, bp.axis)


def _from_one_end(derivatives: Any, width: Any, degree: int) -> list[Any]:
    """The first Bernstein coefficients, whose differences are the scaled derivatives."""
    differences = [
        doubles(each) * width**order / math.perm(degree, order)
        for order, each in enumerate(derivatives)
    ]
    return [
        sum([math.comb(j, order) * differences[order] for order in range(j + 1)])
        for j in range(len(differences))
    ]


class BPoly(_Piecewise):
    """A piecewise polynomial in the Bernstein basis."""

    def __init__(self, c: Like, x: Like, extrapolate: Any = None, axis: int = 0) -> None:
        super().__init__(c, x, extrapolate, axis)

    def _values(self, c: Any, offsets: Any, widths: Any) -> Any:
        s, k = offsets / widths, len(c) - 1
        total, power = c[0], 1
        for a in range(1, k + 1):
            power = power * s
            total = total * (1 - s) + float(math.comb(k, a)) * power * c[a]
        return total

    def _derived(self, c: Array) -> Any:
        return (len(c) - 1) * np.diff(c, axis=0) / self._widths()

    def _integrated(self, c: Array) -> Any:
        return np.cumulative_sum(c, axis=0, include_initial=True) * self._widths() / len(c)

    def _raised(self, c: Array, order: int) -> Array:
        for count in range(len(c), order):
            share = before(np.arange(count + 1) / count, c.ndim - 1)
            c = share * zero_padded(c, 0, 1, 0) + (1 - share) * zero_padded(c, 0, 0, 1)
        return c

    def _plus(self, c: Array, constants: Array) -> Any:
        return c + constants

    def _whole_pieces(self, integrated: Array) -> Any:
        return integrated[-1]

    @classmethod
    def from_power_basis(cls, pp: Any, extrapolate: Any = None) -> Any:
        """From a PPoly."""
        if not isinstance(pp, PPoly):
            raise TypeError(f"a PPoly is needed, not a {type(pp).__name__}")
        k, all_of = len(pp.c) - 1, range(len(pp.c))
        factors = [[math.comb(a, s) / math.comb(k, s) for s in all_of] for a in all_of]
        c = _combined(factors, pp.c[::-1] * _powers(pp._widths(), k + 1))
        return cls.construct_fast(c, pp.x, extrapolation(extrapolate, pp.extrapolate), pp.axis)

    @classmethod
    def from_derivatives(
        cls, xi: Like, yi: Any, orders: Any = None, extrapolate: Any = None
    ) -> Any:
        """The one with the value and derivatives yi[i] at xi[i], up to the degrees `orders`."""
        x = reals(xi)
        if x.ndim != 1 or len(x) != len(yi):
            raise ValueError("xi and yi must have the same length")
        if np.any(np.diff(x) <= 0):
            raise ValueError("xi must rise")

        def join(left: Any, right: Any, width: Any, order: Any) -> Any:
            count = len(left) + len(right) if order is None else integer(order) + 1
            of_right = min(count - min(count // 2, len(left)), len(right))
            if (order is not None and count < 2) or count - of_right > len(left):
                raise ValueError(f"{len(left)} and {len(right)} values cannot give order {order}")
            ends = _from_one_end(right[:of_right], -width, count - 1)
            return np.stack(_from_one_end(left[: count - of_right], width, count - 1) + ends[::-1])

        is_one_order = not isinstance(orders, (list, tuple)) and not getattr(orders, "ndim", 0)
        basis = cls.construct_fast(0, x)
        if isinstance(yi, np.ndarray) and yi.ndim > 1 and is_one_order:
            y = np.moveaxis(yi, 1, 0)
            c = join(y[:, :-1], y[:, 1:], before(np.diff(x), y.ndim - 2), orders)
            return cls(basis._raised(c, 2 * len(y)), x, extrapolate)
        if not all(isinstance(each, (list, tuple)) or np.ndim(each) for each in yi):
            raise ValueError("each item of yi is a sequence: a value, and any derivatives")
        count = max([len(yi[i]) + len(yi[i + 1]) for i in range(len(x) - 1)])
        pieces = [
            join(yi[i], yi[i + 1], x[i + 1] - x[i], orders if is_one_order else orders[i])
            for i in range(len(x) - 1)
        ]
        return cls(np.stack([basis._raised(each, count) for each in pieces], 1), x, extrapolate)
