"""Sparse solvers."""

from typing import Any

import numpy as np

from library.core import Array, Like
from library.scipy.sparse.linalg._loops import dot, length, limit_of
from library.scipy.sparse.linalg._system import Solution, System, verdict


def cg(
    A: Any,
    b: Like,
    x0: Like = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Any = None,
) -> Solution:
    """Solves a Hermitian positive definite system by conjugate gradients. It gives x, and 0 or else
    the number of steps, or a negative number after a breakdown."""
    system = System(A, b, x0, M, rtol, atol, callback)

    def begin(r: Array, goal: float) -> Any:
        p, (rho,) = np.zeros_like(r), system.ones(1)

        def step(x: Array) -> Any:
            nonlocal r, p, rho
            z = system.M(r)
            before, rho = rho, dot(r, z)
            p = z + rho / before * p
            q = system.A(p)
            alpha = rho / dot(p, q)
            r = r - alpha * q
            return verdict(r, goal), x + alpha * p

        return step

    return system.solve(begin, limit_of(maxiter, "maxiter", 10 * system.size))


def cgs(
    A: Any,
    b: Like,
    x0: Like = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Any = None,
) -> Solution:
    """Solves a system by conjugate gradients squared. It gives what cg does."""
    system = System(A, b, x0, M, rtol, atol, callback)

    def begin(r: Array, goal: float) -> Any:
        first = r
        p, q, (rho,) = np.zeros_like(r), np.zeros_like(r), system.ones(1)

        def step(x: Array) -> Any:
            nonlocal r, p, q, rho
            before, rho = rho, dot(first, r)
            beta = rho / before
            u = r + beta * q
            p = u + beta * (q + beta * p)
            v = system.A(system.M(p))
            alpha = rho / dot(first, v)
            q = u - alpha * v
            x = x + alpha * system.M(u + q)
            r = system.b - system.A(x)
            return verdict(r, goal), x

        return step

    return system.solve(begin, limit_of(maxiter, "maxiter", 10 * system.size))


def bicgstab(
    A: Any,
    b: Like,
    x0: Like = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Any = None,
) -> Solution:
    """Solves a system by stabilised biconjugate gradients. It gives what cg does."""
    system = System(A, b, x0, M, rtol, atol, callback)

    def begin(r: Array, goal: float) -> Any:
        first = r
        p, v = np.zeros_like(r), np.zeros_like(r)
        rho, alpha, omega = system.ones(3)

        def step(x: Array) -> Any:
            nonlocal r, p, v, rho, alpha, omega
            before, rho = rho, dot(first, r)
            p = r + rho / before * (alpha / omega) * (p - omega * v)
            y = system.M(p)
            v = system.A(y)
            alpha = rho / dot(first, v)
            s = r - alpha * v
            z = system.M(s)
            t = system.A(z)
            omega = np.where(length(s) <= goal, 0, dot(t, s) / dot(t, t))
            r = s - omega * t
            return verdict(r, goal), x + alpha * y + omega * z

        return step

    return system.solve(begin, limit_of(maxiter, "maxiter", 10 * system.size))
