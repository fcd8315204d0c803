"""Sparse solvers."""

from typing import Any

import numpy as np

from library.core import Array, Like, compute, flag, number
from library.scipy.sparse.linalg._loops import (
    BROKEN,
    has_functions,
    iterate,
    length,
    limit_of,
    multiplier,
    operator_of,
    over,
    tolerance_of,
    unit_of,
    vector_of,
    working_dtype,
)
from library.scipy.sparse.linalg.operators import Function


def _rotation(a: Any, b: Any) -> tuple[Any, Any, Any]:
    """The cosine and sine that turn (a, b) on to the first axis, and its length."""
    size = np.hypot(a, b)
    return np.where(size == 0, 1, over(a, size)), over(b, size), size


class _Bidiagonal:
    """Golub and Kahan's vectors u and v, and the bidiagonal matrix's entries alpha and beta.

    A and b are each divided by a power of 2, so that their squares stay in range.
    """

    def __init__(
        self, A: Any, b: Like, x0: Like, damp: float, atol: float, btol: float, conlim: float
    ) -> None:
        A = operator_of(A, "A")
        b, self.shape = vector_of(np.atleast_1d(np.asarray(b)), "b", A.shape[0]), A.shape
        x0 = None if x0 is None else vector_of(x0, "x0", A.shape[1])
        dtype = np.promote_types(working_dtype(A, b, x0), np.float64)
        self.atol, self.btol = tolerance_of(atol, "atol"), tolerance_of(btol, "btol")
        self.ctol = 1 / number(conlim) if number(conlim) > 0 else 0.0
        forward, backward = multiplier(A, dtype), multiplier(A.H, dtype)
        self.is_watched, b, damp = has_functions(A), b.astype(dtype), number(damp)
        x0 = None if x0 is None or (damp == 0 and not np.any(b)) else x0.astype(dtype)
        r = b if x0 is None else b - forward(x0)
        compute(b, r)
        self.b_unit = unit_of(b if np.any(b) else r)
        self.A_unit = unit_of(backward(r / unit_of(r)), abs(damp))
        self.forward: Function = lambda x: forward(x) / self.A_unit
        self.backward: Function = lambda x: backward(x) / self.A_unit
        self.x_unit, self.damp = self.b_unit / self.A_unit, damp / self.A_unit
        self.norm = float(length(b / self.b_unit)) or 1.0
        self.x = np.zeros(A.shape[1], dtype) if x0 is None else x0 / self.x_unit
        self.v: Any = np.zeros_like(self.x)
        self._extend(r / self.b_unit)
        compute(self.x, self.u, self.v, self.alpha, self.beta)

    def _extend(self, u: Array) -> None:
        self.beta = length(u)
        self.u = over(u, self.beta)
        v = self.backward(self.u) - self.beta * self.v
        self.alpha = length(v)
        self.v = over(v, self.alpha)

    def advance(self) -> None:
        self._extend(self.forward(self.v) - self.alpha * self.u)

    def verdict(self, residual: Any, gradient: Any, size: Any, condition: Any, reach: Any) -> Any:
        """SciPy's istop, from the norms of r, A'r, A and x."""
        slack = size * reach / self.norm
        errors = [residual / self.norm, over(gradient, size * residual), 1 / condition]
        holds = [
            errors[0] <= self.btol + self.atol * slack,
            errors[1] <= self.atol,
            errors[2] <= self.ctol,
        ]
        holds += [1 + each <= 1 for each in (errors[0] / (1 + slack), *errors[1:])]
        code = np.where(np.isfinite(size), 0, BROKEN)
        for i in range(5, -1, -1):
            code = np.where(holds[i], i + 1, code)
        return code

    def solve(
        self, step: Any, kept: list[Any], units: list[float], limit: int, show: bool
    ) -> list[Any]:
        """x, istop, the number of steps and the rest. What is kept is in the unit of x, and then in
        these."""
        code = count = 0
        if self.alpha * self.beta != 0:
            code, count, kept = iterate(step, kept, limit, self.is_watched)
            kept = [each * np.nan for each in kept] if code < 0 else kept
            code = code if code > 0 else 7
        kept = [each * unit for each, unit in zip(kept, [self.x_unit, *units], strict=False)]
        if flag(show):
            print(
                f"{self.shape[0]} equations, {self.shape[1]} unknowns: istop {code} at step {count}"
            )
        return [kept[0], code, count, *[each if each.ndim else float(each) for each in kept[1:]]]


