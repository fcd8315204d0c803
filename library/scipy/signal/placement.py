"""Linear systems.

Feedback can give a pole any eigenvector from a space with as many dimensions as B has rank. The
poles are least sensitive where the unit eigenvectors span the largest volume, so each step makes it
largest over one eigenvector (Kautsky, Nichols and Van Dooren) or two (Tits and Yang).

The eigenvectors are the columns of a real matrix. A complex pole and its conjugate have the real
and the imaginary part of the first one's.
"""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, check, choice, integer, named, number, real_array
from library.scipy.signal._filters import line

_MOST_STATES = 128
_EPSILON = 2.0**-52


def _in_order(poles: Array) -> list[Any]:
    """The real ones ascending, and then each one below the axis with its conjugate."""
    values = np.sort(poles).tolist()
    pairs = [each for p in values if p.imag < 0 for each in (p, p.conjugate())]
    return [p.real for p in values if p.imag == 0] + pairs


def _improve(vectors: Array, spaces: list[Array], places: list[int]) -> None:
    """The volume is proportional to that of these columns' parts at right angles to the others."""
    first, last = places[0], places[-1]
    normals = np.linalg.qr(np.delete(vectors, places, 1), "complete")[0][:, -len(places) :]
    if first == last:
        vectors[:, first] = spaces[first] @ np.linalg.svd(normals.T @ spaces[first])[2][0]
        return
    turn = np.outer(normals[:, 0], normals[:, 1])
    area = spaces[first].conj().T @ (turn - turn.T)
    if area.dtype.kind == "c":
        sizes, directions = np.linalg.eigh(1j * area @ spaces[first])
        best = spaces[first] @ directions[:, np.argmax(np.abs(sizes))]
        vectors[:, first], vectors[:, last] = best.real, best.imag
    else:
        left, _, right = np.linalg.svd(area @ spaces[last])
        vectors[:, first], vectors[:, last] = spaces[first] @ left[:, 0], spaces[last] @ right[0]


def _first_vectors(spaces: list[Array], poles: list[Any]) -> Array:
    """Irregular mixtures, so that repeated poles begin with different vectors."""
    columns = []
    for j, (space, pole) in enumerate(zip(spaces, poles, strict=True)):
        weights = np.exp(1j * (j + 1) * np.arange(1, space.shape[1] + 1) ** 2)
        x = space @ (weights if pole.imag else weights.real)
        x = x / np.linalg.norm(x)
        columns += [x] if pole.imag == 0 else [x.real, x.imag] if pole.imag < 0 else []
    return np.stack(columns, 1)


def _widen(vectors: Array, spaces: list[Array], steps: Any, rtol: float, rounds: int) -> Any:
    """The last relative change of the volume, and the number of rounds."""
    volume, change, count = number(np.linalg.slogdet(vectors)[1]), math.inf, 0
    while count < rounds and not change < rtol:
        for places in steps:
            _improve(vectors, spaces, places)
        before, volume = volume, number(np.linalg.slogdet(vectors)[1])
        change, count = -math.expm1(-abs(volume - before)), count + 1
    return change, count


def _eigenvectors(
    A: Array, beyond: Array, poles: list[Any], method: str, rtol: float, rounds: int
) -> Any:
    """`beyond` has the directions in which no input acts, as rows."""
    n, reals = len(A), len([p for p in poles if p.imag == 0])
    if len(beyond) == 0:
        return (
            np.diag([1.0 if p.imag == 0 else math.copysign(0.5**0.5, -p.imag) for p in poles]),
            math.nan,
            math.nan,
        )
    spaces = [np.linalg.svd(beyond @ A - p * beyond)[2][len(beyond) :].conj().T for p in poles]
    vectors = _first_vectors(spaces, poles)
    if len(beyond) == n - 1:
        return vectors, 0, 0
    steps = [[i] for i in range(reals)]
    if method == "YT" and reals > 1:
        steps = [[i, i + gap] for gap in range(reals - 1, 0, -1) for i in range(reals - gap)]
    steps += [[i, i + 1] for i in range(reals, n, 2)]
    change, count = _widen(vectors, spaces, steps, rtol, rounds)
    return vectors, change, count


def place_poles(
    A: Like, B: Like, poles: Like, method: str = "YT", rtol: float = 0.001, maxiter: int = 30
) -> Any:
    """The gain_matrix K that gives A - B K these poles, with the computed_poles, the
    requested_poles, the eigenvectors X, and the rtol and nb_iter of the search for them."""
    A, B, poles = real_array(A, np.float64), real_array(B, np.float64), line(poles, "poles")
    method, rtol, maxiter = choice(method, "method", "YT KNV0"), number(rtol), integer(maxiter)
    n = poles.size
    if A.shape != (n, n) or B.ndim != 2 or len(B) != n:
        raise ValueError(f"{n} poles need a square A and a B of {n} rows, not {A.shape}, {B.shape}")
    if not 0 < n <= _MOST_STATES:
        raise ValueError(f"a system must have from 1 to {_MOST_STATES} states, not {n}")
    if maxiter < 1 or rtol > 1:
        raise ValueError("maxiter must be at least 1, and rtol at most 1")
    check(np.isfinite(poles), ValueError("the poles must be finite"))
    wanted, rank = _in_order(poles), int(np.linalg.matrix_rank(B))
    if len(wanted) != n or not np.array_equal(np.sort(wanted), np.sort(poles)):
        raise ValueError("each complex pole must come with its conjugate")
    if max([wanted.count(p) for p in wanted]) > rank:
        raise ValueError(f"a pole may occur only as often as B has rank, which is {rank}")
    if method == "KNV0" and wanted[-1].imag:
        raise ValueError("complex poles need method='YT'")
    vectors, change, count = _eigenvectors(
        A, np.linalg.svd(B)[0].T[rank:], wanted, method, rtol, maxiter
    )
    sides = np.sign(np.imag(wanted))
    X = vectors[:, np.arange(n) - (sides > 0)] - 1j * sides * vectors[:, np.arange(n) + (sides < 0)]
    if np.linalg.cond(X) * _EPSILON > 1:
        raise ValueError("these poles cannot be placed; the system is not controllable enough")
    closed = np.linalg.solve(X.T, (X * np.array(wanted)).T).T.real
    gain = np.linalg.lstsq(B, A - closed)[0]
    found = np.array(_in_order(np.linalg.eigvals(A - B @ gain)), complex)
    results = gain, found, np.array(wanted, poles.dtype), X, change, count
    return named("gain_matrix computed_poles requested_poles X rtol nb_iter", results)
