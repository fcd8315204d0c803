"""Makes the rows of the table into a module's functions and an array's methods."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable
from types import MethodType
from typing import Any

import numpy as np

from . import _calls, _classes, _outline, _session
from ._errors import UnreachableError
from ._graph import Kind
from ._storage import Array
from ._table import Row, read_signature
from ._text import Writer


class Function:
    """It is a descriptor, so that it serves as a method and `help` takes it for a function."""

    def __init__(self, name: str, row: Row | None = None) -> None:
        self._row_name, self._found = name, row
        self.__name__ = self.__qualname__ = name.rpartition(".")[2]

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return _calls.call_row(self._found or self._row(), args, kwargs)

    def __get__(self, array: object, _: type | None = None) -> Any:
        return MethodType(self, array) if isinstance(array, Array) else self

    def _row(self) -> Row:
        self._found = self._found or _calls.find_row(self._row_name)
        return self._found

    @property
    def __doc__(self) -> str:  # type: ignore[override]
        return self._row().help

    @property
    def __signature__(self) -> inspect.Signature:
        return read_signature(self._row().parameters)

    def __getattr__(self, name: str) -> Function:
        """Such as add.reduce."""
        if name.startswith("_"):
            raise AttributeError(name)
        return Function(_calls.find_row(f"{self._row().name}.{name}").name)

    def __repr__(self) -> str:
        return f"<arrayd function {self._row_name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Function, (self._row_name,)


class Subscripted(Function):
    __doc__ = vars(Function)["__doc__"]  # a class does not inherit it

    def __getitem__(self, key: Any) -> Any:
        writer = Writer()
        text = writer.key(key) if isinstance(key, tuple) else writer.key((key,)).rstrip(", ")
        return _outline.lazily(
            _outline.Task(f"np.{self._row_name}[{text}]", writer.arrays), Kind.FUSES
        )


class ufunc(Function):
    __doc__ = vars(Function)["__doc__"]  # a class does not inherit it

    def __getattr__(self, name: str) -> Any:
        if name in ("nin", "nout", "nargs", "identity"):
            return getattr(getattr(np, self._row().name), name)
        return super().__getattr__(name)

    def __reduce__(self) -> tuple[Any, ...]:
        return ufunc, (self._row_name,)


def _is_offered(name: str, row: Row) -> bool:
    """Python's own are left out, and so are the short names that programs have for np.random's."""
    return not row.is_pythons and not (row.draws and "." not in name)


def names_under(prefix: str) -> list[str]:
    try:
        table = _session.current().table
    except UnreachableError:
        return []
    rests = [
        n.removeprefix(prefix) for n in table if n.startswith(prefix) and _is_offered(n, table[n])
    ]
    return [rest for rest in rests if "." not in rest]


def _refuse(owner: str, name: str, choices: list[str]) -> AttributeError:
    import difflib

    nearest = "".join(f"; did you mean {n!r}?" for n in difflib.get_close_matches(name, choices, 1))
    return AttributeError(f"{owner} has no attribute {name!r}{nearest}")


def expose(module: str, prefix: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """The __getattr__ and __dir__ of a module that has the table's functions under a prefix."""
    members = vars(sys.modules[module])

    def public() -> list[str]:
        own = (name for name in members if not name.startswith("_"))
        return sorted({*own, *names_under(prefix)} - {"annotations", "Any", "TYPE_CHECKING"})

    def find(name: str) -> Any:
        if name == "__all__":
            return [
                each for each in public() if each not in ("cupyx", "dask", "scipy")
            ]  # others' names
        if name.startswith("_"):
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        row = _session.current().table.get(prefix + name)
        if row is None or not _is_offered(prefix + name, row):
            raise _refuse(f"module {module!r}", name, public())
        kind = Subscripted if "subscripted" in row.traits else Function
        kind = ufunc if not prefix and _calls.is_ufunc(row) else kind
        members[name] = _classes.find(row.name) if "class" in row.traits else kind(prefix + name)
        return members[name]

    return find, public
