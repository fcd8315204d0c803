"""Immutable values that may not have been computed yet.

A node is *lazy* while it has `inputs`. It then gets an `id` on the server, or its elements in
`host`, and lets go of them. Only arrays and lazy nodes hold nodes, so Python's own counts tell
which values are still wanted: one that is not simply ceases to exist.
"""

from __future__ import annotations

import itertools
import operator
import os
import sys
from enum import IntEnum
from types import CodeType
from typing import TYPE_CHECKING, Any, TypeAlias

from ._dtypes import BOOL, DType, Host, Shape

if TYPE_CHECKING:
    import weakref

SMALL_BYTES = 4096  # up to here, values travel within a program's request and its reply
LARGE_BYTES = 1 << 20  # from here on, it matters whether a value is written to memory

Site: TypeAlias = tuple[CodeType, int]  # a place in the user's code

IS_COMPILED = not __file__.endswith((".py", ".pyc"))
_blocks = itertools.count()
_names: list[str] = []  # that no node has had. They are made a block at a time, which is quicker.
_ENDINGS = [f"{serial:02}" for serial in reversed(range(100))]
_PACKAGE = os.path.dirname(__file__) + os.sep
_get_frame = sys._getframe
_count_references = getattr(sys, "getrefcount", None)


class Kind(IntEnum):
    FUSES = 0  # into whatever reads it
    ELEMENT = 1  # one of another array's, which NumPy would give as a scalar
    REDUCES = 2
    EXPENSIVE = 3
    WRITE = 4  # its first input with a change, which may be made in that one's memory


_FUSES = Kind.FUSES


def _create_name() -> str:
    while True:
        try:
            return _names.pop()
        except IndexError:
            start = f"v{next(_blocks)}"
            _names.extend([start + ending for ending in _ENDINGS])


class Node:
    """It begins with neither a value nor a text."""

    __slots__ = (
        "__weakref__",
        "block",
        "count",
        "dtype",
        "has_failed",
        "has_run",
        "host",
        "id",
        "inputs",
        "is_large",
        "kind",
        "length",
        "name",
        "nbytes",
        "offset",
        "parts",
        "place",
        "reads",
        "shape",
        "site",
        "text",
    )

    def __init__(self, place: Any, dtype: DType, shape: Shape) -> None:
        self.begin(place, dtype, shape)

    def begin(self, place: Any, dtype: DType, shape: Shape) -> None:
        self.name = _create_name()  # in a program
        self.place = place  # the Place of _workspace
        self.dtype = dtype
        self.shape = shape  # its elements are in row-major order
        self.length: Any = None  # the Count of _counting that is its shape, while that is not known
        nbytes = dtype.itemsize
        for extent in shape:
            nbytes *= extent if type(extent) is int else self._admit_count(extent)
        self.nbytes = nbytes  # at most, while it has a Count
        self.text = ""  # its line in a program, after the name and "="
        self.kind = _FUSES
        self.inputs: tuple[Node, ...] | None = None
        self.id: str | None = None
        self.host: Host | None = None
        self.site: Site | None = None
        self.parts: list[weakref.ref[Node]] | None = None  # of a node that is a tuple of arrays
        self.offset = 0  # of an element, in its input
        self.reads = 0  # of its elements, while this side has them
        self.block: tuple[int, Host | None] | None = None  # see _peeking
        self.count: Any = None  # of a mask's true elements, or a weak reference to their Count
        self.is_large = False
        self.has_run = False  # within a program that did not keep it
        self.has_failed = False  # or was interrupted, so it is computed only where it is needed

    def _admit_count(self, count: Any) -> int:
        if count.value is None and len(self.shape) == 1:
            self.length = count
            count.hold(self)
            most: int = count.most
            return most
        self.shape = tuple(map(operator.index, self.shape))
        return operator.index(count)


def create_node(place: Any, dtype: DType, shape: Shape) -> Node:
    """As Node(...), but compiled code can skip the generic call."""
    node = Node.__new__(Node)
    node.begin(place, dtype, shape)
    return node


def locate(depth: int) -> Site:
    """The first frame outside this package, from so many calls up."""
    frame = _get_frame(0 if IS_COMPILED else depth + 1)  # compiled code has no frames
    while True:
        code = frame.f_code
        file = code.co_filename
        if not file.startswith(_PACKAGE) or not frame.f_back:
            return code, frame.f_lasti
        frame = frame.f_back


def describe_site(site: Site) -> str:
    code, offset = site
    line = next((n for start, end, n in code.co_lines() if start <= offset < end), None)
    return f'File "{code.co_filename}", line {line}'


def find_held(nodes: list[Node]) -> list[Node]:
    """Those of the lazy nodes that more than this list and each other refer to.

    It only decides what is worth keeping, and no result depends on it.
    """
    if _count_references is None or not nodes:
        return nodes
    uses = _count_uses(nodes)
    nodes.append(create_node(None, BOOL, ()))  # which shows what the list and the counting add
    counts = list(map(_count_references, nodes))
    nodes.pop()
    least, held = counts.pop(), []
    for position in range(len(nodes)):
        node = nodes[position]
        if counts[position] - least > uses.get(node.name, 0):
            held.append(node)
    return held


def _count_uses(nodes: list[Node]) -> dict[str, int]:
    uses: dict[str, int] = {}
    for node in nodes:
        for source in node.inputs or ():
            uses[source.name] = uses.get(source.name, 0) + 1
    return uses
