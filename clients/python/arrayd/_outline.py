"""Carries out any text of arrays, by what the server's `outline` says of it.

A dry run on placeholders tells the result's form, which parts are views, and which operand is
written. Where data decides any of that, the text runs at once, and is outlined as it does.
"""

from __future__ import annotations

import functools
import weakref
from collections import namedtuple
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from . import _instances, _layout, _program, _recording, _storage
from ._dtypes import BOOL, NAMES, Shape, check_dtype
from ._graph import Kind, Node
from ._link import decode
from ._storage import Array
from ._workspace import Place

_MAX_CACHED = 4096
_DATA_DECIDES = {"unknown", "number"}


class Entry:
    __slots__ = ("details", "kind", "part")

    def __init__(self, kind: str, details: list[Any], part: dict[str, Any]) -> None:
        self.kind, self.details = kind, details
        self.part = part  # of the reply


class Task:
    __slots__ = ("device", "operands", "statements", "text")

    def __init__(
        self, text: str, operands: Sequence[Array], device: int | None = None, statements: str = ""
    ) -> None:
        self.text = text  # an expression, with {0}, {1}... for the operands
        self.operands = operands
        self.device = device  # if it is given one
        self.statements = statements  # that come before it, likewise

    def outline(
        self, operands: Sequence[str], bases: Sequence[str], extras: Sequence[str] = ()
    ) -> str:
        """The end of a program in which the bases are named s0, s1..."""
        copies = "".join(
            [
                f"s{i} = np.array({base}, order='C'); o{i} = np.array(s{i});"
                for i, base in enumerate(bases)
            ]
        )
        sources = "".join([f"s{i}, " for i in range(len(bases))])
        originals = "".join([f"o{i}, " for i in range(len(bases))])
        more = "".join([f"np.array({name}, order='C'), " for name in extras])
        value = f"({self.text.format(*operands)}, {more})"
        return (
            f"{copies}\n{self.statements.format(*operands)}\n"
            f"np.outline({value}, ({sources}), ({originals}), layouts=True)"
        )


def _read_entries(reply: dict[str, Any]) -> list[Entry]:
    """Without the first, which is the tuple of the value and the extras."""
    parts = reply.get("results", {})
    keyed = sorted(zip(decode(f"[{','.join(parts)}]"), parts.values(), strict=True))
    return [Entry(key[1], key[2:], part) for key, part in keyed[1:]]


@functools.cache
def _named_tuple(fields: str) -> Any:
    def reduce(self: tuple[Any, ...]) -> tuple[Any, ...]:
        return _make_tuple, (fields, tuple(self))

    base: Any = namedtuple("Result", fields)  # type: ignore[misc]
    return type("Result", (base,), {"__slots__": (), "__reduce__": reduce})


def _make_tuple(fields: str, items: Sequence[Any]) -> Any:
    return _named_tuple(fields)(*items) if fields else tuple(items)


