"""Sparse solvers."""

from typing import Any

import numpy as np

from library.core import (
    Array,
    DType,
    Like,
    choice,
    compute,
    compute_iteration,
    flag,
    integer,
    number,
)
from library.scipy.sparse.linalg._loops import (
    dot,
    epsilon,
    limit_of,
    multiplier,
    operator_of,
    over,
    projected,
    tolerance_of,
    vector_of,
    working_dtype,
)
from library.scipy.sparse.linalg.operators import Function

# A vector whose residual is this part of a gap has at most this part of any eigenvector beyond it.
_CLEAR = 1e-3


def _ranked(values: Array, which: str) -> Any:
    """The places of rising values, from the most wanted."""
    places = np.arange(values.size)
    if which == "BE":
        return np.argsort(np.minimum(2 * places[::-1], 2 * places + 1))
    keys = np.abs(values) if which[1] == "M" else values
    return np.argsort(-keys if which[0] == "L" else keys)


class _Lanczos:
    """Lanczos's method with thick restarts. The basis is orthonormal under `weigh`."""

    def __init__(self, apply: Function, weigh: Any, size: int, dtype: DType, rng: Any) -> None:
        self.apply, self.weigh, self.size, self.dtype = apply, weigh or (lambda x: x), size, dtype
        self.draws = np.random.default_rng(0 if rng is None else rng)

    def _noise(self) -> Any:
        return (self.draws.random(self.size) - 0.5).astype(self.dtype)

    def _length(self, w: Array) -> Any:
        largest = np.max(np.abs(w))
        unit = over(w, largest)
        return largest * np.sqrt(dot(unit, self.weigh(unit)).real)

    def _next(self, known: Array) -> tuple[Any, Any, Any]:
        """The next vector, and the entries of the tridiagonal matrix on and below its diagonal."""
        w = self.apply(known[-1])
        parts, w = projected(known, w, self.weigh(w))
        # Where the vectors so far span an invariant subspace, a random one begins another.
        is_spent = self._length(w) <= 8 * epsilon(self.dtype) * np.max(np.abs(parts))
        w = np.where(is_spent, self._noise(), w)
        more, w = projected(known, w, self.weigh(w))
        beta = self._length(w)
        alpha = parts[-1] + np.where(is_spent, 0, more[-1])
        return over(w, beta), alpha.real, np.where(is_spent, 0, beta)

    def _begin(self, start: Array, known: Array) -> Any:
        for _ in range(2):
            start = projected(known, start, self.weigh(start))[1]
        return start / self._length(start)

    def solve(
        self, k: int, which: str, v0: Like, ncv: Any, maxiter: Any, tol: float
    ) -> tuple[Any, Any]:
        """The wanted eigenvalues in float64, and their vectors as columns.

        One start reaches one vector of a repeated eigenvalue, and none that it is orthogonal to.
        So the k vectors that have converged are kept, and a random start searches the rest of the
        space, until its best values are clearly not among the wanted ones.
        """
        count = max(2 * k + 1, 20) if ncv is None else integer(ncv)
        if not 0 < k < min(count, self.size):
            raise ValueError(f"k must be above 0, and below ncv and {self.size}; it is {k}")
        start = self._noise() if v0 is None else vector_of(v0, "v0", self.size).astype(self.dtype)
        if not np.any(start != 0):
            raise ValueError("v0 must not be zero")
        count, rivals = min(max(count, k + 8), self.size), slice(k, k + 1 + (which == "BE"))
        basis, table = np.zeros((count + 1, self.size), self.dtype), np.zeros((count + 1, count))
        basis[0], eps = start / self._length(start), epsilon(self.dtype)
        limit, cycle, kept, before = limit_of(maxiter, "maxiter", 10 * self.size), 0, 0, None
        while cycle < limit:
            for j in range(kept, count):
                basis[j + 1], table[j, j], table[j + 1, j] = self._next(basis[: j + 1])
                compute_iteration()
            compute(basis, table)
            if not np.all(np.isfinite(table)):
                raise ValueError("the products are not finite, or M is not positive definite")
            values, vectors = np.linalg.eigh(table[:count])
            cycle, kept, size = cycle + 1, k + (count - k) // 2, np.max(np.abs(values))
            order = _ranked(values, which)[:kept]
            values, vectors = values[order], vectors[:, order]
            errors = table[count, count - 1] * vectors[-1]
            keys = np.abs(values) if which[1] == "M" else values
            allowed = np.maximum(max(tol, eps) * np.abs(values), 4 * epsilon(table.dtype) * size)
            basis[:kept], basis[kept] = vectors.T.astype(self.dtype) @ basis[:count], basis[count]
            table = np.zeros_like(table)
            table[:kept, :kept], table[kept, :kept] = np.diag(values), errors
            compute(basis, table, values, errors, keys, allowed, size)
            if count == self.size:
                break
            if not np.all(np.abs(errors[:k]) <= allowed[:k]):
                continue
            if k == 1 and v0 is None:
                break
            if before is None or np.any(np.abs(keys[:k] - before) > allowed[:k] + 64 * eps * size):
                basis[k], table[k:] = self._begin(self._noise(), basis[:k]), 0
                cycle, kept, before = 0, k, keys[:k]
                continue
            gaps = np.min(np.abs(keys[rivals, None] - keys[:k]), 1)
            if np.all(np.abs(errors[rivals]) <= np.maximum(allowed[rivals], _CLEAR * gaps)):
                break
        else:
            raise RuntimeError(f"no convergence in {limit} restarts; raise maxiter, ncv or tol")
        return values[:k], basis[:k].T


