"""The length of what a mask selects, which is asked of the server only when it is needed.

Until then a Count stands in the shape. Formulas of `x[mask]`, their sums and `x[mask] = ...` only
pass it on. Any other use of it as a number waits, and puts the number in its place.
"""

from __future__ import annotations

import operator
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _program, _recording, _storage
from ._dtypes import INT64
from ._graph import Kind, Node
from ._storage import Array


class Count:
    def __init__(self, mask: Node) -> None:
        self.most = mask.nbytes
        self.value: int | None = None
        self._mask: Node | None = mask
        self._holders: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()

    def hold(self, holder: Node | Array) -> None:
        """For a node or an array whose shape is this alone."""
        self._holders[id(holder)] = holder

    def settle(self, value: int) -> None:
        mask, self._mask, self.value = self._mask, None, value
        if mask:
            mask.count = value
        for holder in list(self._holders.values()):
            if isinstance(holder, Node):
                holder.place.workspace.shorten(holder, value)
            elif not holder._suffix:
                holder._shape = (value,)
        self._holders.clear()

    def __index__(self) -> int:
        if mask := self._mask:
            text = f"np.count_nonzero({mask.name})"
            total = _recording.derive(text, (mask,), INT64, (), Kind.REDUCES)
            self.settle(_program.read_small(total).item())
        assert self.value is not None
        return self.value


def _as_number(name: str) -> Callable[..., Any]:
    method = getattr(int, name)

    def call(count: Count, *others: Any) -> Any:
        numbers = [operator.index(each) if type(each) is Count else each for each in others]
        return method(operator.index(count), *numbers)

    return call


_BINARY = [
    f"{side}{name}" for name in ("add", "sub", "mul", "floordiv", "mod") for side in ("", "r")
]
for _name in (*_BINARY, *"eq ne lt le gt ge neg bool hash int format repr".split()):  # noqa: SIM905
    setattr(Count, f"__{_name}__", _as_number(f"__{_name}__"))


def count_true(mask: Array, may_defer: bool) -> Any:
    """A number or a Count. None for a view."""
    node = _storage.node_of(mask)
    if (known := _storage.read_known(mask)) is not None:
        return int(np.count_nonzero(known))
    if mask._suffix:
        return None
    count = node.count
    if type(count) is int:
        return count
    if (count := count and count()) is None:
        node.count = weakref.ref(count := Count(node))
        node.place.counted = weakref.ref(node)
        # It is computed once, since another kernel might round its formula otherwise.
        node.kind = max(node.kind, Kind.EXPENSIVE)
    return count if may_defer and not node.place.pool_limit else operator.index(count)


def prefer_counted(mask: Array) -> Array:
    """In `x[x > 0] = f(x[x > 0])`, the second mask is the first, and so has its count."""
    node = _storage.node_of(mask)
    counted = node.place.counted and node.place.counted()
    if mask._suffix or not (counted and node.text and node.text == counted.text):
        return mask
    same: Array = _storage.wrap(counted)
    return same
