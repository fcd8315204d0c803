"""Objects of the server's classes. Their attributes are on this side, and go with each call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar


class Instance:
    _row_name: ClassVar[str]
    __array_ufunc__ = None  # so that NumPy's arrays leave an operator to it

    def __reduce__(self) -> tuple[Any, ...]:
        """A class that was made from the table cannot be imported."""
        kind = type(self)
        return restore, (self._row_name if "_row_name" in vars(kind) else kind, vars(self))


find_class: list[Callable[[str], type[Instance]]] = []  # has the function, by a row's name


def restore(kind: str | type[Instance], attributes: dict[str, Any]) -> Instance:
    made = object.__new__(find_class[0](kind) if isinstance(kind, str) else kind)
    vars(made).update(attributes)
    return made
