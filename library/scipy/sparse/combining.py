"""Sparse matrices."""

from typing import Any

import numpy as np

from library.core import Like, axes_of, axis_of, flag, fresh, integer
from library.scipy.sparse._arguments import format_of, index_dtype, values_of
from library.scipy.sparse._base import build, entries_of
from library.scipy.sparse._entries import joined, kronecker
from library.scipy.sparse.building import eye_array
from library.scipy.sparse.classes import issparse, sparray


def _has_array(values: Any) -> bool:
    return any([isinstance(each, sparray) for each in values])


def _items(blocks: Any) -> list[Any]:
    if not isinstance(blocks, (list, tuple)):
        raise ValueError("blocks come in lists, and a matrix of them in a list of lists")
    return list(blocks)


def _assembled(placed: list[Any], shape: tuple[int, int], dtype: Any) -> Any:
    """From the entries of each block, with its first row and column."""
    if not placed:
        return entries_of(np.zeros(shape, dtype))
    parts = [own.moved(own.row + top, own.col + left, shape) for own, top, left in placed]
    whole = joined(parts, shape)
    return whole.holding(values_of(whole.data, dtype))


def _starts(extents: list[set[int]], name: str) -> list[int]:
    starts = [0]
    for i, found in enumerate(extents):
        if len(found) > 1:
            raise ValueError(f"the blocks in {name} {i} have different numbers of {name}s: {found}")
        starts.append(starts[-1] + sum(found))
    return starts


def _blocks(blocks: Any, format: Any, dtype: Any, is_array: bool) -> Any:
    grid = [_items(line) for line in _items(blocks)]
    if not grid or any([len(line) != len(grid[0]) for line in grid]):
        raise ValueError("the blocks must make a matrix, with as many in each row")
    heights: list[set[int]] = [set() for _ in grid]
    widths: list[set[int]] = [set() for _ in grid[0]]
    found, flat = [], [block for line in grid for block in line]
    for place, block in enumerate(flat):
        if block is not None:
            own, (i, j) = entries_of(block), divmod(place, len(widths))
            heights[i].add(own.shape[0])
            widths[j].add(own.shape[1])
            found.append((own, i, j))
    tops, lefts = _starts(heights, "row"), _starts(widths, "column")
    whole = _assembled(
        [(own, tops[i], lefts[j]) for own, i, j in found], (tops[-1], lefts[-1]), dtype
    )
    formats = {each.format if issparse(each) else None for each in flat}
    default = flat[0].format if formats in ({"csr"}, {"csc"}) else "coo"
    return build(format_of(format, default), is_array or _has_array(flat), whole)


def block_array(blocks: Any, *, format: str | None = None, dtype: Any = None) -> Any:
    """A sparse array from a list of rows of blocks. None stands for zeros."""
    return _blocks(blocks, format, dtype, True)


def bmat(blocks: Any, format: str | None = None, dtype: Any = None) -> Any:
    """As block_array, but a sparse matrix unless a block is a sparse array."""
    return _blocks(blocks, format, dtype, False)


def hstack(blocks: Any, format: str | None = None, dtype: Any = None) -> Any:
    """Sparse matrices side by side."""
    return _blocks([blocks], format, dtype, False)


def vstack(blocks: Any, format: str | None = None, dtype: Any = None) -> Any:
    """Sparse matrices one above another."""
    return _blocks([[each] for each in _items(blocks)], format, dtype, False)


def block_diag(mats: Any, format: str | None = None, dtype: Any = None) -> Any:
    """Matrices along the diagonal of a sparse one."""
    mats, placed, top, left = list(mats), [], 0, 0
    if not mats:
        raise ValueError("at least one matrix is needed")
    for own in [entries_of(each) for each in mats]:
        placed.append((own, top, left))
        top, left = top + own.shape[0], left + own.shape[1]
    return build(format_of(format, "coo"), _has_array(mats), _assembled(placed, (top, left), dtype))


