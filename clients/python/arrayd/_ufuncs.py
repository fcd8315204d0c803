"""The class of the functions that have NumPy's ufunc methods."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from . import _calls
from ._functions import Function


class ufunc(Function):
    __doc__ = vars(Function)["__doc__"]  # a class does not inherit it

    def __getattr__(self, name: str) -> Any:
        if name in ("nin", "nout", "nargs", "identity"):
            return getattr(getattr(np, self._row().name), name)
        return super().__getattr__(name)

    def __reduce__(self) -> tuple[Any, ...]:
        return ufunc, (self._row_name,)


def with_ufuncs(members: dict[str, Any], find: Callable[[str], Any]) -> Callable[[str], Any]:
    """A module's __getattr__, from that which `expose` gives."""

    def find_any(name: str) -> Any:
        found = find(name)
        if isinstance(found, Function) and _calls.is_ufunc(found._row()):
            found = members[name] = ufunc(name)
        return found

    return find_any
