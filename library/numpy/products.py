"""Products."""

from typing import Any

import numpy as np

from library.core import Array, Like, axis_of, count_along, fresh, row, writable
from library.numpy._steps import operands, with_axes, zero_padded


def outer(a: Like, b: Like, out: Array | None = None) -> Any:
    """Each element of a times each of b."""
    return np.multiply(np.reshape(a, (-1, 1)), np.reshape(b, -1), out)


def vdot(a: Like, b: Like, /) -> Any:
    """The dot product of both flattened, with a conjugated."""
    return np.vecdot(np.reshape(a, -1), np.reshape(b, -1))


def inner(a: Like, b: Like, /) -> Any:
    """Sums over the last axes of both."""
    a, b = operands(a, b)
    return fresh(np.tensordot(a, b, (-1, -1)) if a.ndim and b.ndim else a * b)


def _dropping(axis: int, a: Array, b: Array, out: Array | None, dtype: Any, casting: Any) -> Any:
    """A matrix product without its axis of one element."""
    if out is None:
        return fresh(np.matmul(a, b, dtype=dtype, casting=casting).squeeze(axis))
    np.matmul(a, b, np.expand_dims(writable(out), axis), dtype=dtype, casting=casting)
    return out


def matvec(
    x1: Like,
    x2: Like,
    /,
    out: Array | None = None,
    *,
    dtype: Any = None,
    casting: Any = "same_kind",
) -> Any:
    """Matrices times vectors."""
    columns = with_axes(x2, 1)[..., None]
    return _dropping(-1, with_axes(x1, 2), columns, out, dtype, casting)


def vecmat(
    x1: Like,
    x2: Like,
    /,
    out: Array | None = None,
    *,
    dtype: Any = None,
    casting: Any = "same_kind",
) -> Any:
    """Conjugated vectors times matrices."""
    rows = with_axes(x1, 1).conj()[..., None, :]
    return _dropping(-2, rows, with_axes(x2, 2), out, dtype, casting)


def kron(a: Like, b: Like) -> Any:
    """The Kronecker product."""
    a, b = np.asarray(a), np.asarray(b)
    ndim = max(a.ndim, b.ndim)
    pairs = list(
        zip((1,) * (ndim - a.ndim) + a.shape, (1,) * (ndim - b.ndim) + b.shape, strict=True)
    )
    # Each axis is split in two: which block, and where in it.
    blocks = a.reshape([extent for m, _ in pairs for extent in (m, 1)])
    within = b.reshape([extent for _, n in pairs for extent in (1, n)])
    return fresh(np.reshape(blocks * within, [m * n for m, n in pairs]))


def cross(
    a: Like, b: Like, axisa: int = -1, axisb: int = -1, axisc: int = -1, axis: int | None = None
) -> Any:
    """The cross product of vectors of three elements. One of two lies in a plane, and two such
    give only the third element."""
    if axis is not None:
        axisa = axisb = axisc = axis
    a, b = operands(a, b)
    a, b = np.moveaxis(a, axis_of(axisa, a.ndim), -1), np.moveaxis(b, axis_of(axisb, b.ndim), -1)
    lengths = a.shape[-1], b.shape[-1]
    if min(lengths) < 2 or max(lengths) > 3:
        raise ValueError(f"vectors of 2 or 3 elements are needed, not of {lengths}")
    if lengths == (2, 2):
        return np.asarray(a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0])
    a, b = zero_padded(a, -1, 0, 3 - lengths[0]), zero_padded(b, -1, 0, 3 - lengths[1])

    def part(i: int, j: int) -> Any:
        return a[..., i : i + 1] * b[..., j : j + 1] - a[..., j : j + 1] * b[..., i : i + 1]

    place = count_along(1, 0, 3)
    result = fresh(np.where(place < 1, part(1, 2), np.where(place < 2, part(2, 0), part(0, 1))))
    return np.moveaxis(result, -1, axis_of(axisc, result.ndim))


@row(also="ndarray.trace")
def trace(
    a: Like,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    dtype: Any = None,
    out: Array | None = None,
) -> Any:
    """The sum of a diagonal."""
    return np.sum(np.diagonal(a, offset, axis1, axis2), -1, dtype, out)
