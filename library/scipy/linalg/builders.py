"""Special matrices.

An argument with further axes in front gives a stack.
"""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, check, choice, flag, fresh, integer, join
from library.numpy._steps import count_of, inexact, with_axes, zero_padded


def _rows(count: int) -> Array:
    return np.arange(count)[:, None]


def _joined(first: Array, second: Array) -> Array:
    stack = np.broadcast_shapes(first.shape[:-1], second.shape[:-1])
    return np.concatenate([np.broadcast_to(a, stack + a.shape[-1:]) for a in (first, second)], -1)


def _laid_out(line: Array, places: Array) -> Any:
    if places.size == 0:
        return np.zeros(line.shape[:-1] + places.shape, line.dtype)
    return np.take(line, places, -1, mode="clip")


def toeplitz(c: Like, r: Like = None) -> Any:
    """Constant diagonals, from the first column and the first row, by default its conjugate."""
    c = np.atleast_1d(c)
    r = c.conj() if r is None else np.atleast_1d(r)
    m, n = c.shape[-1], r.shape[-1]
    return _laid_out(_joined(c[..., ::-1], r[..., 1:]), m - 1 - _rows(m) + np.arange(n))


def hankel(c: Like, r: Like = None) -> Any:
    """Constant antidiagonals, from the first column and the last row, by default zeros."""
    c = np.ravel(c)
    r = np.zeros_like(c) if r is None else np.ravel(r)
    return _laid_out(_joined(c, r[1:]), _rows(c.size) + np.arange(r.size))


def circulant(c: Like) -> Any:
    """Each column is the one before, rolled down by one."""
    c = np.atleast_1d(c)
    return _laid_out(c, (_rows(c.shape[-1]) - np.arange(c.shape[-1])) % max(c.shape[-1], 1))


def convolution_matrix(a: Like, n: int, mode: str = "full") -> Any:
    """The matrix whose product with a vector of n elements is its convolution with a."""
    a, n, mode = np.atleast_1d(a), integer(n), choice(mode, "mode", "full same valid")
    m = a.shape[-1]
    if min(m, n) < 1:
        raise ValueError(f"n and the length of a must be positive, not {n} and {m}")
    count = {"full": m + n - 1, "same": max(m, n), "valid": abs(m - n) + 1}[mode]
    first = (m + n - 1 - count) // 2
    return _laid_out(zero_padded(a, -1, 1, 1), first + 1 + _rows(count) - np.arange(n))


def _below_first_row(first: Array, below: Like) -> Any:
    """`below` is by column, and goes just below the diagonal."""
    rows = _rows(first.shape[-1])
    rest = np.where(rows == rows.T + 1, below, np.zeros((), first.dtype))
    return np.where(rows == 0, first[..., None, :], rest)


def _monic(a: Array) -> Any:
    """Minus the later coefficients, over the first."""
    check(a[..., 0] != 0, ValueError("the first coefficient must not be 0"))
    return -inexact(a)[..., 1:] / inexact(a)[..., :1]


def companion(a: Like) -> Any:
    """The matrix whose eigenvalues are a polynomial's roots; a starts with the highest power."""
    a = np.atleast_1d(a)
    if a.shape[-1] < 2:
        raise ValueError(f"at least two coefficients are needed, not {a.shape[-1]}")
    return _below_first_row(_monic(a), 1)


def fiedler_companion(a: Like) -> Any:
    """A companion matrix with five diagonals."""
    a = np.atleast_1d(a)
    if a.shape[-1] < 2:
        return np.zeros(a.shape[:-1] + (0,) * (1 + a.shape[-1]), a.dtype)
    i, j = _rows(a.shape[-1] - 1), np.arange(a.shape[-1] - 1)
    is_one = np.where(i % 2 == 0, j == i + 2, j == np.maximum(i - 2, 0))
    is_given = (i % 2 == 0) & (np.abs(j - i) <= 1) & ((j != i) | (i == 0))
    return np.where(is_given, _laid_out(_monic(a), np.where(j > i, j, i)), is_one)


