"""Sparse solvers."""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, compute, flag, integer, number
from library.scipy.sparse.linalg._loops import (
    epsilon,
    limit_of,
    multiplier,
    operator_of,
    over,
    working_dtype,
)
from library.scipy.sparse.linalg.operators import Function, LinearOperator


def _products(a: Array, b: Array) -> Any:
    """Of each column with each, in double precision."""
    wide = np.promote_types(a.dtype, np.float64)
    return a.astype(wide).T.conj() @ b.astype(wide)


def _lengths(block: Array) -> Any:
    largest = np.max(np.abs(block), 0)
    return largest * np.linalg.norm(over(block, largest), axis=0)


def _orthonormal(block: Array, weigh: Function, others: list[Array]) -> Any:
    """A basis of what the columns add to some orthonormal blocks. It may have fewer columns."""
    block = over(block, np.max(np.abs(block), 0))
    for _ in range(2):
        if block.shape[1] == 0:
            break
        weighed = weigh(block)
        whole = np.max(np.sum(block.conj() * weighed, 0).real)
        for other in others:
            block = block - other @ (other.T.conj() @ weighed)
        squares, turn = np.linalg.eigh(_products(block, weigh(block) if others else weighed))
        compute(block, squares, turn, whole)
        if not np.all(np.isfinite(squares)):
            raise ValueError("the products are not finite")
        noise = np.maximum(1e-14 * squares[-1], (16 * epsilon(block.dtype)) ** 2 * whole)
        first = int(np.sum(squares <= noise))
        block = block @ (turn[:, first:] / np.sqrt(squares[first:])).astype(block.dtype)
    return block


def _operator(value: Any, name: str, like: Array) -> Any:
    """A bare function takes blocks."""
    if callable(value) and not isinstance(value, LinearOperator):
        value = LinearOperator((len(like),) * 2, None, matmat=value, dtype=like.dtype)
    return None if value is None else operator_of(value, name, len(like))


def lobpcg(
    A: Any,
    X: Like,
    B: Any = None,
    M: Any = None,
    Y: Like = None,
    tol: float | None = None,
    maxiter: int | None = None,
    largest: bool = True,
    verbosityLevel: int = 0,
    retLambdaHistory: bool = False,
    retResidualNormsHistory: bool = False,
    restartControl: int = 20,
) -> tuple[Any, ...]:
    """The largest or least eigenvalues of A x = w B x and their vectors, from a guess at those in
    the columns of X. M is a preconditioner, and the vectors are B-orthogonal to those of Y."""
    X, Y = np.asarray(X), None if Y is None else np.asarray(Y)
    if X.ndim != 2 or 0 in X.shape or (Y is not None and (Y.ndim != 2 or len(Y) != len(X))):
        raise ValueError("X must be a matrix with columns, and Y one with as many rows")
    operators = [_operator(*each, X) for each in ((A, "A"), (B, "B"), (M, "M"))]
    (size, k), dtype = X.shape, working_dtype(X, *operators[:2])
    if any([each is not None and each.dtype.kind == "c" for each in (operators[2], Y)]):
        dtype = np.promote_types(dtype, np.complex64)
    apply, weigh, precondition = [multiplier(each, dtype) for each in operators]
    tol, eps = 0 if tol is None else number(tol), epsilon(dtype)
    limit, is_loud = limit_of(maxiter, "maxiter", 1000), integer(verbosityLevel) > 0
    jump, least, reach = 2.0 ** min(integer(restartControl), 1000), math.inf, 0.0
    fixed = [] if Y is None else [_orthonormal(Y.astype(dtype), weigh, [])]
    is_small = size - sum([each.shape[1] for each in fixed]) < 5 * k
    basis = _orthonormal(np.eye(size, dtype=dtype) if is_small else X.astype(dtype), weigh, fixed)
    if basis.shape[1] < k:
        raise ValueError("the columns of X are dependent, or B is not positive definite")
    images, history, residuals = apply(basis), [], []
    for done in range(limit + 1):
        values, turn = np.linalg.eigh(_products(basis, images))
        values, turn = (values[::-1], turn[:, ::-1]) if flag(largest) else (values, turn)
        values, turn = values[:k].astype(np.finfo(dtype).dtype), turn[:, :k].astype(dtype)
        X, AX, moves = basis @ turn, images @ turn, basis[:, k:] @ turn[k:]
        R = AX - weigh(X) * values
        norms, widest = _lengths(R), np.max(_lengths(images))
        compute(X, AX, moves, R, values, norms, widest)
        history.append(values)
        residuals.append(norms)
        if is_loud:
            print(f"lobpcg step {done}: values {values}, residuals {norms}")
        # Without a tolerance it is SciPy's, within bounds that follow the scale of A.
        worst, reach = float(np.max(norms)), max(reach, float(widest))
        goal = (
            tol
            if tol > 0
            else min(max(size * eps**0.5, eps ** (2 / 3) * reach), eps ** (1 / 3) * reach)
        )
        if worst <= goal or done == limit or is_small:
            break
        active, is_restart = np.flatnonzero(norms > goal), worst > jump * least
        news = [precondition(R[:, active])] + [moves[:, active]] * (not is_restart)
        new = _orthonormal(np.concatenate(news, 1), weigh, [*fixed, X])
        if new.shape[1] == 0:
            break
        AX, least = (apply(X), worst) if is_restart else (AX, min(least, worst))
        basis, images = np.concatenate([X, new], 1), np.concatenate([AX, apply(new)], 1)
    if not worst <= goal and not is_small:
        print(
            f"UserWarning: lobpcg has not converged: after {done} steps a residual is "
            f"{worst:.3g}, and the tolerance {goal:.3g}"
        )
    return (
        values,
        X,
        *[history] * flag(retLambdaHistory),
        *[residuals] * flag(retResidualNormsHistory),
    )