def eigsh(
    A: Any,
    k: int = 6,
    M: Any = None,
    sigma: float | None = None,
    which: str = "LM",
    v0: Like = None,
    ncv: int | None = None,
    maxiter: int | None = None,
    tol: float = 0,
    return_eigenvectors: bool = True,
    Minv: Any = None,
    OPinv: Any = None,
    mode: str = "normal",
    rng: Any = None,
) -> Any:
    """k rising eigenvalues of a Hermitian matrix, and their vectors. M needs Minv, and sigma needs
    OPinv, the inverse of A - sigma M."""
    A, which = operator_of(A, "A", -1), choice(which, "which", "LM SM LA SA BE")
    size, has_vectors = A.shape[0], flag(return_eigenvectors)
    given = {"M": M, "Minv": Minv, "OPinv": OPinv}
    M, Minv, OPinv = [
        None if e is None else operator_of(e, name, size) for name, e in given.items()
    ]
    if choice(mode, "mode", "normal buckling cayley") != "normal":
        raise NotImplementedError(f"the mode {mode!r} is not supported")
    if OPinv is None if sigma is not None else M is not None and Minv is None:
        raise NotImplementedError(
            "nothing factorises a sparse matrix, so sigma needs OPinv, and M needs Minv"
        )
    if (OPinv is not None and sigma is None) or (
        Minv is not None and (M is None or sigma is not None)
    ):
        raise ValueError("OPinv goes only with sigma, and Minv only with M and without sigma")
    dtype = working_dtype(A, M)
    weigh = multiplier(M, dtype)
    first = multiplier(A, dtype) if sigma is None else weigh
    second = multiplier(Minv if sigma is None else OPinv, dtype)
    method = _Lanczos(lambda x: second(first(x)), weigh, size, dtype, rng)
    values, vectors = method.solve(integer(k), which, v0, ncv, maxiter, tolerance_of(tol, "tol"))
    values = values if sigma is None else number(sigma) + 1 / values
    order = np.argsort(values)
    values = values[order].astype(np.finfo(dtype).dtype)
    return (values, vectors[:, order]) if has_vectors else values


def svds(
    A: Any,
    k: int = 6,
    ncv: int | None = None,
    tol: float = 0,
    which: str = "LM",
    v0: Like = None,
    maxiter: int | None = None,
    return_singular_vectors: Any = True,
    solver: str = "arpack",
    rng: Any = None,
    options: None = None,
    *,
    random_state: Any = None,
) -> Any:
    """u, s and vh for the k largest or least singular values, which rise."""
    A, which = operator_of(A, "A"), {"LM": "LA", "SM": "SA"}[choice(which, "which", "LM SM")]
    wanted = return_singular_vectors
    if isinstance(wanted, str):
        choice(wanted, "return_singular_vectors", "u vh")
    if choice(solver, "solver", "arpack lobpcg propack") != "arpack" or options is not None:
        raise NotImplementedError(
            "the only solver is 'arpack', a Lanczos method, and it has no options"
        )
    is_wide, dtype = A.shape[0] < A.shape[1], working_dtype(A)
    forward, backward = [multiplier(each, dtype) for each in ((A.H, A) if is_wide else (A, A.H))]
    seed = random_state if rng is None else rng
    # The product of a tall matrix's adjoint with itself has the right singular vectors.
    # It is divided by about the norm, so that the squares stay in range.
    unit = np.max(np.abs(forward(np.cos(np.arange(min(A.shape))).astype(dtype))), initial=0)
    compute(unit)
    method = _Lanczos(lambda x: backward(over(forward(x), unit)), None, min(A.shape), dtype, seed)
    vectors = method.solve(integer(k), which, v0, ncv, maxiter, tolerance_of(tol, "tol") ** 2)[1]
    vectors = np.linalg.qr(vectors)[0]
    left, values, turn = np.linalg.svd(forward(vectors), full_matrices=False)
    left, values, right = left[:, ::-1], values[::-1].copy(), (vectors @ turn.T.conj())[:, ::-1]
    if not wanted:
        return values
    u, v = (right, left) if is_wide else (left, right)
    u, vh = u.copy(), v.T.conj().copy()
    return None if wanted == "vh" else u, values, None if wanted == "u" else vh
