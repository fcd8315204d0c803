"""Adds operations to the log of their place. Nothing here waits for the server."""

from __future__ import annotations

import gc
from collections.abc import Sequence
from weakref import ref

from . import _device, _graph, _pieces, _program, _transfer
from ._dtypes import DType, Shape
from ._errors import OutOfMemoryError
from ._graph import LARGE_BYTES, SMALL_BYTES, Kind, Node
from ._workspace import Place

#: of an array that was unpickled. It goes to the server that it is first used with.
NOWHERE = Place(None, 0, {"name": "", "memory_limit": 0})
NOWHERE.limit = 0
_WRITE = Kind.WRITE


def find_place(inputs: Sequence[Node], index: int | None = None) -> Place:
    """Where an operation runs: with its first operand, unless it is given a device.

    A small value that this side has goes along to any server.
    """
    found = loose = None
    for node in inputs:
        workspace = node.place.workspace
        if node.host is not None:
            loose = loose or workspace
        elif found and found is not workspace:
            raise ValueError(
                "these arrays belong to different sessions; move one with asarray(a.get())"
            )
        else:
            found = workspace
    if index is None and inputs and inputs[0].place is not NOWHERE:
        index = inputs[0].place.index
    return _device.find_place(index, found or loose)


def admit(inputs: Sequence[Node], place: Place | None = None) -> Place:
    """Makes the nodes fit to be read at a place, and ends that one's piece if it is due."""
    place = find_place(inputs) if place is None or place is NOWHERE else place
    for node in inputs:
        if node.place is NOWHERE:
            _transfer.settle_in(node, place)
        elif node.place is not place and node.inputs is not None:
            _pieces.flush(node.place, everything=True, forced=node)
    if len(place.log) >= place.limit:
        _pieces.relieve(place)
    return place


def watch(node: Node) -> None:
    """For a new node that is large, or that the pool's limit may refuse."""
    place = node.place
    if node.nbytes >= LARGE_BYTES:
        node.is_large = place.has_unusual = True
        node.site = _graph.locate(2)
    if place.pool_limit and node.nbytes > SMALL_BYTES:
        check_pool(place, node.nbytes)


def count_pooled(place: Place) -> int:
    """The bytes of the arrays that this process has there, computed or not."""
    dropped = sum([each.nbytes for each in place.workspace.dropped if each.place is place])
    lazy = [node for node in _program.list_held(place) if node.kind is not Kind.WRITE]
    return place.held_bytes - dropped + sum([node.nbytes for node in lazy])


def check_pool(place: Place, nbytes: int) -> None:
    if place.pool_limit and count_pooled(place) + nbytes > place.pool_limit:
        gc.collect()
        if (used := count_pooled(place)) + nbytes > place.pool_limit:
            raise OutOfMemoryError(
                f"out of memory: {nbytes:,} bytes are needed, and {used:,} are in use of the "
                f"pool's limit of {place.pool_limit:,}"
            )


def record(place: Place, text: str, inputs: tuple[Node, ...], dtype: DType, shape: Shape) -> Node:
    """A new lazy node. Its inputs are at the place, or have been admitted there."""
    if len(place.log) >= place.limit:
        place = admit(inputs, place)
    node = _graph.create_node(place, dtype, shape)
    node.text = text
    node.inputs = inputs
    if node.nbytes >= place.watched_bytes:
        watch(node)
    place.log.append(ref(node))
    return node


def gather(inputs: tuple[Node, ...]) -> Place:
    """Where an operation runs on one or more inputs that may lie anywhere."""
    first = inputs[0]
    for node in inputs:
        if node.place is not first.place:
            return admit(inputs)
    place: Place = first.place
    return place


def derive(text: str, inputs: tuple[Node, ...], dtype: DType, shape: Shape, kind: Kind) -> Node:
    node = record(gather(inputs), text, inputs, dtype, shape)
    node.kind = kind
    return node


def write(cell: list[Node], before: str, after: str, inputs: tuple[Node, ...]) -> Node:
    """Gives a cell the outcome of a statement. That has the cell's name between its two parts."""
    old = cell[0]
    read = (old,) + inputs  # noqa: RUF005
    place = gather(read)
    if len(place.log) >= place.limit:
        place = admit(read)
    node = _graph.create_node(place, old.dtype, old.shape)
    node.kind = _WRITE
    node.site = _graph.locate(2)
    with place.workspace.lock:
        if cell[0] is not old:
            old = cell[0]
            read = (old, *inputs)
        node.text = f"{old.name};{before}{node.name}{after}"
        node.inputs = read
        if old.id is not None:
            _pieces.add_load(place, old.nbytes, 0)
        place.log.append(ref(node))
        place.cut = len(place.log)
        cell[0] = node
    return node


def await_write(node: Node) -> None:
    """For a write that data can make fail, and that NumPy would refuse at the call."""
    workspace = node.place.workspace
    _pieces.flush(node.place)
    workspace.stream.drain()
    workspace.check_undone(node.site)
    workspace.check_lost([node])
