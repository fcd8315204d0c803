"""Views with another dtype than their source's: real, imag and view(dtype)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from . import _calls, _indexing
from ._array import ndarray, wrap
from ._graph import Cell, Node
from ._table import Row
from ._transfer import NAMES, check_dtype


class Lens(Cell):
    """A cell whose value is worked out from an array, and is written back into it."""

    __slots__ = ("_get", "_put", "_seen", "source")

    def __init__(self, source: ndarray, first: Node, get: str, put: str) -> None:
        super().__init__(first)
        self.source, self._get, self._put = source, get, put
        self._seen = source._cell.read().serial

    def read(self) -> Node:
        with self._lock:
            if (serial := self.source._cell.read().serial) != self._seen:
                now = _calls.derive(self._get, [self.source], self._node.dtype, self._node.shape)
                super().replace(None, now._cell.read())
                self._seen = serial
            return self._node

    def replace(self, old: Node | None, new: Node) -> bool:
        source = self.source
        with self._lock:
            if old is not None and self.read() is not old:
                return False
            whole = _calls.derive(self._put, [source, wrap(new)], source.dtype, source.shape)
            _indexing.assign(source, whole)
        return True


def look_through(row: Row, args: Sequence[Any], kwargs: dict[str, Any]) -> ndarray | None:
    """None unless the call gives such a view."""
    source: ndarray = args[0]
    own = NAMES[source.dtype]
    if row.name == "ndarray.view":
        dtype = args[1] if len(args) > 1 else kwargs.get("dtype")
        if dtype is None or (dtype := check_dtype(dtype)) == source.dtype:
            return None
        get, put = f"{{0}}.view('{NAMES[dtype]}')", f"{{1}}.view('{own}')"
    elif row.name in ("real", "imag") and source.dtype.kind == "c":
        pair = "{1}, np.imag({0})" if row.name == "real" else "np.real({0}), {1}"
        get, put = f"np.{row.name}({{0}})", f"np.stack([{pair}], -1).view('{own}')[..., 0]"
    else:
        return None
    seen: ndarray = _calls.by_outline(row, args, kwargs)
    seen._cell = Lens(source, seen._cell.read(), get, put)
    seen._writable = source._writable
    return seen
