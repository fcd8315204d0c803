"""Writes a value into all of an array or a view."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _creation, _layout, _outline, _recording, _storage
from ._dtypes import FLOAT64, NAMES, DType
from ._graph import Kind, Node
from ._outline import Task, check_writable
from ._storage import Array
from ._text import Writer, holds_arrays, number

_MOST_SEARCHED = 32
_ELEMENT = Kind.ELEMENT


def join(value: Any, dtype: Any = None, index: int | None = None, order: str = "C") -> Any:
    """One array from nested lists that hold arrays."""
    writer = Writer()
    text = f"np.array({writer.arguments((value, dtype), {'order': order})})"
    return _outline.lazily(Task(text, writer.arrays, index), Kind.EXPENSIVE)


def as_source(value: Any, target: Array) -> Array | complex:
    """A number comes back as the target's dtype has it."""
    if isinstance(value, Array) or (type(value) is float and target._dtype is FLOAT64):
        source: Array | complex = value
    elif isinstance(value, int | float | complex | np.generic):
        element = np.empty((), target._dtype)
        element[()] = value
        source = element.item()
    elif holds_arrays(value):
        source = join(value, target._dtype)
    else:
        index = _recording.find_place(target._cell).index
        source = _creation.from_host(value, target._dtype, index, "C")
    return source


def _only_fuses(node: Node, old: Node) -> bool:
    """Whether it is computed elementwise from `old` and from values that exist."""
    waiting = [node]
    for _ in range(_MOST_SEARCHED):
        node = waiting.pop()
        if node is not old and node.inputs is not None:
            if node.kind > _ELEMENT:
                return False
            waiting += node.inputs
        if not waiting:
            return True
    return False


def put(target: Array, source: Array) -> None:
    """The target is writable, and the source's shape fits it."""
    cell, node = target._cell, source._cell[0]
    old = cell[0]
    # A value that is still lazy has no memory to write in, so it is replaced and goes on fusing.
    if old.inputs is not None and not target._suffix and not source._suffix:
        is_alike = node.shape == old.shape and node.dtype is old.dtype and node.place is old.place
        if is_alike and (old.kind is _ELEMENT or (old.is_large and _only_fuses(node, old))):
            cell[0] = node
            return
    text = node.name + source._suffix
    if (
        source._dtype is not target._dtype
        and source._dtype.kind == "c"
        and target._dtype.kind != "c"
    ):
        text += f".astype('{NAMES[target._dtype]}')"
    del old
    _recording.write(cell, "", f"{target._suffix}[...]={text}", (node,))


def assign(target: Array, value: Any) -> None:
    """target[...] = value."""
    if not target._writable:
        check_writable(target)
    source = value if type(value) is type(target) else as_source(value, target)
    shape = target._shape
    if not isinstance(source, Array):
        if 0 not in shape:
            _recording.write(target._cell, "", f"{target._suffix}[...]={number(source)}", ())
        return
    if _storage.is_same(source, target):
        return
    array = source
    if array._shape != shape and array._shape:
        wanted = [*shape[::-1], *[1] * len(array._shape)]
        if any([n not in (1, m) for n, m in zip(array._shape[::-1], wanted, strict=False)]):
            raise ValueError(
                f"could not broadcast input array from shape {array._shape} into shape {shape}"
            )
    if 0 not in shape:
        put(target, array)


def _check_cast(name: str, dtype: DType, wanted: DType) -> None:
    if not np.can_cast(dtype, wanted, "same_kind"):
        raise TypeError(
            f"Cannot cast ufunc '{name}' output from {dtype!r} to {wanted!r} with casting rule "
            "'same_kind'"
        )


def put_result(name: str, out: Array, result: Array) -> Any:
    """As a ufunc's `out`."""
    shape = out._shape
    if result._dtype is not out._dtype:
        _check_cast(name, result._dtype, out._dtype)
    if result._shape != shape and (both := _layout.broadcast(result._shape, shape)) != shape:
        raise ValueError(
            f"non-broadcastable output operand with shape {shape} doesn't match the broadcast "
            f"shape {both}"
        )
    if not out._writable:
        check_writable(out)
    if 0 not in shape:
        put(out, result)
    return out
