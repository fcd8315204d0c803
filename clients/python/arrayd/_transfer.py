"""Sends an array's bytes to the server."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from . import _pieces, _program
from ._dtypes import NAMES, Host
from ._graph import SMALL_BYTES, Node
from ._http import PIECE_BYTES, Upload
from ._workspace import Place


def upload(node: Node, host: Host, place: Place) -> None:
    """Reorders and casts piece by piece, so that it makes no second copy of the array."""
    workspace, wire = place.workspace, node.dtype.newbyteorder("<")

    def pieces() -> Iterator[memoryview]:
        for piece in np.nditer(
            host,
            ["external_loop", "buffered", "zerosize_ok"],
            op_dtypes=wire,
            order="C",
            casting="unsafe",
            buffersize=PIECE_BYTES // wire.itemsize,
        ):
            yield np.ascontiguousarray(piece).view(np.uint8).data

    path = (
        f"/v1/arrays?format=raw&dtype={NAMES[node.dtype]}&shape={','.join(map(str, host.shape))}"
        f"&device={place.name}"
    ) + "".join(f"&{name}={seconds:f}" for name, seconds in workspace.lease.items())
    workspace.link.counts["bytes_uploaded"] += node.nbytes
    request = workspace.link.write("POST", path, Upload(node.nbytes, pieces))
    if place.limit == 0:  # what waits may free the arrays that came before
        _pieces.relieve(place)
    reply = _program.allocate(place, request)
    node.place = place
    _program.settle(node, reply)


def settle_in(node: Node, place: Place) -> None:
    """Gives a place to a node that has only been on this side."""
    if node.nbytes <= SMALL_BYTES:
        node.place = place
    elif (host := node.host) is not None:
        upload(node, host, place)
        node.host = None
