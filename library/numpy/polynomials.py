"""Polynomials.

Each is a vector of coefficients, from the highest power down.
"""

from typing import Any

import numpy as np

from library.core import Array, Like, choice, count_along, flag, fresh, number
from library.numpy._steps import count_of, inexact, part_dtype, vector, zero_padded


def _line(given: Like) -> Array:
    """A single number counts as a vector."""
    return vector(np.atleast_1d(given), "the coefficients")


def _as_given(result: Array, *given: Any) -> Any:
    """A poly1d, if an argument is one."""
    return np.poly1d(result) if any([isinstance(each, np.poly1d) for each in given]) else result


def _falling(count: int) -> Any:
    return count - count_along(1, 0, count)


def polyval(p: Like, x: Like) -> Any:
    """The polynomial's values; p starts with the highest power."""
    if isinstance(x, np.poly1d):
        return np.poly1d(p)(x)
    p, x = np.asarray(p), np.asarray(x)
    if p.ndim == 0:
        raise TypeError("the coefficients have no axes")
    y = np.zeros_like(x)
    for coefficient in p:
        y = y * x + coefficient
    return y[()]


def _aligned(a1: Like, a2: Like) -> list[Array]:
    lines = _line(a1), _line(a2)
    count = max(lines[0].size, lines[1].size)
    return [zero_padded(line, 0, count - line.size, 0) for line in lines]


def polyadd(a1: Like, a2: Like) -> Any:
    """The sum of two polynomials."""
    first, second = _aligned(a1, a2)
    return _as_given(first + second, a1, a2)


def polysub(a1: Like, a2: Like) -> Any:
    """Their difference."""
    first, second = _aligned(a1, a2)
    return _as_given(first - second, a1, a2)


def polymul(a1: Like, a2: Like) -> Any:
    """Their product."""
    trimmed = [np.trim_zeros(_line(each), "f") for each in (a1, a2)]
    first, second = [p if p.size else np.zeros(1, p.dtype) for p in trimmed]
    return _as_given(np.convolve(first, second), a1, a2)


def polydiv(u: Like, v: Like) -> Any:
    """Their quotient and remainder."""
    given, divisor = inexact(_line(u)), inexact(_line(v))
    count, width = given.size, divisor.size
    if count == 0 or width == 0:
        raise IndexError("a polynomial has no coefficients")
    rest = given.astype(np.result_type(given, divisor))
    scale = np.reciprocal(divisor[0]).astype(rest.dtype)
    quotient = np.zeros(max(count - width + 1, 1), rest.dtype)
    for k in range(count - width + 1):
        quotient[k] = term = scale * rest[k]
        rest[k : k + width] -= term * divisor
    # The remainder starts at the first coefficient that is not close to 0, or else at the last.
    is_dropped = np.isclose(rest, 0) & (count_along(1, 0, count) < count - 1)
    return _as_given(quotient, u, v), _as_given(fresh(rest[int(np.argmin(is_dropped)) :]), u, v)


def polyder(p: Like, m: int = 1) -> Any:
    """The m-th derivative."""
    result = vector(p, "p")
    for _ in range(min(count_of(m, "m"), max(result.size, 1))):
        result = result[:-1] * _falling(max(result.size - 1, 0))
    return _as_given(result, p)


def polyint(p: Like, m: int = 1, k: Like = None) -> Any:
    """The m-th integral, with the constants k."""
    result, constants, m = vector(p, "p"), _line(0.0 if k is None else k), count_of(m, "m")
    if constants.size != 1 and constants.size < m:
        raise ValueError(f"k needs one constant or {m}, not {constants.size}")
    for i in range(m):
        place = i % constants.size
        result = np.concatenate([result / _falling(result.size), constants[place : place + 1]])
    return _as_given(result, p)