def _assemble(entries: Iterator[Entry], leaf: Callable[[Entry, str], Any], path: str = "") -> Any:
    entry = next(entries)
    kind, details = entry.kind, entry.details
    if kind in ("array", "view"):
        return leaf(entry, path)
    if kind in ("tuple", "list"):
        items = [_assemble(entries, leaf, f"{path}[{i}]") for i in range(details[0])]
        return items if kind == "list" else _make_tuple(details[1], items)
    if kind == "slice":
        bounds = [_assemble(entries, leaf, f"{path}.{each}") for each in ("start", "stop", "step")]
        return slice(*bounds)
    if kind in ("dict", "set"):
        keys = (_assemble(entries, leaf) for _ in range(details[0] // 2))
        pairs = {key: _assemble(entries, leaf, f"{path}[{key!r}]") for key in keys}
        return pairs if kind == "dict" else set(pairs)
    if kind == "object":
        return _instances.restore(details[0], _assemble(entries, leaf, f"{path}.__dict__"))
    if kind == "class":
        return _instances.find_class[0](details[0])
    if kind == "base":
        _assemble(entries, leaf, f"{path}.base")
        return _assemble(entries, leaf, path)
    if kind == "number":
        parts = list(map(float.fromhex, details))
        return complex(*parts) if parts[1:] else parts[0]
    if kind == "constant":
        return details[0]
    return np.dtype(details[0]) if kind == "dtype" else leaf(entry, path)


def _view(entry: Entry, source: Array, shift: int) -> Any:
    writable, _, shape, strides, offset, dtype = entry.details
    offset = offset + shift if 0 not in shape else source._offset
    view = _storage.view(source, tuple(shape), tuple(strides), offset, check_dtype(dtype))
    view._writable &= writable
    return view


def _arrange(entry: Entry, node: Node) -> Any:
    array = _storage.arrange(node, entry.details[1])
    array._writable = entry.details[0]
    return array


def _same_or(result: Array, operands: Sequence[Array]) -> Array:
    """A call gives back its `out` itself."""
    for each in operands:
        is_same = each._cell is result._cell and each._dtype is result._dtype
        if is_same and (each._shape, each._offset) == (result._shape, result._offset):
            steps = zip(
                each._shape, _storage.strides_of(each), _storage.strides_of(result), strict=True
            )
            if all([n <= 1 or own == other for n, own, other in steps]):
                return each
    return result


def _find_steps(array: Array) -> tuple[Shape | None, int]:
    """Its strides, unless it is contiguous; where the least memory that holds it begins."""
    if _storage.is_contiguous(array):
        return None, array._offset
    strides = _storage.strides_of(array)
    return strides, array._offset + _layout.reach(array._shape, strides, 0)[0]


def _write_placeholder(array: Array, strides: Shape | None) -> tuple[dict[str, Any], str]:
    """As an input, and the suffix that makes the array of that."""
    name, size = NAMES[array._dtype], array._dtype.itemsize
    if strides is None:
        return {"dtype": name, "shape": array._shape}, ""
    first, end = _layout.reach(array._shape, strides, size)
    steps = "".join([f",{n},{step}" for n, step in zip(array._shape, strides, strict=True)])
    described = {"dtype": name, "shape": [-((first - end) // size)]}
    return described, f".strided({-first}{steps})"


def rehearse(task: Task, place: Place) -> tuple[list[Entry], list[int]]:
    """The entries, and for each operand what to add to the offset of a view of it."""
    workspace = place.workspace
    found = [_find_steps(array) for array in task.operands]
    forms = [(a._dtype, a._shape, each[0]) for a, each in zip(task.operands, found, strict=True)]
    key = task.text, task.statements, *forms
    entries: list[Entry] | None = workspace.outlines.get(key)
    if entries is None:
        inputs, operands = {}, []
        for i, (array, (strides, _)) in enumerate(zip(task.operands, found, strict=True)):
            inputs[f"a{i}"], suffix = _write_placeholder(array, strides)
            operands.append(f"s{i}{suffix}")
        body = {"expr": task.outline(operands, list(inputs)), "inputs": inputs, "dry_run": True}
        workspace.link.counts["dry_runs"] += 1
        entries = _read_entries(
            workspace.link.request(workspace.link.write("POST", "/v1/eval", body))
        )
        if len(workspace.outlines) >= _MAX_CACHED:
            workspace.outlines.clear()
        workspace.outlines[key] = entries
    return entries, [shift for _, shift in found]


def fill_in(operands: Sequence[Array], nodes: Sequence[Node]) -> list[str]:
    return [node.name + each._suffix for node, each in zip(nodes, operands, strict=True)]


def check_writable(array: Array) -> None:
    if not array._writable:
        raise ValueError("assignment destination is read-only, or is not an arrayd array")


def write(task: Task, position: int) -> Node:
    """Puts the outcome of a task that changes one operand in that operand's cell."""
    target = task.operands[position]
    check_writable(target)
    nodes = [each._cell[0] for each in task.operands]
    operands = fill_in(task.operands, nodes)
    operands[position] = f"\0{target._suffix}"
    before, after = (task.statements or task.text).format(*operands).split("\0")
    del nodes[position]
    return _recording.write(target._cell, before, after, tuple(nodes))


def _define(place: Place, entry: Entry, text: str, inputs: tuple[Node, ...], kind: Kind) -> Node:
    axes = entry.details[1]
    if axes != sorted(axes):
        text += f".transpose({','.join(map(str, axes))})"
    dtype, shape = check_dtype(entry.part["dtype"]), tuple(entry.part["shape"])
    node = _recording.record(place, text, inputs, dtype, shape)
    node.kind = kind
    return node


def _define_parts(
    place: Place, entries: list[Entry], text: str, inputs: tuple[Node, ...]
) -> dict[str, Node]:
    """The new arrays of a tuple, by their paths. No piece may end among them."""
    paths: list[tuple[Entry, str]] = []
    _assemble(iter(entries), lambda entry, path: paths.append((entry, path)))
    with place.workspace.lock:
        limit, place.limit = place.limit, len(place.log) + len(paths) + 2**20
        try:
            whole = _recording.record(place, f"({text},)", inputs, BOOL, ())
            parts = {
                path: _define(place, entry, f"{whole.name}[0]{path}", (whole,), Kind.EXPENSIVE)
                for entry, path in paths
                if entry.kind == "array"
            }
        finally:
            place.limit = limit
    whole.kind, whole.parts = Kind.EXPENSIVE, list(map(weakref.ref, parts.values()))
    return parts


def lazily(task: Task, kind: Kind, tried: str | None = None, may_fail: bool = False) -> Any:
    """`tried` is a text with the same outline that is more likely to be in the cache. A task that
    `may_fail` gives no result if it writes."""
    place = _recording.find_place([each._cell[0] for each in task.operands], task.device)
    entries, shifts = rehearse(Task(tried, task.operands) if tried else task, place)
    kinds = [entry.kind for entry in entries]
    if may_fail and kinds[1:] == ["written"]:
        _recording.await_write(write(task, entries[1].details[0]))
        return None
    is_written = "written" in kinds
    if (
        not entries
        or not _DATA_DECIDES.isdisjoint(kinds)
        or (is_written and kinds[:-1] not in (["view"], ["constant"]))
    ):
        return at_once(task)[0]
    if is_written:
        write(task, entries[-1].details[0])
    made: dict[str, Node] = {}
    if "array" in kinds:
        inputs = tuple([each._cell[0] for each in task.operands])
        text = task.text.format(*fill_in(task.operands, inputs))
        _recording.admit(inputs, place)
        if len(entries) == 1:
            return _arrange(entries[0], _define(place, entries[0], text, inputs, kind))
        made = _define_parts(place, entries, text, inputs)

    arrays = list(task.operands)

    def leaf(entry: Entry, path: str) -> Any:
        if entry.kind == "array":
            arrays.append(_arrange(entry, made[path]))
            return arrays[-1]
        index = entry.details[1]
        view = _view(entry, arrays[index], shifts[index] if index < len(shifts) else 0)
        return _same_or(view, task.operands) if is_written else view

    return _assemble(iter(entries), leaf)


def _run(
    task: Task, sources: Sequence[Array], nodes: Sequence[Node], members: str
) -> tuple[list[Entry], str]:
    place = _recording.admit(nodes, _recording.find_place(nodes, task.device))
    program = _program.prepare(place, nodes)
    extras = program.add_extras([])
    places = {id(source._cell): f"s{i}" for i, source in enumerate(sources)}
    operands = [places[id(each._cell)] + (each._suffix or "[...]") for each in task.operands]
    text = task.outline(operands, program.rename(nodes), [node.name for node in extras])
    try:
        reply = program.run(text, f',"store":true{place.workspace.lease_members}{members}')
    except Exception as error:
        vars(error)["first_line"] = len(program.steps) + 2  # of the statements
        raise
    entries = _read_entries(reply)
    end = len(entries) - sum([entry.kind == "written" for entry in entries])
    for position, entry in enumerate(entries):
        part = entry.part
        is_extra = end - len(extras) <= position < end
        node = extras[position - end] if is_extra else None
        part["node"] = node or Node(place, check_dtype(part["dtype"]), tuple(part["shape"]))
        _program.settle(part["node"], part)
    for part in list(reply["results"].values())[:1]:
        _program.settle(Node(place, BOOL, (0,)), part)
    if place.workspace.undone:
        place.workspace.check_undone()
    return entries, reply.get("output", "")


def at_once(task: Task, members: str = "", keeps_arguments: bool = False) -> tuple[Any, str]:
    """The value, and what the text has printed. A failure leaves the operands as they were.

    `members` are as for Program.write.
    """
    # Of the operands that share a cell, one that can be written stands for it.
    ranked = sorted(task.operands, key=lambda array: array._writable)
    sources = list({id(array._cell): array for array in ranked}.values())
    while True:
        nodes = [source._cell[0] for source in sources]
        entries, output = _run(task, sources, nodes, members)
        writes = [
            (each.details[0], each.part["node"]) for each in entries if each.kind == "written"
        ]
        for index, _ in writes:
            check_writable(sources[index])
        with entries[0].part["node"].place.workspace.lock:
            if all([sources[index]._cell[0] is nodes[index] for index, _ in writes]):
                for index, node in writes:
                    sources[index]._cell[0] = node
                break

    def leaf(entry: Entry, _: str) -> Any:
        if entry.kind == "array":
            sources.append(_arrange(entry, entry.part["node"]))
            return sources[-1]
        view = _view(entry, sources[entry.details[1]], 0)
        return _same_or(view, task.operands) if writes or keeps_arguments else view

    return _assemble(iter(entries), leaf), output
