"""Small facts that Python waits for. A node never changes, so it remembers them."""

from __future__ import annotations

import weakref
from typing import Any

import numpy as np

from . import _program, _recording, _storage
from ._dtypes import INT64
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


def count_true(mask: Array, may_wait: bool) -> int | None:
    """None for a view, or if it would take a wait that is not allowed."""
    node = _storage.node_of(mask)
    if (known := _storage.read_known(mask)) is not None:
        return int(np.count_nonzero(known))
    if node.count is None and may_wait and not mask._suffix:
        text = f"np.count_nonzero({node.name})"
        total = _recording.derive(text, (node,), INT64, (), Kind.REDUCES)
        # The mask is kept, since another kernel might round its formula otherwise.
        _program.compute_at(total.place, [node, total], total)
        total.place.counted = weakref.ref(node)
        total.place.workspace.check_undone()
        node.count = _program.read_small(total).item()
    return None if mask._suffix else node.count


def prefer_counted(mask: Array) -> Array:
    """In `x[x > 0] = f(x[x > 0])`, the second mask is the first, whose count is known."""
    node = _storage.node_of(mask)
    counted = node.place.counted and node.place.counted()
    is_same = (
        counted and node.text and node.text.partition("=")[2] == counted.text.partition("=")[2]
    )
    same: Array = _storage.wrap(counted) if is_same and not mask._suffix else mask
    return same
