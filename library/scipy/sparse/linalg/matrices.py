"""Sparse solvers."""

from typing import Any

import numpy as np
from library.scipy.sparse.linalg._loops import working_dtype
from library.scipy.sparse.linalg.eigenvalues import svds

from library.core import Like, axes_of, compute, flag, fresh, integer, lu, lu_solve, number, pick
from library.numpy._steps import inexact
from library.scipy.sparse._arguments import is_whole
from library.scipy.sparse._base import build, entries_of
from library.scipy.sparse._entries import Entries
from library.scipy.sparse._spans import Spans, counting, product
from library.scipy.sparse.classes import issparse

_BLOCK = 128  # rows of a triangular system that are solved at once


def matrix_power(A: Any, power: int) -> Any:
    """A square sparse matrix multiplied by itself."""
    if not issparse(A) or A.ndim != 2 or A.shape[0] != A.shape[1]:
        raise TypeError("a square sparse matrix is needed")
    if not is_whole(power) or power < 0:
        raise ValueError("the exponent must be an integer that is not negative")
    power = integer(power)
    if power == 0:
        places = counting(A.shape[0])
        return A._like(Entries(places, places, np.ones(places.size, A.dtype), A.shape), "dia")
    if power == 1:
        return A.copy()
    half = matrix_power(A, power // 2)
    return A @ half @ half if power % 2 else half @ half


def _line_norms(sizes: Any, order: float, axis: int | None) -> Any:
    if order == 0:
        return (sizes != 0).sum(axis)
    if order == 1 or 0 in sizes.shape:
        return sizes.sum(axis)
    extreme = (sizes.max if order > 0 else sizes.min)(axis)
    extreme = extreme if axis is None else extreme.toarray()
    if abs(order) == np.inf:
        return extreme
    # In units of the element that counts most, so that the powers stay in range.
    is_plain = (extreme > 0) & (extreme < np.inf)
    unit = np.where(is_plain, extreme, 1).astype(np.float64)
    units = unit if axis is None else pick(unit, sizes.coords[1 - axis].astype(np.int64))
    total = sizes._with_data((sizes.data / units) ** order).sum(axis)
    return np.where(is_plain, total ** (1 / order) * unit, extreme).astype(sizes.dtype)


def norm(x: Any, ord: Any = None, axis: Any = None) -> Any:
    """A norm of a sparse matrix, or of each of its rows or columns."""
    if not issparse(x):
        raise TypeError("a sparse matrix is needed; numpy.linalg.norm takes dense ones")
    own, axes = x._entries().canonical(), axes_of(axis, x.ndim)
    if not axes or (isinstance(ord, str) and (ord not in ("fro", "f") or len(axes) == 1)):
        raise ValueError(f"there is no norm {ord!r} over {len(axes)} axes")
    sizes = build("coo", True, own.holding(np.abs(inexact(own.data))), x.shape)
    if len(axes) == 1:
        return _line_norms(sizes, 2 if ord is None else number(ord), x._axis(axes))
    if ord is None or isinstance(ord, str) or (ord == 2 and (min(x.shape) == 1 or own.size == 0)):
        return _line_norms(sizes, 2, None)
    if ord == 2:
        return svds(x, 1, return_singular_vectors=False)[0]
    if ord == -2:
        raise NotImplementedError("the least singular value is not among the norms; use svds")
    if abs(ord) not in (1, np.inf):
        raise ValueError(f"a matrix has no norm of order {ord}")
    sums = sizes.sum(axes[0] if abs(ord) == 1 else axes[1])
    return np.max(sums) if ord > 0 else np.min(sums)


def _substitute(own: Any, b: Any) -> Any:
    """Solves a lower triangular system with canonical entries, a dense block at a time."""
    size, x = len(b), np.zeros(b.shape, b.dtype)
    is_near = own.row // _BLOCK == own.col // _BLOCK
    near, far = own.where(is_near).computed(), own.where(~is_near).computed()
    ends = np.searchsorted(far.row, counting(size + 1))
    edges = np.searchsorted(near.row, counting(-(-size // _BLOCK) + 1) * _BLOCK).tolist()
    compute(ends, b)
    for i, top in enumerate(range(0, size, _BLOCK)):
        end = min(top + _BLOCK, size)
        spans = Spans(ends[top:end], ends[top + 1 : end + 1], far.size)
        known = product((spans, far.col, far.data), x)
        # Turned round it is upper triangular, so that its factorisation exchanges no rows.
        part, block = (
            near.at(edges[i] + counting(edges[i + 1] - edges[i])),
            np.zeros((end - top,) * 2, b.dtype),
        )
        block[end - 1 - part.row, end - 1 - part.col] = part.data
        x[top:end] = lu_solve(lu(block), (b[top:end] - known)[::-1])[::-1]
    return x


def spsolve_triangular(
    A: Any,
    b: Like,
    lower: bool = True,
    overwrite_A: bool = False,
    overwrite_b: bool = False,
    unit_diagonal: bool = False,
) -> Any:
    """Solves a system with the lower or upper triangle of a sparse matrix."""
    own, b = entries_of(A), np.asarray(b)
    flag(overwrite_A), flag(overwrite_b)
    size, dtype = own.shape[0], working_dtype(own.data, b)
    if own.shape != (size, size) or b.shape[:1] != (size,) or b.ndim > 2:
        raise ValueError(f"the shapes {own.shape} and {b.shape} do not make a square system")
    step = 1 if flag(lower) else -1
    own = own if lower else own.moved(size - 1 - own.row, size - 1 - own.col, own.shape)
    own = own.where(own.col <= own.row).canonical()
    own = own.holding(own.data.astype(dtype))
    if flag(unit_diagonal):
        own = own.overwritten(
            Entries(counting(size), counting(size), np.ones(size, dtype), own.shape)
        )
    if np.sum((own.row == own.col) & (own.data != 0)) < size:
        raise np.linalg.LinAlgError("the matrix is singular: it has a zero on its diagonal")
    x = _substitute(own, (b if b.ndim == 2 else b[:, None])[::step].astype(dtype))
    return fresh(x[::step].reshape(b.shape))
