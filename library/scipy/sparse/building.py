"""Sparse matrices."""

import math
from typing import Any

import numpy as np

from library.core import Like, integer, number
from library.numpy._steps import inexact, items_of
from library.scipy.sparse._arguments import format_of, is_whole, plane_of, shape_of, values_of
from library.scipy.sparse._base import build
from library.scipy.sparse._entries import Entries
from library.scipy.sparse.classes import dia_array, dia_matrix


def _eye(kind: Any, m: int, n: int | None, k: int, dtype: Any, format: str | None) -> Any:
    shape, k = shape_of((m, m if n is None else n), False), integer(k)
    ones = np.ones((1, max(min(shape[0] + k, shape[1]), 0)), dtype)
    return kind((ones, [k]), shape).asformat(format)


def eye_array(
    m: int, n: int | None = None, *, k: int = 0, dtype: Any = float, format: str | None = None
) -> Any:
    """A sparse array with ones on a diagonal."""
    return _eye(dia_array, m, n, k, dtype, format)


def eye(
    m: int, n: int | None = None, k: int = 0, dtype: Any = float, format: str | None = None
) -> Any:
    """A sparse matrix with ones on a diagonal."""
    return _eye(dia_matrix, m, n, k, dtype, format)


def identity(n: int, dtype: Any = "d", format: str | None = None) -> Any:
    """The sparse identity matrix."""
    return _eye(dia_matrix, n, n, 0, dtype, format)


def _diags(kind: Any, diagonals: Like, offsets: Any, shape: Any, format: Any, dtype: Any) -> Any:
    if is_whole(offsets):
        is_one = np.isscalar(diagonals) or len(diagonals) == 0 or np.ndim(diagonals[0]) == 0
        diagonals, offsets = [diagonals] if is_one else diagonals, [offsets]
    lines = [np.atleast_1d(values_of(each)) for each in items_of(diagonals)]
    offsets = [integer(each) for each in items_of(offsets)]
    if len(lines) != len(offsets) or (shape is None and not lines):
        raise ValueError(f"there are {len(lines)} diagonals for {len(offsets)} offsets")
    shape = shape_of([len(lines[0]) + abs(offsets[0])] * 2 if shape is None else shape, False)
    if dtype is None or dtype is ...:
        kinds = [(each if dtype is None else inexact(each)).dtype for each in lines]
        dtype = np.result_type(*kinds) if kinds else float
    width = max([0, *[min(shape[0] + k, shape[1]) for k in offsets]])
    data = np.zeros((len(lines), width), dtype)
    for i, (line, k) in enumerate(zip(lines, offsets, strict=True)):
        length = min(shape[0] + min(k, 0), shape[1] - max(k, 0))
        if length < 0 or line.ndim > 1 or (line.size < length and line.size != 1):
            raise ValueError(f"a diagonal of shape {line.shape} at {k} does not fit {shape}")
        data[i, max(k, 0) : max(k, 0) + length] = line[:length]
    return kind((data, np.array(offsets, np.int64)), shape).asformat(format)


def diags_array(
    diagonals: Like,
    /,
    *,
    offsets: Any = 0,
    shape: Any = None,
    format: str | None = None,
    dtype: Any = ...,
) -> Any:
    """A sparse array with these diagonals. Integers become floats unless dtype is given."""
    return _diags(dia_array, diagonals, offsets, shape, format, dtype)


def diags(
    diagonals: Like,
    offsets: Any = 0,
    shape: Any = None,
    format: str | None = None,
    dtype: Any = ...,
) -> Any:
    """As diags_array, for a sparse matrix."""
    return _diags(dia_matrix, diagonals, offsets, shape, format, dtype)


def spdiags(
    data: Like, diags: Like, m: Any = None, n: Any = None, format: str | None = None
) -> Any:
    """A sparse matrix whose diagonals are the rows of data, with each value in its own column."""
    shape = (m, n) if n is not None else (np.shape(data)[-1],) * 2 if m is None else m
    return dia_matrix((data, diags), shape, copy=True).asformat(format)


def _random(
    is_array: bool, shape: Any, density: float, format: Any, dtype: Any, seeds: Any, sampler: Any
) -> Any:
    shape, density, dtype = shape_of(shape, is_array), number(density), np.dtype(dtype or float)
    total, given = math.prod(shape), [each for each in seeds if each is not None]
    if not 0 <= density <= 1 or total >= 2**63:
        raise ValueError("density must be from 0 to 1, and the shape have under 2**63 elements")
    if len(given) > 1:
        raise TypeError("give rng or random_state, not both")
    draws, count = np.random.default_rng(*given), round(density * total)
    places, width = draws.choice(max(total, 1), count, False), max(shape[-1], 1)
    if sampler is not None:
        data = values_of(sampler(count), dtype)
    elif dtype.kind in "iu":
        data = draws.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, count, dtype)
    else:
        data = draws.random(count)
        data = (data + 1j * draws.random(count) if dtype.kind == "c" else data).astype(dtype)
    if data.shape != (count,):
        raise ValueError(f"{count} values are needed, not the shape {data.shape}")
    entries = Entries(places // width, places % width, data, plane_of(shape))
    return build(format_of(format, "coo"), is_array, entries, shape)


def random_array(
    shape: Any,
    *,
    density: float = 0.01,
    format: str = "coo",
    dtype: Any = None,
    rng: Any = None,
    data_sampler: Any = None,
    random_state: Any = None,
) -> Any:
    """A sparse array with entries at random places. They are uniform, or data_sampler(size=n)."""
    sampler = None if data_sampler is None else lambda count: data_sampler(size=count)
    return _random(True, shape, density, format, dtype, (rng, random_state), sampler)


def random(
    m: int,
    n: int,
    density: float = 0.01,
    format: str = "coo",
    dtype: Any = None,
    rng: Any = None,
    data_rvs: Any = None,
    *,
    random_state: Any = None,
) -> Any:
    """A sparse matrix with entries at random places. They are uniform, or data_rvs(n)."""
    return _random(False, (m, n), density, format, dtype, (rng, random_state), data_rvs)


def rand(
    m: int,
    n: int,
    density: float = 0.01,
    format: str = "coo",
    dtype: Any = None,
    rng: Any = None,
    *,
    random_state: Any = None,
) -> Any:
    """A sparse matrix with uniform entries at random places."""
    return _random(False, (m, n), density, format, dtype, (rng, random_state), None)
