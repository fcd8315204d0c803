"""Asks for values that Python needs now, in a program that changes nothing if it fails."""

from __future__ import annotations

import binascii
import gc
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from . import _bodies, _graph, _pieces
from ._dtypes import Host
from ._graph import LARGE_BYTES, SMALL_BYTES, Kind, Node, describe_site
from ._http import Request
from ._workspace import Place, Workspace

_EXPENSIVE, _REDUCES = Kind.EXPENSIVE, Kind.REDUCES
_SCALAR_BYTES = 16
_LONGEST = 64  # lines. More may be a loop, which a piece runs better.
_SPARE_PART = 16  # of a device's memory, which dropped arrays may hold during one more request


def allocate(place: Place, request: Request) -> Any:
    """Makes a request that takes memory, once more after a collection if that is short.

    Large arrays that were dropped are freed behind it, where that costs it no time, unless it may
    need their room.
    """
    workspace = place.workspace
    dropped = workspace.count_dropped_bytes()
    if dropped > place.capacity // _SPARE_PART or (dropped >= LARGE_BYTES and request.upload):
        workspace.queue_release()
    try:
        return workspace.stream.request(
            request, workspace.queue_release if dropped >= LARGE_BYTES else None
        )
    except MemoryError:
        gc.collect()
    workspace.release()
    return workspace.stream.request(request)


class Program:
    """The statements that give each of the roots its name. No write may be waiting to be sent."""

    def __init__(self, place: Place, roots: Iterable[Node]) -> None:
        self.place = place
        self.steps: list[Node] = []  # inputs first
        self._sources: list[Node] = []
        self._inputs: dict[str, str] = {}
        self._named: set[str] = set()
        self.add(roots)

    def add(self, roots: Iterable[Node]) -> None:
        named, waiting, workspace = self._named, list(roots), self.place.workspace
        with workspace.lock:
            while waiting:
                node, count = waiting[-1], len(waiting)
                if node.name in named:
                    waiting.pop()
                    continue
                for source in node.inputs or ():
                    if source.name not in named:
                        waiting.append(source)  # noqa: PERF401
                if len(waiting) > count:
                    continue
                named.add(node.name)
                if node.inputs is None:
                    self._sources.append(node)
                    self._inputs[node.name] = _bodies.write_input(node, workspace)
                else:
                    self.steps.append(node)

    def add_extras(self, roots: list[Node]) -> list[Node]:
        """What is used outside this program too, and should not be worked out again.

        A chain of elementwise steps is left to fuse the first time, since writing it to memory
        would cost more than it saves. It is kept when it is needed a second time.
        """
        if len(self.steps) <= 1 and self.steps[:1] == roots[:1]:
            return []
        held = _graph.find_held(self.steps)
        if held == roots and not any([node.parts for node in self.steps]):
            return []
        kept: list[Node] = []
        wanted, costly = set(held), set()
        for node in self.steps:
            if node.parts:
                kept += [part for entry in node.parts if (part := entry())]
            again = node.has_run or node.kind is _EXPENSIVE
            for source in node.inputs or ():
                again = again or source in costly
            if (again or node.kind is _REDUCES) and node.parts is None and node in wanted:
                kept.append(node)
            elif again:
                costly.add(node)
        kept = [
            node for node in dict.fromkeys(kept) if node.inputs is not None and node not in roots
        ]
        self.add(kept)
        return kept

    def rename(self, roots: Sequence[Node]) -> list[str]:
        """Their names. If it has no steps, they are the same each time, and so the server has often
        parsed the text before."""
        if self.steps:
            return [node.name for node in roots]
        self._inputs = {f"a{i}": self._inputs[node.name] for i, node in enumerate(roots)}
        return list(self._inputs)

    def write(self, result: str, members: str) -> Request:
        """`members` are more of the request's, with a comma before each."""
        workspace = self.place.workspace
        workspace.link.counts["programs"] += 1
        members = _bodies.write_work(self.steps, result, self._inputs) + self.place.terms + members
        return Request(_bodies.write_request(workspace.program_head, members))

    def run(self, result: str, members: str) -> Any:
        workspace = self.place.workspace
        try:
            reply = allocate(self.place, self.write(result, members))
        except BaseException as error:
            for node in () if isinstance(error, ConnectionError) else self.steps:
                node.has_failed = self.place.has_unusual = True
            if isinstance(error, KeyError):
                raise explain_lack(workspace, self._sources, error) from None
            raise
        for node in self.steps:
            node.has_run, node.has_failed = True, False
        return reply

    def deliver(self, nodes: list[Node], fetched: Node | None) -> None:
        result, stores, members = [], [], ',"encoding":"base64"'
        for node in nodes:
            result.append(f"{node.name},")
            stores.append(
                "true" if node is not fetched and node.nbytes > _SCALAR_BYTES else "false"
            )
        if "true" in stores:
            members += ',"store":[' + ",".join(stores) + "]" + self.place.workspace.lease_members
        parts = self.run("".join(result), members)["results"]
        for position in range(len(nodes)):
            settle(nodes[position], parts[position])


