"""Turns a place's log into a piece: steps that the server runs while Python goes on.

The nodes of a piece let go of their inputs. Those that are still alive after that are what the
piece must keep, and the inputs that have died are those whose memory it may write in.
"""

from __future__ import annotations

import gc
from weakref import ref

from . import _bodies
from ._graph import Kind, Node
from ._workspace import FIRST_PIECE, Piece, Place

_LONGEST_PIECE = 1024  # operations
_LONGEST_FRUGAL = 48
_LONGEST_CHAIN = 24  # of large values that stay lazy
_LONGEST_BROADCAST = 256  # of those that are larger than all they read, and may never have to exist
# That a piece writes into, or that arrive during one, unless the device is small.
_MOST_BYTES = 1 << 27
_FUSES, _WRITE = Kind.FUSES, Kind.WRITE


def add_load(place: Place, written: int = 0, arrived: int = 0) -> None:
    """A piece holds its arrays on the device, and a lazy node its inputs, so their sizes count."""
    place.written_bytes += written
    place.arrived_bytes += arrived
    if place.written_bytes + place.arrived_bytes >= min(_MOST_BYTES, place.capacity // 4):
        place.limit = 0


def relieve(place: Place) -> None:
    """Call it when the log has reached its limit, before another operation is added."""
    with place.workspace.lock:
        if len(place.log) < place.limit:
            return
        # A write mostly ends a statement, after which its temporaries are gone.
        if place.cut:
            _queue(place, place.cut)
        elif place.limit == 0 or _drop_dead(place) >= _LONGEST_PIECE // 2:
            _queue(place, len(place.log))
        else:
            place.limit = len(place.log) + _LONGEST_PIECE // 2
            return
        place.length = min(2 * place.length, _LONGEST_PIECE)
    if place.workspace.stream.queue:
        place.workspace.stream.send()


def flush(place: Place, everything: bool = False, forced: Node | None = None) -> None:
    """Sends the writes so far, or all that should not stay lazy, which a `forced` node does not."""
    if place.cut or everything:
        with place.workspace.lock:
            place.length = FIRST_PIECE
            _queue(place, len(place.log) if everything else place.cut, forced, not everything)
        if place.workspace.stream.queue:
            place.workspace.stream.send()


def list_lazy(entries: list[ref[Node]]) -> list[Node]:
    nodes = []
    for entry in entries:
        node = entry()
        if node is not None and node.inputs is not None:
            nodes.append(node)
    return nodes


def _drop_dead(place: Place) -> int:
    count = len(place.log)
    place.log[:count] = map(ref, list_lazy(place.log[:count]))
    return len(place.log)


def _choose_fusing(place: Place, nodes: list[Node], overwritten: set[Node]) -> set[Node]:
    """Large elementwise values fuse into their readers, unless their chain is long or would keep
    the old value of an array that is written."""
    longest = 0 if place.arrived_bytes and place.limit == 0 else _LONGEST_CHAIN
    chains: dict[Node, tuple[int, int, bool]] = {}
    lazy = set()
    for node in nodes:
        if not node.is_large or node.kind is not _FUSES:
            continue
        length, widest, is_stale = 0, 0 if node.inputs else node.nbytes, False
        for source in node.inputs or ():
            before = chains.get(source) or (0, source.nbytes, source in overwritten)
            length, widest = max(length, before[0] + 1), max(widest, before[1])
            is_stale |= before[2]
        chains[node] = length, widest, is_stale
        is_broadcast = node.nbytes > widest and length <= _LONGEST_BROADCAST
        if is_broadcast or node.nbytes > place.capacity or (length <= longest and not is_stale):
            lazy.add(node)
    return lazy


def _find_readers(nodes: list[Node], sources: set[Node]) -> set[Node]:
    """Those that are computed from one of the sources, without a write in between."""
    found: set[Node] = set()
    for node in nodes:
        if node.kind is not _WRITE:
            for source in node.inputs or ():
                if source in sources or source in found:
                    found.add(node)
    return found


def _choose_idle(nodes: list[Node], wanted: set[Node]) -> set[Node]:
    """Those that no write and no wanted node needs."""
    idle = set()
    for node in reversed(nodes):
        if node.kind is _WRITE or node in wanted:
            for source in node.inputs or ():
                wanted.add(source)
        else:
            idle.add(node)
    return idle


def _choose_lazy(place: Place, nodes: list[Node], is_frugal: bool) -> set[Node]:
    """A frugal piece computes only what its writes need, and what reads their old values."""
    if not is_frugal and not place.has_unusual:
        return set()
    overwritten, failed = set(), set()
    for node in nodes:
        if node.kind is _WRITE and node.inputs:
            overwritten.add(node.inputs[0])
        if node.has_failed:
            failed.add(node)
    lazy = _choose_idle(nodes, _find_readers(nodes, overwritten)) if is_frugal else set()
    if place.has_unusual:
        lazy |= _choose_fusing(place, nodes, overwritten)
        if failed:
            lazy |= failed | _find_readers(nodes, failed)
    return lazy


def _add_needed(place: Place, nodes: list[Node], lazy: set[Node]) -> list[Node]:
    """The nodes that are not lazy, and the lazy ones that those read. One that is read for the
    second time is kept, if it surely fits."""
    needed: set[Node] = set()
    steps = []
    for node in reversed(nodes):
        if node in lazy and node not in needed:
            continue
        if node.has_run and node.parts is None and node.nbytes <= place.capacity // 16:
            lazy.discard(node)
        node.has_run = True
        for source in node.inputs or ():
            needed.add(source)
        steps.append(node)
    return steps[::-1]


def _write_steps(
    place: Place, count: int, forced: Node | None, is_frugal: bool
) -> tuple[Piece | None, list[ref[Node]], list[ref[Node]]]:
    """The piece for so many of the log, the nodes that it computes, and those that stay lazy."""
    workspace = place.workspace
    steps = computed = nodes = list_lazy(place.log[:count])
    lazy = _choose_lazy(place, nodes, is_frugal and len(nodes) <= _LONGEST_FRUGAL)
    lazy.discard(forced)
    if lazy:
        for node in nodes:  # A tuple cannot be kept, so its parts are computed with it.
            if node.parts and node not in lazy:
                lazy.difference_update([entry() for entry in node.parts])
        steps = _add_needed(place, nodes, lazy)
        computed = [node for node in steps if node not in lazy]
    left = [ref(node) for node in nodes if node in lazy] if lazy else []
    if not steps:
        return None, [], left
    sites, inputs, refs = [], {}, {}
    for step in steps:
        sites.append(step.site)
        for source in step.inputs or ():
            if source.inputs is None and source.name not in inputs:
                inputs[source.name] = _bodies.write_input(source, workspace)
                if source.id is not None and source.place.workspace is workspace:
                    refs[source.name] = source.id
    piece = Piece(workspace, _bodies.write_work(steps, "", inputs) + place.terms, sites, refs)
    return piece, list(map(ref, computed)), left


def _commit(place: Place, piece: Piece, computed: list[ref[Node]]) -> None:
    """After an interruption it may be called again."""
    if piece.kept is None and not piece.is_queued:
        for entry in computed:
            node = entry()
            if node is not None:
                node.inputs = None
        node = None
        piece.kept = [each for entry in computed if (each := entry())]
    place.workspace.enqueue(piece)


def _queue(place: Place, count: int, forced: Node | None = None, is_frugal: bool = False) -> None:
    # Nothing tells a piece to try again for memory that only Python's collector would free.
    if place.held_bytes > max(place.capacity // 2, place.collected_bytes * 5 // 4):
        gc.collect()
        place.collected_bytes = place.held_bytes
    piece, computed, left = _write_steps(place, count, forced, is_frugal)
    if piece:
        try:
            _commit(place, piece, computed)
        except BaseException:  # such as Ctrl-C, which must not leave nodes without a value
            _commit(place, piece, computed)
            raise
        place.workspace.link.counts["pieces"] += 1
    place.log[:count], place.cut = left, 0
    place.written_bytes, place.arrived_bytes = 0, place.arrived_bytes if is_frugal and left else 0
    place.limit = 2 * len(left) + place.length
    place.has_unusual = False  # before the look, since another thread may set it meanwhile
    for node in list_lazy(place.log):
        if node.is_large or node.has_failed:
            place.has_unusual = True
