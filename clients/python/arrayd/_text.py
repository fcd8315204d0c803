"""Writes Python's values as a program's text, with {0}, {1}... for the arrays among them."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _creation
from ._dtypes import NAMES, check_dtype
from ._instances import Instance
from ._storage import Array

_LONGEST_LITERAL = 64  # a longer list of numbers is data


class FunctionError(TypeError):
    """The value is a function, which only a whole program can take along."""


#: of a float that is not zero, since 0.0 and -0.0 are one key
write_float = functools.lru_cache(maxsize=1024)(float.__repr__)


def number(value: complex) -> str:
    if isinstance(value, float):
        if value and value == value:
            return write_float(value)
        return "-nan" if value != value and math.copysign(1, value) < 0 else float.__repr__(value)
    if isinstance(value, int):
        if isinstance(value, bool):
            return repr(value)
        if not -(2**127) < value < 2**127:
            return number(float(value))  # only a floating array could take it
        return int.__repr__(value)
    return f"complex({number(value.real)}, {number(value.imag)})"


def scalar(value: np.generic) -> str:
    return f"np.{NAMES.get(value.dtype) or check_dtype(value.dtype).name}({number(value.item())})"


def holds_arrays(value: object) -> bool:
    if not isinstance(value, list | tuple):
        return isinstance(value, Array)
    kinds = set(map(type, value))
    return any(issubclass(kind, Array | list | tuple) for kind in kinds) and any(
        map(holds_arrays, value)
    )


class Writer:
    def __init__(self) -> None:
        self.arrays: list[Array] = []

    def array(self, array: Array) -> str:
        self.arrays.append(array)
        return f"{{{len(self.arrays) - 1}}}"

    def value(self, value: Any) -> str:
        if isinstance(value, Array):
            return self.array(value)
        if isinstance(value, np.generic) and not isinstance(value, str):
            return scalar(value)
        if isinstance(value, int | float | complex):
            return number(value)
        if value is None or value is ...:
            return "None" if value is None else "..."
        if isinstance(value, list | tuple | range):
            return self.sequence(value)
        if isinstance(value, str):
            return str.__repr__(value).replace("{", "{{").replace("}", "}}")
        if isinstance(value, slice):
            return f"slice({self.arguments((value.start, value.stop, value.step), {})})"
        if isinstance(value, Instance):
            return f"np.object_with(np.{value._row_name}, {self.arguments((), vars(value))})"
        if callable(value) and hasattr(value, "_row_name"):  # a function or class of the table
            return f"np.{value._row_name}"
        if isinstance(value, dict):
            items = [f"{self.value(key)}: {self.value(item)}" for key, item in value.items()]
            return f"{{{{{', '.join(items)}}}}}"
        if isinstance(value, type | np.dtype):
            return repr(NAMES[check_dtype(value)])
        if hasattr(value, "__array__"):
            return self._copied(value)
        if hasattr(value, "__index__"):
            return number(value.__index__())
        refusal = FunctionError if callable(value) else TypeError
        raise refusal(f"a {type(value).__name__} cannot be sent to the server")

    def _copied(self, value: Any) -> str:
        index = self.arrays[0]._cell[0].place.index if self.arrays else None
        array = _creation.from_host(value, None, index, "K")
        array._writable = False  # a write would not reach the original
        return self.array(array)

    def sequence(self, items: list[Any] | tuple[Any, ...] | range) -> str:
        if len(items) > _LONGEST_LITERAL:
            first = items[0]
            while isinstance(first, list | tuple) and first:
                first = first[0]
            if np.isscalar(first) and not holds_arrays(items):
                return self._copied(items)
        text = "".join([f"{self.value(item)}, " for item in items])
        return f"({text})" if isinstance(items, tuple) else f"[{text}]"

    def arguments(self, args: Iterable[Any], kwargs: Mapping[str, Any]) -> str:
        words = [self.value(value) for value in args]
        for name, value in kwargs.items():
            if not (name.isidentifier() and name.isascii()):
                raise TypeError(f"no function has the keyword argument {name!r}")
            words.append(f"{name}={self.value(value)}")
        return ", ".join(words)

    def key(self, items: tuple[Any, ...]) -> str:
        """What stands between the brackets of a subscript."""
        words = []
        for item in items:
            if isinstance(item, slice):
                bounds = item.start, item.stop, item.step
                words.append(":".join("" if each is None else self.value(each) for each in bounds))
            else:
                words.append(self.value(item))
        return "".join(f"{word}, " for word in words) or "()"