def leslie(f: Like, s: Like) -> Any:
    """A population's step: fecundities in the first row, and survival below the diagonal."""
    f, s = np.atleast_1d(f), np.atleast_1d(s)
    if not f.shape[-1] == s.shape[-1] + 1 > 1:
        raise ValueError(f"s must be one shorter than f and not empty, not {s.shape} for {f.shape}")
    return _below_first_row(f, zero_padded(s, -1, 0, 1)[..., None, :])


def fiedler(a: Like) -> Any:
    """The distance between each two elements."""
    a = np.atleast_1d(a)
    if a.shape[-1] < 2:
        return np.zeros(a.shape + a.shape[-1:])
    return np.abs(a[..., None] - a[..., None, :])


def block_diag(*arrs: Like) -> Any:
    """The matrices along a diagonal, among zeros."""
    blocks = [np.atleast_2d(a) for a in arrs or [np.zeros(0)]]
    stack = np.broadcast_shapes(*[a.shape[:-2] for a in blocks])
    extents = [sum([a.shape[axis] for a in blocks]) for axis in (-2, -1)]
    result, top, left = np.zeros((*stack, *extents), np.result_type(*blocks)), 0, 0
    for a in blocks:
        result[..., top : top + a.shape[-2], left : left + a.shape[-1]] = a
        top, left = top + a.shape[-2], left + a.shape[-1]
    return result


def khatri_rao(a: Like, b: Like) -> Any:
    """The Kronecker product of each column of a with that column of b."""
    a, b = with_axes(a, 2), with_axes(b, 2)
    if a.shape[-1] != b.shape[-1]:
        raise ValueError(f"shapes {a.shape} and {b.shape} differ in their number of columns")
    products = a[..., :, None, :] * b[..., None, :, :]
    return fresh(products.reshape((*products.shape[:-3], a.shape[-2] * b.shape[-2], a.shape[-1])))


def diagsvd(s: Like, M: int, N: int) -> Any:
    """The M by N matrix with these singular values on its diagonal."""
    s, m, n = np.atleast_1d(s), count_of(M, "M"), count_of(N, "N")
    if s.shape[-1] != min(m, n):
        raise ValueError(f"{min(m, n)} values are needed, not {s.shape[-1]}")
    return _laid_out(zero_padded(s, -1, 1, 0), np.where(_rows(m) == np.arange(n), _rows(m) + 1, 0))


def hadamard(n: int, dtype: Any = int) -> Any:
    """Sylvester's matrix of 1 and -1 with orthogonal rows; n is a power of 2."""
    n = integer(n)
    if n < 1 or n & (n - 1):
        raise ValueError(f"n must be a power of 2, not {n}")
    return np.where(np.bitwise_count(_rows(n) & np.arange(n)) % 2 == 0, 1, -1).astype(dtype)


def hilbert(n: int) -> Any:
    """1 / (i + j + 1)."""
    return 1 / (_rows(integer(n)) + np.arange(n) + 1)


def helmert(n: int, full: bool = False) -> Any:
    """Orthonormal contrasts: each element against those before it. `full` adds the mean's row."""
    if integer(n) < 1:
        raise IndexError(f"n must be positive, not {n}")
    i, j = _rows(n), np.arange(n)
    contrasts = np.where(j == i, -i, j < i) / np.sqrt(i * (i + 1))
    return fresh(np.where(i == 0, 1 / math.sqrt(n), contrasts)[int(not flag(full)) :])


def dft(n: int, scale: str | None = None) -> Any:
    """The matrix of the Fourier transform, divided by 'sqrtn' or 'n' if scale says so."""
    n = max(integer(n), 0)
    power = 0 if scale is None else 1 if choice(scale, "scale", "sqrtn n") == "n" else 0.5
    angles = _rows(n) * np.arange(n) % max(n, 1) * (-2 * math.pi / max(n, 1))
    return join(np.cos(angles), np.sin(angles)) / n**power