def kron(A: Like, B: Like, format: str | None = None) -> Any:
    """The sparse Kronecker product."""
    entries = kronecker(entries_of(A), entries_of(B))
    are_vectors = _has_array([A, B]) and all([getattr(e, "ndim", 2) == 1 for e in (A, B)])
    shape = entries.shape[are_vectors:]
    return build(format_of(format, "coo"), _has_array([A, B]), entries, shape)


def kronsum(A: Like, B: Like, format: str | None = None) -> Any:
    """kron(I, A) + kron(B, I), of square matrices."""
    a, b = entries_of(A), entries_of(B)
    if a.shape[0] != a.shape[1] or b.shape[0] != b.shape[1]:
        raise ValueError(f"the matrices must be square, not {a.shape} and {b.shape}")
    units = [entries_of(eye_array(each.shape[0], dtype=bool)) for each in (a, b)]
    parts = [kronecker(units[1], a, False), kronecker(b, units[0])]
    whole = joined(parts, parts[0].shape).canonical().without_zeros()
    return build(format_of(format, "csr"), _has_array([A, B]), whole)


def _triangle(A: Like, keeps: Any, k: int, format: str | None) -> Any:
    own = entries_of(A)
    kept = own.where(keeps(own.col - own.row, integer(k)))
    return build(format_of(format, "coo"), _has_array([A]), kept)


def tril(A: Like, k: int = 0, format: str | None = None) -> Any:
    """The entries on and below a diagonal."""
    return _triangle(A, np.less_equal, k, format)


def triu(A: Like, k: int = 0, format: str | None = None) -> Any:
    """The entries on and above a diagonal."""
    return _triangle(A, np.greater_equal, k, format)


def find(A: Like) -> Any:
    """The rows, columns and values of the elements that are not zero."""
    own = entries_of(A).canonical().without_zeros()
    dtype = index_dtype(max(own.shape), own.is_wide)
    return own.row.astype(dtype), own.col.astype(dtype), fresh(own.data)


def _sparse(A: Any) -> Any:
    if not issparse(A):
        raise TypeError(f"a sparse matrix is needed, not a {type(A).__name__}")
    return A


def matrix_transpose(A: Any) -> Any:
    """The transpose of a sparse matrix with two axes."""
    return _sparse(A).mT


def permute_dims(A: Any, axes: Any = None, copy: bool = False) -> Any:
    """A sparse matrix with its axes in this order, or reversed."""
    order = axes_of(axes, _sparse(A).ndim)
    if len(order) != A.ndim:
        raise ValueError(f"axes must name each of the {A.ndim}")
    return A.tocoo(copy).T if axes is None or order[0] else A.asformat(None, copy)


def swapaxes(A: Any, axis1: int, axis2: int) -> Any:
    """A copy of a sparse matrix with two axes exchanged."""
    is_same = axis_of(axis1, _sparse(A).ndim) == axis_of(axis2, A.ndim)
    return permute_dims(A, range(A.ndim) if is_same else None, True)


def get_index_dtype(arrays: Any = (), maxval: Any = None, check_contents: bool = False) -> Any:
    """int32 if that holds maxval and the arrays' dtypes, or their contents; else int64."""
    reads = flag(check_contents)

    def is_wide(a: Any) -> bool:
        if np.can_cast(a.dtype, np.int32) or (reads and a.size == 0):
            return False
        return not reads or a.dtype.kind not in "iu" or bool(np.any(a != a.astype(np.int32)))

    given = [np.asarray(each) for each in ([arrays] if isinstance(arrays, np.ndarray) else arrays)]
    return index_dtype(0 if maxval is None else int(maxval), any([is_wide(a) for a in given]))


def safely_cast_index_arrays(A: Any, idx_dtype: Any = "int32", msg: str = "") -> Any:
    """The index arrays of a sparse matrix in another dtype, or a ValueError if they do not fit."""
    arrays = _sparse(A)._indices()
    results = tuple([each.astype(idx_dtype, copy=False) for each in arrays])
    if any([bool(np.any(old != new)) for old, new in zip(arrays, results, strict=True)]):
        raise ValueError(f"the indices are too large for {msg or np.dtype(idx_dtype)}")
    return results[0] if A.format == "dia" else results
