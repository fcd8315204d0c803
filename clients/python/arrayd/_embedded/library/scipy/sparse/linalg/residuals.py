"""Sparse solvers."""

from typing import Any

import numpy as np

from library.core import Array, Like, choice, compute, flag, number
from library.scipy.sparse.linalg._loops import (
    BROKEN,
    dot,
    epsilon,
    iterate,
    length,
    limit_of,
    over,
    projected,
)
from library.scipy.sparse.linalg._system import Solution, System, verdict


def _cycle(system: System, r: Array, steps: int, report: Any) -> tuple[Any, int]:
    """The correction that leaves the least residual within so many steps, and their number."""
    z, wide = system.M(r), np.promote_types(system.dtype, np.float64)
    first, done = length(z).astype(np.float64), 0
    goal = first * (system.goal / length(r))
    basis, table = (
        np.zeros((steps + 1, system.size), system.dtype),
        np.zeros((steps + 1, steps), wide),
    )
    basis[0] = over(z, length(z))
    # The last row of the rotations that make the table triangular tells the residual.
    last = np.ones(1, wide)

    def step(residual: Array) -> Any:
        nonlocal done, last
        known, w = basis[: done + 1], system.M(system.A(basis[done]))
        parts, w = projected(known, w, w)
        more, w = projected(known, w, w)
        parts, rest = parts + more, length(w)
        rest = np.where(rest <= epsilon(system.dtype) * length(parts), 0, rest)
        table[: done + 1, done], table[done + 1, done], basis[done + 1] = parts, rest, over(w, rest)
        pivot = np.sum(last * parts)
        size = np.hypot(np.abs(pivot), rest)
        sine = over(rest, size)
        last, done = np.concatenate([-sine * last, over(pivot, size)[None]]), done + 1
        return np.where(np.isfinite(size), residual * sine <= goal, BROKEN), residual * sine

    code, count, _ = iterate(step, [first], steps, system.is_watched, report)
    if code < 0:
        return np.full(system.size, np.nan, system.dtype), count
    target = np.where(np.arange(count + 1) == 0, first, 0).astype(wide)
    weights = np.linalg.lstsq(table[: count + 1, :count], target)[0]
    return weights.astype(system.dtype) @ basis[:count], count


def gmres(
    A: Any,
    b: Like,
    x0: Like = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    restart: int | None = None,
    maxiter: int | None = None,
    M: Any = None,
    callback: Any = None,
    callback_type: str | None = None,
) -> Solution:
    """Solves a system by the generalised minimal residual method. It gives what cg does."""
    system = System(A, b, x0, M, rtol, atol, callback)
    kind = choice(
        "legacy" if callback_type is None else callback_type, "callback_type", "x pr_norm legacy"
    )
    kind = "" if callback is None else kind
    steps = min(limit_of(restart, "restart", 20), system.size)
    limit = left = limit_of(maxiter, "maxiter", 10 * system.size)
    report = None if kind in ("", "x") else lambda size: callback(float(size) / system.norm)
    x, r = system.x, system.r
    while True:
        code = int(verdict(r, system.goal))
        if code or left == 0:
            return system.solution(x, min(code, 0) if code else limit)
        change, count = _cycle(system, r, min(steps, left) if kind == "legacy" else steps, report)
        x, left = x + change, left - (count if kind == "legacy" else 1)
        r = system.b - system.A(x)
        compute(x, r)
        if kind == "x":
            callback(x * system.scale)
        if not np.any(change != 0):  # every further cycle would be the same
            left = 0


def _require_hermitian(apply: Any, x: Array, name: str) -> None:
    y = apply(x)
    if np.abs(dot(y, y) - dot(x, apply(y))) > dot(y, y).real * epsilon(x.dtype) ** (1 / 3):
        raise ValueError(f"{name} is not symmetric")


def _minres_step(system: System, r: Array, goal: float) -> Any:
    z, wide = system.M(r), np.promote_types(system.dtype, np.float64)
    if dot(r, z).real < 0:
        raise ValueError("M is not positive definite")
    # Lanczos vectors make a tridiagonal matrix, and two reflections at a time make that triangular.
    beta = residual = np.sqrt(dot(r, z).real)
    aim = residual * (goal / length(r))  # in the norm of M
    # Where A r nearly vanishes, A is singular and x would only grow, or it is ill-conditioned.
    # The first pass ends there. A further one ends when the rounding of A x would hide r.
    eps, is_first = epsilon(system.dtype), r is system.r
    least = eps**0.5 if is_first else eps
    most = np.inf if is_first else length(r) / (eps * length(system.A(system.b)) / system.norm)
    before = w = older = np.zeros_like(r)
    above = sine = near = far = size = beta * 0
    cosine = sine - 1

    def step(x: Array) -> Any:
        nonlocal r, z, before, w, older, beta, residual, above, sine, cosine, near, far, size
        v, unit = z / beta, r / beta
        y = system.A(v) - above * before
        alpha = dot(v, y).real
        before, r = unit, y - alpha * unit
        z = system.M(r)
        square = dot(r.astype(wide), z).real
        beta = np.sqrt(np.abs(square)).astype(beta.dtype)
        size, above = np.maximum(size, np.hypot(above, np.hypot(alpha, beta))), beta
        direction = v - far * older - (cosine * near + sine * alpha) * w
        pivot, far, near = sine * near - cosine * alpha, sine * beta, -cosine * beta
        is_least = np.hypot(pivot, near) <= least * size
        gamma = np.hypot(pivot, beta)
        cosine, sine, older, w = pivot / gamma, beta / gamma, w, direction / gamma
        x = np.where(is_least, x, x + cosine * residual * w)
        residual = sine * residual
        ends = is_least | (residual <= aim) | (False if is_first else length(x) >= most)
        return np.where(np.isfinite(size) & (ends | (square >= 0)), ends, BROKEN), x

    return step


def minres(
    A: Any,
    b: Like,
    x0: Like = None,
    *,
    rtol: float = 1e-5,
    shift: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Any = None,
    show: bool = False,
    check: bool = False,
) -> Solution:
    """Solves (A - shift I) x = b for a Hermitian A, which may be indefinite or singular. It gives
    what cg does."""
    system, show = System(A, b, x0, M, rtol, 0, callback, number(shift)), flag(show)
    if flag(check):
        _require_hermitian(system.A, system.r, "A")
        _require_hermitian(system.M, system.r, "M")
    limit = limit_of(maxiter, "maxiter", 5 * system.size)
    x, info = system.solve(lambda r, goal: _minres_step(system, r, goal), limit)
    if show:
        print(f"minres: {system.size} unknowns, info {info}")
    return x, info
