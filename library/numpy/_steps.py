"""Steps that the functions of arrays share. An axis is valid, and may count from the end."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from library.core import (
    Array,
    DType,
    Like,
    axes_of,
    axis_of,
    choice,
    count_along,
    guard,
    integer,
    join,
    require_cast,
)


def along(line: Array, ndim: int, axis: int) -> Array:
    """A vector as one of `ndim` axes."""
    return line.reshape((1,) * axis + (line.size,) + (1,) * (ndim - axis - 1))


def resized(shape: Sequence[int], axis: int, extent: int) -> tuple[int, ...]:
    return (*shape[:axis], extent, *shape[axis + 1 :])


def zero_padded(a: Array, axis: int, before: int, after: int) -> Array:
    if before == 0 and after == 0:
        return a
    ends = [np.zeros(resized(a.shape, axis % a.ndim, count), a.dtype) for count in (before, after)]
    return np.concatenate([ends[0], a, ends[1]], axis)


def with_axis(a: Like, axis: int | None) -> tuple[Array, int]:
    """For an `axis=` where None means the flattened array."""
    a = np.asarray(a)
    if axis is None:
        return a.reshape(-1), 0
    return (a if a.ndim else a.reshape(1)), axis_of(axis, max(a.ndim, 1))


def with_axes(value: Like, least: int) -> Array:
    a = np.asarray(value)
    if a.ndim < least:
        raise ValueError(f"an array with at least {least} axes is needed, not shape {a.shape}")
    return a


def with_added_axes(values: Sequence[Like], added: tuple[tuple[int, ...], ...]) -> list[Array]:
    """`added` has the new axes of an array with none, with one, and so on."""
    arrays = [np.asarray(value) for value in values]
    return [np.expand_dims(a, added[a.ndim]) if a.ndim < len(added) else a for a in arrays]


def vector(value: Like, name: str, dtype: Any = None) -> Array:
    a = np.asarray(value, dtype)
    if a.ndim != 1:
        raise ValueError(f"{name} must have one axis, not shape {a.shape}")
    return a


def count_of(value: Any, name: str) -> int:
    count = integer(value)
    if count < 0:
        raise ValueError(f"{name} must not be negative, not {count}")
    return count


def items_of(value: Any) -> Sequence[Any]:
    """Those of a sequence, or the parts of an array along its first axis."""
    if isinstance(value, (tuple, list)):
        return value
    if not isinstance(value, range) and np.ndim(value) == 0:
        raise TypeError(f"a sequence is needed, not a single {type(value).__name__}")
    return list(value)


def indices_of(value: Like) -> Array:
    """As int64, from integers or bools."""
    a = np.asarray(value)
    if a.size > 0 or isinstance(value, np.ndarray):
        require_cast(a.dtype, np.int64, "same_kind")
    return a.astype(np.int64)


def confined(indices: Array, mode: str, extent: int) -> Any:
    """Indices below `extent` whatever the data. With mode='raise' a negative one is an error."""
    mode = choice(mode, "mode", "raise wrap clip")
    if extent == 0 and indices.size > 0:
        raise ValueError("there is nothing for the indices to choose from")
    if mode == "wrap":
        return indices % max(extent, 1)
    clipped = np.minimum(np.maximum(indices, 0), extent - 1)
    return clipped if mode == "clip" else guard(clipped, clipped != indices, "position")


def index_along(a: Array, indices: Like, axis: int) -> tuple[Array, ...]:
    """The index that takes from each line along an axis what that line of `indices` names."""
    indices = np.asarray(indices)
    if indices.dtype.kind not in "iu":
        raise IndexError(f"the indices must be integers, not {indices.dtype}")
    if indices.ndim != a.ndim:
        raise ValueError(
            f"indices of shape {indices.shape} need as many axes as the array of shape {a.shape}"
        )
    return tuple(
        [
            indices if each == axis else count_along(a.ndim, each, a.shape[each])
            for each in range(a.ndim)
        ]
    )


def mapped_inside(places: Array, extent: int, mode: str) -> Any:
    """The places within an axis that those beyond it stand for, by a mode of numpy.pad."""
    if mode == "edge" or extent == 1:
        return np.minimum(np.maximum(places, 0), extent - 1)
    if mode == "wrap":
        return places % extent
    repeats_edge = int(mode == "symmetric")
    period = 2 * (extent - 1 + repeats_edge)
    turn = places % period
    return np.minimum(turn, period - repeats_edge - turn)


def operands(a: Like, b: Like) -> tuple[Array, Array]:
    """In their common dtype. Python's numbers count as arrays."""
    a, b = np.asarray(a), np.asarray(b)
    dtype = np.result_type(a, b)
    return np.asarray(a, dtype), np.asarray(b, dtype)


def is_inexact(dtype: DType) -> bool:
    return dtype.kind in "fc"


def inexact(value: Like) -> Array:
    """Integers and bools as float64."""
    a = np.asarray(value)
    return a if a.dtype.kind in "fc" else a.astype(np.float64)


def without_nan(value: Like, number: float) -> Array:
    a = np.asarray(value)
    return np.where(np.isnan(a), number, a) if is_inexact(a.dtype) else a


def wide(a: Array) -> Array:
    """In float64 or complex128."""
    return np.asarray(a, np.complex128 if a.dtype.kind == "c" else np.float64)


def part_dtype(dtype: DType) -> DType:
    """That of a complex number's parts; float64 for integers."""
    if dtype.kind == "f":
        return dtype
    return np.dtype(np.float32 if dtype == np.complex64 else np.float64)


def squared_size(a: Array) -> Any:
    return a.real * a.real + a.imag * a.imag if a.dtype.kind == "c" else a * a


def scaled(a: Array, factor: Array) -> Any:
    """Times real factors, part by part, so that an infinite part leaves the other alone."""
    factor = factor.astype(part_dtype(a.dtype))
    return join(a.real * factor, a.imag * factor) if a.dtype.kind == "c" else a * factor


def adjoint(a: Array) -> Array:
    return a.mT.conj()


def spread_weights(weights: Array, a: Array, axis: Any) -> Array:
    """`weights=` in the shape of `a`. They have that already, or the extents of the axes."""
    if weights.shape == a.shape:
        return weights
    if axis is None:
        raise TypeError(f"weights of shape {weights.shape} for shape {a.shape} need an axis")
    axes = axes_of(axis, a.ndim)
    if weights.shape != tuple([a.shape[each] for each in axes]):
        raise ValueError(f"weights of shape {weights.shape} do not match those axes of {a.shape}")
    weights = weights.transpose(sorted(range(len(axes)), key=lambda place: axes[place]))
    shape = [extent if each in axes else 1 for each, extent in enumerate(a.shape)]
    return np.broadcast_to(weights.reshape(shape), a.shape)


def is_column_major(order: str | None) -> bool:
    """For an `order=` of indices."""
    return order is not None and choice(order, "order", "C F c f") in "Ff"


def lines_of(a: Array, axis: int) -> list[Array]:
    """A view of each line along an axis, for a function that takes one at a time."""
    lines = [np.moveaxis(a, axis, -1)]
    for _ in range(a.ndim - 1):
        lines = [line for part in lines for line in part]
    return lines


def horner(coefficients: Sequence[Any] | Array, x: Any) -> Any:
    """The constant comes first.

    In this and every long chain the running value is the left operand. When a formula outgrows a
    kernel, the operands that were met before the chain each go to memory.
    """
    total = coefficients[-1]
    for coefficient in coefficients[-2::-1]:
        total = total * x + coefficient
    return total
