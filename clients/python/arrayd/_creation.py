"""New arrays from this side's values and from other arrays, in NumPy's orders of memory."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _device, _layout, _recording, _storage, _transfer
from ._dtypes import NAMES, DType, Host, Shape, check_dtype
from ._graph import SMALL_BYTES, Kind, Node
from ._storage import Array


def _order_host(host: Host, order: str) -> list[int]:
    return _layout.order_copy(host.shape, host.strides, host.itemsize, order)


def from_host(value: Any, dtype: Any, index: int | None, order: str) -> Any:
    if hasattr(value, "_mask") and np.ma.is_masked(value):
        raise TypeError("arrayd has no masked arrays; fill this one first")
    is_numeric = isinstance(value, np.ndarray) and value.dtype.kind in "biufc"
    host = np.asarray(value, None if is_numeric else dtype)
    dtype = check_dtype(host.dtype if dtype is None else dtype)
    if host.ndim > _layout.MAX_AXES:
        raise ValueError(f"an array has at most {_layout.MAX_AXES} axes, not {host.ndim}")
    host = host.transpose(axes := _order_host(host, order))
    node = Node(_device.find_place(index), dtype, host.shape)
    if node.nbytes <= SMALL_BYTES:
        node.host = host.astype(dtype, order="C")
    else:
        _recording.check_pool(node.place, node.nbytes)
        _transfer.upload(node, host, node.place)
    return _storage.arrange(node, axes)


def restore(host: Host) -> Any:
    """Takes over an unpickled array. It is uploaded when first used, since the process that
    unpickles may only pass it on, and have no server."""
    host = host.transpose(axes := _order_host(host, "A"))
    node = Node(_recording.NOWHERE, check_dtype(host.dtype), host.shape)
    node.host = np.asarray(host, node.dtype, "C")
    return _storage.arrange(node, axes)


def derive_in_order(
    text: str, inputs: tuple[Node, ...], dtype: DType, shape: Shape, axes: Sequence[int]
) -> Any:
    """A new array whose axes lie in memory in this order. The text is a name or a call."""
    if not _layout.is_in_order(axes):
        text, shape = f"{text}.transpose({','.join(map(str, axes))})", _layout.pick(shape, axes)
    return _storage.arrange(_recording.derive(text, inputs, dtype, shape, Kind.FUSES), axes)


def copy(array: Array, order: str = "C", dtype: DType | None = None) -> Any:
    node = array._cell[0]
    if dtype is not None and dtype is not array._dtype:
        axes = _storage.order_copy(array, order)
        order = "C" if axes == sorted(axes) else "K"
        text = f"{node.name}{array._suffix}.astype('{NAMES[dtype]}',order='{order}')"
        return derive_in_order(text, (node,), dtype, array._shape, axes)
    if not array._suffix and order != "F":
        return _storage.wrap(node)
    axes = _storage.order_copy(array, order)
    turned = _storage.transpose(array, axes)
    is_whole = turned._shape == node.shape and turned._dtype is node.dtype
    if is_whole and _storage.is_contiguous(turned):
        return _storage.arrange(node, axes)
    size = _storage.size_of(array) * array._dtype.itemsize
    if size <= SMALL_BYTES and (known := _storage.read_known(turned)) is not None:
        own = Node(node.place, array._dtype, turned._shape)
        own.host = known.copy()
    else:
        text = f"{node.name}{turned._suffix}.copy()"
        own = _recording.derive(text, (node,), array._dtype, turned._shape, Kind.FUSES)
    return _storage.arrange(own, axes)


def fits_order(array: Array, order: str) -> bool:
    """Whether NumPy would leave it as it is when asked for that order."""
    return order == "K" or any(
        [_storage.is_contiguous(array, each) for each in order.replace("A", "CF")]
    )


def move(array: Array, index: int) -> Any:
    """A copy on another device, unless it is there."""
    if index == _device.index_of(array._cell[0].place):
        return array
    axes = _storage.order_copy(array, "K")
    node = copy(_storage.transpose(array, axes))._cell[0]
    place = _recording.admit([node], _recording.find_place([node], index))
    moved = _recording.record(place, node.name, (node,), node.dtype, node.shape)
    moved.kind = Kind.EXPENSIVE
    return _storage.arrange(moved, axes)


def fill(place: Any, shape: Shape, dtype: DType, element: str, axes: Sequence[int]) -> Any:
    """A new array of one number."""
    shape = _layout.pick(shape, axes)
    text = f"np.full({shape},{element},'{NAMES[dtype]}')"
    return _storage.arrange(_recording.record(place, text, (), dtype, shape), axes)
