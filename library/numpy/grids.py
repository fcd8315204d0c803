"""Grids of indices."""

from typing import Any

import numpy as np

from library.core import Array, Like, choice, count_along, flag, fresh, integer, integers
from library.numpy._steps import along, confined, indices_of, is_column_major, items_of, vector


def indices(dimensions: Any, dtype: Any = int, sparse: bool = False) -> Any:
    """Each element's index along each axis of a grid."""
    shape = np.broadcast_shapes(integers(items_of(dimensions)))
    lines = [count_along(len(shape), axis, n).astype(dtype) for axis, n in enumerate(shape)]
    if flag(sparse):
        return tuple(lines)
    return (
        np.stack([np.broadcast_to(line, shape) for line in lines]) if shape else np.zeros(0, dtype)
    )


def meshgrid(*xi: Like, copy: bool = True, sparse: bool = False, indexing: str = "xy") -> Any:
    """The coordinates of a grid along each of its axes."""
    axes = list(range(len(xi)))
    if choice(indexing, "indexing", "xy ij") == "xy":
        axes[:2] = axes[:2][::-1]
    lines = [along(np.reshape(x, -1), len(xi), axis) for x, axis in zip(xi, axes, strict=True)]
    grids = tuple(lines if flag(sparse) else np.broadcast_arrays(*lines))
    return fresh(grids) if flag(copy) else grids


def ix_(*args: Like) -> tuple[Array, ...]:
    """Index arrays that choose all combinations of these."""
    lines = [vector(arg, "each argument") for arg in args]
    lines = [np.flatnonzero(a) if a.dtype == bool or a.size == 0 else a for a in lines]
    return tuple([along(line, len(lines), axis) for axis, line in enumerate(lines)])


def _distances(rows: int, columns: int | None) -> Any:
    """How far each element of a matrix lies above the diagonal."""
    down, across = max(integer(rows), 0), max(integer(rows if columns is None else columns), 0)
    return count_along(2, 1, across) - count_along(2, 0, down)


def tri(N: int, M: int | None = None, k: int = 0, dtype: Any = float) -> Any:
    """Ones on and below the k-th diagonal."""
    return (_distances(N, M) <= integer(k)).astype(dtype)


def tril_indices(n: int, k: int = 0, m: int | None = None) -> Any:
    """The indices of a lower triangle."""
    return fresh(np.nonzero(_distances(n, m) <= integer(k)))


def triu_indices(n: int, k: int = 0, m: int | None = None) -> Any:
    """The indices of an upper triangle."""
    return fresh(np.nonzero(_distances(n, m) >= integer(k)))


def _matrix_shape(arr: Like) -> tuple[int, ...]:
    if np.ndim(arr) != 2:
        raise ValueError(f"a matrix is needed, not shape {np.shape(arr)}")
    return np.shape(arr)


def tril_indices_from(arr: Like, k: int = 0) -> Any:
    """As tril_indices, for a matrix's shape."""
    n, m = _matrix_shape(arr)
    return tril_indices(n, k, m)


def triu_indices_from(arr: Like, k: int = 0) -> Any:
    """As triu_indices, for a matrix's shape."""
    n, m = _matrix_shape(arr)
    return triu_indices(n, k, m)


def diag_indices(n: int, ndim: int = 2) -> tuple[Array, ...]:
    """The indices of the main diagonal."""
    return (np.arange(n),) * integer(ndim)


def diag_indices_from(arr: Like) -> tuple[Array, ...]:
    """The same, for an array's shape."""
    shape = np.shape(arr)
    if len(shape) < 2 or len(set(shape)) > 1:
        raise ValueError(f"two or more axes of one extent are needed, not shape {shape}")
    return diag_indices(shape[0], len(shape))


def ravel_multi_index(multi_index: Any, dims: Any, mode: Any = "raise", order: str = "C") -> Any:
    """The flat positions of indices along each axis."""
    given, shape = items_of(multi_index), np.broadcast_shapes(dims)
    modes = mode if isinstance(mode, (tuple, list)) else [mode] * len(shape)
    if len(given) != len(shape) or len(modes) != len(shape):
        raise ValueError(
            f"shape {shape} needs an index, and a mode if there are several, for each axis"
        )
    position: Any = np.int64(0)
    for axis in range(len(shape))[:: -1 if is_column_major(order) else 1]:
        position = position * shape[axis] + confined(
            indices_of(given[axis]), modes[axis], shape[axis]
        )
    return position