def lsqr(
    A: Any,
    b: Like,
    damp: float = 0.0,
    atol: float = 1e-6,
    btol: float = 1e-6,
    conlim: float = 1e8,
    iter_lim: int | None = None,
    show: bool = False,
    calc_var: bool = False,
    x0: Like = None,
) -> tuple[Any, ...]:
    """Minimises |A x - b|² + damp² |x - x0|² by Paige and Saunders's method. It gives x, istop,
    itn, r1norm, r2norm, anorm, acond, arnorm, xnorm and var."""
    own, calc_var = _Bidiagonal(A, b, x0, damp, atol, btol, conlim), flag(calc_var)
    w, pivot, right, damp = own.v, own.alpha, own.beta, own.damp
    squares = spread = damped = zero = np.zeros(())

    def step(x: Array, *others: Array) -> Any:
        nonlocal w, pivot, right, squares, spread, damped
        alpha = own.alpha
        own.advance()
        squares = squares + alpha**2 + own.beta**2 + damp**2
        cosine, sine, pivot = _rotation(pivot, damp)
        damped, right = damped + (sine * right) ** 2, cosine * right
        cosine, sine, rho = _rotation(pivot, own.beta)
        direction = w / rho
        x, w = x + cosine * right * direction, own.v - sine * own.alpha * direction
        pivot, right, spread = -cosine * own.alpha, sine * right, spread + length(direction) ** 2
        residual, size, reach = np.sqrt(right**2 + damped), np.sqrt(squares), length(x - own.x)
        condition, gradient = size * np.sqrt(spread), np.abs(pivot * right)
        verdict = own.verdict(residual, gradient, size, condition, reach)
        variances = [others[-1] + np.abs(direction) ** 2] if calc_var else []
        return verdict, x, residual, size, condition, gradient, reach, *variances

    first = [own.x, own.beta, zero, zero, own.alpha * own.beta, zero, np.zeros(own.shape[1])]
    limit = limit_of(iter_lim, "iter_lim", 2 * own.shape[1])
    a_unit, b_unit = own.A_unit, own.b_unit
    units = [b_unit, a_unit, 1, a_unit * b_unit, own.x_unit, 1 / a_unit / a_unit]
    found = own.solve(step, first[: 6 + calc_var], units, limit, show) + first[6 + calc_var :]
    square = (found[3] / b_unit) ** 2 - (damp * a_unit * found[7] / b_unit) ** 2
    return (*found[:3], abs(square) ** 0.5 * (-b_unit if square < 0 else b_unit), *found[3:])


def lsmr(
    A: Any,
    b: Like,
    damp: float = 0.0,
    atol: float = 1e-6,
    btol: float = 1e-6,
    conlim: float = 1e8,
    maxiter: int | None = None,
    show: bool = False,
    x0: Like = None,
) -> tuple[Any, ...]:
    """Minimises what lsqr does, by Fong and Saunders's method. It gives x, istop, itn, normr,
    normar, norma, conda and normx."""
    own = _Bidiagonal(A, b, x0, damp, atol, btol, conlim)
    zero, one, damp = np.zeros(()), np.ones(()), own.damp
    # A first series of rotations gives rho and theta, a second those with bars, and a third, whose
    # results have tildes and dots, serves only for the norm of the residual.
    h, h_bar, alpha_bar, zeta_bar = own.v, np.zeros_like(own.v), own.alpha, own.alpha * own.beta
    rho = rho_bar = c_bar = rho_dot = one
    s_bar = zeta = beta_dot = tau = theta_tilde = damped = largest = zero
    right, squares, least = own.beta, own.alpha**2, one * np.inf

    def measure(first: Any, second: Any, theta_bar: Any, zeta_before: Any) -> Any:
        nonlocal right, damped, rho_dot, beta_dot, tau, theta_tilde
        damped, right = damped + (first[1] * right) ** 2, first[0] * right
        beta_hat, right = second[0] * right, -second[1] * right
        cosine, sine, rho_tilde = _rotation(rho_dot, theta_bar)
        tau = (zeta_before - theta_tilde * tau) / rho_tilde
        theta_tilde, rho_dot = sine * rho_bar, cosine * rho_bar
        beta_dot = cosine * beta_hat - sine * beta_dot
        return np.sqrt(damped + (beta_dot - (zeta - theta_tilde * tau) / rho_dot) ** 2 + right**2)

    def step(x: Array, *_: Array) -> Any:
        nonlocal h, h_bar, alpha_bar, zeta_bar, rho, rho_bar, c_bar, s_bar, zeta
        nonlocal squares, largest, least
        own.advance()
        first = _rotation(alpha_bar, damp)
        second = _rotation(first[2], own.beta)
        before, zeta_before, rho = rho * rho_bar, zeta, second[2]
        theta, alpha_bar = second[1] * own.alpha, second[0] * own.alpha
        theta_bar, pivot = s_bar * rho, c_bar * rho
        condition = np.maximum(largest, pivot) / np.minimum(least, pivot)
        c_bar, s_bar, rho_bar = _rotation(pivot, theta)
        largest, least = np.maximum(largest, rho_bar), np.minimum(least, rho_bar)
        zeta, zeta_bar = c_bar * zeta_bar, -s_bar * zeta_bar
        h_bar = h - theta_bar * rho / before * h_bar
        x, h = x + zeta / (rho * rho_bar) * h_bar, own.v - theta / rho * h
        size, squares = np.sqrt(squares + own.beta**2), squares + own.beta**2 + own.alpha**2
        residual = measure(first, second, theta_bar, zeta_before)
        norms = residual, np.abs(zeta_bar), size, condition, length(x)
        return own.verdict(*norms), x, *norms

    kept = [own.x, own.beta, zeta_bar, own.alpha, one, length(own.x)]
    units = [own.b_unit, own.A_unit * own.b_unit, own.A_unit, 1, own.x_unit]
    return tuple(own.solve(step, kept, units, limit_of(maxiter, "maxiter", min(own.shape)), show))
