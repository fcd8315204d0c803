"""Immutable values that may not have been computed yet.

A node is *lazy* while it has `inputs`. It then gets an `id` on the server, or its elements in
`host`, and lets go of them. Only arrays and lazy nodes hold nodes, so Python's own counts tell
which values are still wanted: one that is not simply ceases to exist.
"""

from __future__ import annotations

import itertools
import math
import os
import sys
from enum import IntEnum
from types import CodeType
from typing import TYPE_CHECKING, Any, TypeAlias

from ._dtypes import DType, Host, Shape

if TYPE_CHECKING:
    import weakref

SMALL_BYTES = 4096  # up to here, values travel within a program's request and its reply
LARGE_BYTES = 1 << 20  # from here on, it matters whether a value is written to memory

Site: TypeAlias = tuple[CodeType, int]  # a place in the user's code

serials = itertools.count()
_PACKAGE = os.path.dirname(__file__) + os.sep


class Kind(IntEnum):
    FUSES = 0  # into whatever reads it
    ELEMENT = 1  # one of another array's, which NumPy would give as a scalar
    REDUCES = 2
    EXPENSIVE = 3
    WRITE = 4  # its first input with a change, which may be made in that one's memory


class Node:
    """Most fields keep the class's value, which makes a node quick to create."""

    name: str  # in a program
    place: Any  # the Place of _workspace
    dtype: DType
    shape: Shape  # its elements are in row-major order
    text = ""  # the line that gives the name its value
    inputs: tuple[Node, ...] | None = None
    kind = Kind.FUSES
    id: str | None = None
    host: Host | None = None
    site: Site | None = None
    is_large = False
    has_run = False  # within a program that did not keep it
    has_failed = False  # or was interrupted, so it is computed only where it is needed
    parts: list[weakref.ref[Node]] | None = None  # of a node that is a tuple of arrays

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize


def create_node(place: Any, dtype: DType, shape: Shape) -> Node:
    """One that has neither a value nor a text yet."""
    node = Node()
    node.name, node.place, node.dtype, node.shape = f"v{next(serials)}", place, dtype, shape
    return node


def locate(depth: int) -> Site:
    """The first frame outside this package, from so many calls up."""
    frame = sys._getframe(depth + 1)
    while frame.f_code.co_filename.startswith(_PACKAGE) and frame.f_back:
        frame = frame.f_back
    return frame.f_code, frame.f_lasti


def describe_site(site: Site) -> str:
    code, offset = site
    line = next((n for start, end, n in code.co_lines() if start <= offset < end), None)
    return f'File "{code.co_filename}", line {line}'


def find_held(nodes: list[Node]) -> list[Node]:
    """Those of the lazy nodes that more than this list and each other refer to.

    It only decides what is worth keeping, and no result depends on it.
    """
    if not hasattr(sys, "getrefcount"):
        return nodes
    uses = _count_uses(nodes)
    nodes.append(Node())  # which shows what the list and the counting add
    counts = list(map(sys.getrefcount, nodes))
    nodes.pop()
    least = counts.pop()
    return [
        n for n, count in zip(nodes, counts, strict=True) if count - least > uses.get(n.name, 0)
    ]


def _count_uses(nodes: list[Node]) -> dict[str, int]:
    uses: dict[str, int] = {}
    for node in nodes:
        for source in node.inputs or ():
            uses[source.name] = uses.get(source.name, 0) + 1
    return uses