def poly(seq_of_zeros: Like) -> Any:
    """The polynomial with these roots, or a matrix's characteristic one."""
    zeros = np.asarray(seq_of_zeros)
    if zeros.ndim == 2 and zeros.size > 0 and zeros.shape[0] == zeros.shape[1]:
        zeros = np.linalg.eigvals(zeros)
    zeros = _line(zeros)
    if zeros.size == 0:
        return 1.0
    zeros = zeros.astype(np.float64) if zeros.dtype == np.float16 else inexact(zeros)
    p = np.ones(1, zeros.dtype)
    for zero in zeros:
        p = zero_padded(p, 0, 0, 1) - zero_padded(p * zero, 0, 1, 0)
    is_paired = p.dtype.kind == "c" and np.all(np.sort(zeros) == np.sort(zeros.conj()))
    return p.real.copy() if is_paired else p


def roots(p: Like) -> Any:
    """The polynomial's roots."""
    whole = np.trim_zeros(inexact(_line(p)), "f")
    p = np.trim_zeros(whole)
    found = np.zeros(0)
    if p.size > 1:
        companion = np.vstack([-p[1:] / p[0], np.eye(p.size - 2, p.size - 1, dtype=p.dtype)])
        found = np.linalg.eigvals(companion)
        found = found if p.dtype.kind == "c" or np.any(found.imag) else found.real
    # Each zero coefficient at the end gives the root 0.
    return fresh(zero_padded(found, 0, 0, whole.size - p.size))


def vander(x: Like, N: int | None = None, increasing: bool = False) -> Any:
    """A row of powers for each element."""
    x = vector(x, "x")
    count = x.size if N is None else count_of(N, "N")
    x = x.astype(np.promote_types(x.dtype, np.int64))[:, None]
    powers = np.cumprod(np.where(count_along(2, 1, count) < 1, 1, x), 1)
    return fresh(powers if flag(increasing) else powers[:, ::-1])


def _covariance(design: Array, lengths: Array, residuals: Array | None, has_sets: bool) -> Any:
    """Of the coefficients. The residuals scale it."""
    freedom = design.shape[0] - design.shape[1]
    if residuals is not None and freedom <= 0:
        raise ValueError("scaling the covariance needs more points than coefficients")
    unscaled = np.linalg.inv(np.dot(design.T, design)) / np.outer(lengths, lengths)
    unscaled = unscaled[:, :, None] if has_sets else unscaled
    return fresh(unscaled if residuals is None else unscaled * (residuals / freedom))


def polyfit(
    x: Like,
    y: Like,
    deg: int,
    rcond: Any = None,
    full: bool = False,
    w: Like = None,
    cov: Any = False,
) -> Any:
    """The polynomial that fits points by least squares."""
    x, y, w = inexact(x), inexact(y), None if w is None else inexact(w)
    count, full = count_of(int(number(deg)), "deg") + 1, flag(full)
    cov = choice(cov, "cov", "unscaled") if isinstance(cov, str) else flag(cov)
    fits = x.ndim == 1 and x.size > 0 and y.ndim in (1, 2) and len(y) == x.size
    if not fits or (w is not None and w.shape != x.shape):
        raise TypeError(
            "x and w must be vectors with an element for each row of y, "
            f"but x has shape {x.shape} and y {y.shape}"
        )
    rcond = np.spacing(part_dtype(x.dtype).type(1)) * x.size if rcond is None else rcond
    design, column = vander(x, count), (-1,) + (1,) * (y.ndim - 1)
    if w is not None:
        design *= w[:, None]
        y = y.copy()
        y *= w.reshape(column)
    # Columns of one length keep the problem well conditioned.
    lengths = np.sqrt(np.sum(design * design, 0))
    design = design / lengths
    solution, residuals, rank, values = np.linalg.lstsq(design, y, rcond)
    solution = solution / lengths.reshape(column)
    if full:
        return solution, residuals, rank, values, rcond
    if not cov:
        return solution
    return solution, _covariance(design, lengths, residuals if cov is True else None, y.ndim > 1)
