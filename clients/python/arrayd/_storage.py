"""What an array is: a cell, and a place in it.

A *cell* stands for one block of NumPy's memory, and is a list of one item: the node that has the
elements in their order there. A write puts another node in the cell, so every view sees it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _layout
from ._dtypes import NAMES, DType, Host, Shape
from ._graph import Kind, Node


class Array:
    """The fields of an ndarray, for the modules beneath that class."""

    __slots__ = (
        "__weakref__",
        "_base",
        "_cell",
        "_dtype",
        "_is_row_major",
        "_offset",
        "_shape",
        "_strides",
        "_suffix",
        "_writable",
    )
    if TYPE_CHECKING:
        _cell: list[Node]
        _base: Array | None  # of a view, the array that was made with the cell
        _dtype: DType
        _shape: Shape
        _strides: Shape | None  # None while nobody has asked, if it is its node as it is
        _offset: int
        _suffix: str  # what follows the node's name in a program; empty for the node as it is
        _is_row_major: bool  # with or without gaps
        _writable: bool


FIELDS = "_cell _base _dtype _shape _strides _offset _suffix _is_row_major _writable".split()  # noqa: SIM905
public: list[type[Array]] = []  # has the class that arrays are made of


def _allocate() -> Any:
    kind = public[0]
    return kind.__new__(kind)


def wrap(node: Node) -> Any:
    """A new array that is the node as it is."""
    array = _allocate()
    array._cell = [node]
    array._dtype = node.dtype
    array._shape = node.shape
    array._base = array._strides = None
    array._offset = 0
    array._suffix = ""
    array._is_row_major = array._writable = True
    if node.length is not None:
        node.length.hold(array)
    return array


def begin_view(array: Array) -> Any:
    """It has yet to be laid out."""
    seen = _allocate()
    seen._cell = array._cell
    seen._writable = array._writable
    seen._base = array if array._base is None else array._base
    return seen


def strides_of(array: Array) -> Shape:
    strides = array._strides
    if strides is None:
        strides = array._strides = _layout.contiguous(array._shape, array._dtype.itemsize)
    return strides


def lay_out(array: Array, shape: Shape, strides: Shape, offset: int, dtype: DType) -> None:
    shape = tuple([int(extent) for extent in shape])  # see _counting
    words = [f".strided({offset}"]
    for axis in range(len(shape)):
        words.append(f"{shape[axis]},{strides[axis]}")  # noqa: PERF401
    if dtype is not node_of(array).dtype:
        words.append(f"dtype='{NAMES[dtype]}'")
    array._shape, array._strides, array._offset, array._dtype = shape, strides, offset, dtype
    array._suffix = ",".join(words) + ")"
    array._is_row_major = _layout.is_row_major(shape, strides)


def view(
    array: Array, shape: Shape, strides: Shape, offset: int, dtype: DType | None = None
) -> Any:
    """`offset` counts from the start of the cell."""
    seen = begin_view(array)
    lay_out(seen, shape, strides, offset, array._dtype if dtype is None else dtype)
    return seen


def transpose(array: Array, axes: Sequence[int]) -> Any:
    strides = _layout.pick(strides_of(array), axes)
    return view(array, _layout.pick(array._shape, axes), strides, array._offset)


def arrange(node: Node, axes: Sequence[int]) -> Any:
    """A new array whose axes lie in memory in this order, which is how the node has them."""
    array = wrap(node)
    if not _layout.is_in_order(axes):
        back = _layout.invert(axes)
        strides = _layout.pick(strides_of(array), back)
        lay_out(array, _layout.pick(node.shape, back), strides, 0, node.dtype)
    return array


def node_of(array: Array) -> Node:
    return array._cell[0]


def text_of(array: Array) -> str:
    return node_of(array).name + array._suffix


def size_of(array: Array) -> int:
    return _layout.count_elements(array._shape)


def is_contiguous(array: Array, order: str = "C") -> bool:
    if not array._suffix and order == "C":
        return True
    strides = strides_of(array)
    if order == "C":
        return _layout.is_contiguous(array._shape, strides, array._dtype.itemsize)
    return _layout.is_contiguous(array._shape[::-1], strides[::-1], array._dtype.itemsize)


def order_copy(array: Array, order: str) -> list[int]:
    return _layout.order_copy(array._shape, strides_of(array), array._dtype.itemsize, order)


def is_same(first: Array, second: Array) -> bool:
    """Whether they are the same elements of the same memory."""
    return first._cell is second._cell and first._suffix == second._suffix


def read_known(array: Array) -> Host | None:
    """Its elements, if this side has them. They must not be changed."""
    node = node_of(array)
    host, source = node.host, (node.inputs or (node,))[0]
    if node.kind is Kind.ELEMENT and host is None and source.host is not None:
        host = _view_host(source.host, node.dtype, (), node.offset, ())
    if host is None or not array._suffix:
        return host
    if 0 in array._shape:
        return np.empty(array._shape, array._dtype)
    return _view_host(host, array._dtype, array._shape, array._offset, array._strides)


def _view_host(host: Host, dtype: DType, shape: Shape, offset: int, strides: Shape | None) -> Host:
    return np.ndarray(shape, dtype.newbyteorder(host.dtype.byteorder), host, offset, strides)
