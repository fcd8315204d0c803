"""Reads single elements. A node never changes, so it can remember their neighbours."""

from __future__ import annotations

from typing import Any

from . import _program, _recording, _storage
from ._graph import SMALL_BYTES, Kind
from ._storage import Array


def read_item(array: Array) -> Any:
    """Of an array that is its node as it is, and has one element.

    The second element that is read from one block of another array brings that block.
    """
    if (known := _storage.read_known(array)) is not None:
        return known.item()
    node = _storage.node_of(array)
    inputs = node.inputs
    if node.kind is not Kind.ELEMENT or not inputs or inputs[0].dtype is not node.dtype:
        return _program.read_small(node).item()
    source, size = inputs[0], node.dtype.itemsize
    start = node.offset - node.offset % SMALL_BYTES
    if source.id is None or node.offset % size or not source.block or source.block[0] != start:
        source.block = start, None
        return _program.read_small(node).item()
    if (block := source.block[1]) is None:
        count = min(SMALL_BYTES, source.nbytes - start) // size
        text = f"{source.name}.strided({start},{count},{size})"
        part = _recording.derive(text, inputs, node.dtype, (count,), Kind.FUSES)
        source.block = start, (block := _program.read_small(part))
    return block.item((node.offset - start) // size)