def explain_lack(workspace: Workspace, sources: Iterable[Node], error: KeyError) -> Exception:
    """For an error that may be that of an input which the server does not have."""
    if vars(error).get("details", {}).get("code") != "not_found":
        return error
    workspace.check_lost(sources)
    return workspace.report_loss(error)


def settle(node: Node, part: dict[str, Any]) -> None:
    """Gives a node the value in a part of a reply, unless another thread has been quicker."""
    place = node.place
    workspace = place.workspace
    with workspace.lock:
        if node.length is not None:
            node.length.settle(part["shape"][0])
        if "id" in part:
            workspace.adopt(
                node if node.id is None else Node(node.place, node.dtype, node.shape),
                part["id"],
            )
            _pieces.add_load(place, 0, part["nbytes"])
        else:
            data = binascii.a2b_base64(part["base64"])
            workspace.link.counts["bytes_downloaded"] += len(data)
            node.host = np.ndarray(node.shape, node.dtype.newbyteorder("<"), data)
        node.inputs = None


def prepare(place: Place, roots: Sequence[Node]) -> Program:
    """Sends what must come before the program for the roots."""
    _pieces.flush(place)
    program = Program(place, roots)
    if len(program.steps) <= _LONGEST:
        return program
    del program  # which would keep every step alive
    _pieces.flush(place, True)
    return Program(place, roots)


def _blame_largest(error: MemoryError, program: Program, roots: list[Node]) -> None:
    largest = max(program.steps, key=lambda node: (node in roots, node.nbytes), default=None)
    if largest and largest.site:
        error.add_note(f"The call that failed: {describe_site(largest.site)}")


def compute_at(place: Place, roots: list[Node], fetched: Node | None) -> None:
    program = prepare(place, roots)
    if not (roots := [node for node in roots if node.inputs is not None]):
        return
    if extras := program.add_extras(roots):
        try:
            program.deliver(roots + extras, fetched)
            return
        except MemoryError:  # what was asked for may fit without them
            program = Program(place, roots)
    try:
        program.deliver(roots, fetched)
    except MemoryError as error:
        _blame_largest(error, program, roots)
        raise


def compute(nodes: Iterable[Node], tells_of_writes: bool = True) -> None:
    """Has the server hold the nodes' values, and raises if one of them has failed."""
    places: dict[Place, list[Node]] = {}
    for node in dict.fromkeys(nodes):
        if node.host is None:
            places.setdefault(node.place, []).append(node)
    for place, roots in places.items():
        compute_at(place, roots, None)
    for place, roots in places.items():
        place.workspace.stream.finish_steps()
        if tells_of_writes:
            place.workspace.check_undone()
        place.workspace.check_lost(roots)


def fetch(node: Node, out: Host | None = None) -> Host:
    """A node's value, in `out` or in a new array. `out` is contiguous."""
    if node.length is not None:
        compute_at(node.place, [node], node if node.nbytes <= SMALL_BYTES else None)
    if out is None:
        out = np.empty(node.shape, node.dtype)
    if node.host is not None or node.nbytes <= SMALL_BYTES:
        out[...] = read_small(node)
    else:
        compute_at(node.place, [node], None)
        _download(node, out)
        node.place.workspace.check_undone()
    return out


def read_small(node: Node) -> Host:
    """The node's own copy of its value, which must not be changed."""
    if node.host is not None:
        return node.host
    compute_at(node.place, [node], node)
    host = node.host
    if host is None:
        _download(node, host := np.empty(node.shape, node.dtype))
        node.host = host
    if node.place.workspace.undone:
        node.place.workspace.check_undone()
    return host


def _download(node: Node, out: Host) -> None:
    workspace = node.place.workspace
    workspace.link.counts["bytes_downloaded"] += out.nbytes
    request = workspace.link.write("GET", f"/v1/arrays/{node.id}/data?format=raw")
    request.into = out.reshape(-1).view(np.uint8).data
    try:
        workspace.stream.request(request)
    except KeyError as error:
        raise explain_lack(workspace, [node], error) from None
    if not np.little_endian:
        out.byteswap(inplace=True)


def list_held(place: Place) -> list[Node]:
    """The lazy nodes that arrays have."""
    with place.workspace.lock:
        return [
            node for node in _graph.find_held(_pieces.list_lazy(place.log)) if node.parts is None
        ]


def synchronize(place: Place) -> None:
    """Computes every array that this process holds there.

    An array that fails does so here once, and again wherever it is used.
    """
    workspace = place.workspace
    _pieces.flush(place, len(place.log) > _LONGEST)
    nodes = [node for node in list_held(place) if not node.has_failed]
    if nodes:
        compute_at(place, nodes, None)
    if workspace.stream.queue:
        workspace.stream.finish_steps()
    if workspace.undone:
        workspace.check_undone()
    if workspace.lost:
        _raise_lost(workspace)


def _raise_lost(workspace: Workspace) -> None:
    claims = [workspace.held.get(id) for id in list(workspace.lost)]
    lost = [each for claim in claims if claim and (each := claim()) and not each.has_failed]
    for node in lost:
        node.has_failed = True
    workspace.check_lost(lost)
