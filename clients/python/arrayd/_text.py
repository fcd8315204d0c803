"""Writes Python's values as a program's text, with {0}, {1}... for the arrays among them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _creation
from ._array import ndarray
from ._transfer import NAMES, check_dtype

_LONGEST_LITERAL = 64  # a longer list of numbers is data


def number(value: complex) -> str:
    if isinstance(value, float):
        return "-nan" if value != value and math.copysign(1, value) < 0 else float.__repr__(value)
    if isinstance(value, int):
        if isinstance(value, bool):
            return repr(value)
        if not -(2**127) < value < 2**127:
            return number(float(value))  # only a floating array could take it
        return int.__repr__(value)
    return f"complex({number(value.real)}, {number(value.imag)})"


def holds_arrays(value: object) -> bool:
    if not isinstance(value, list | tuple):
        return isinstance(value, ndarray)
    kinds = set(map(type, value))
    return any(issubclass(kind, ndarray | list | tuple) for kind in kinds) and any(
        map(holds_arrays, value)
    )


class Writer:
    def __init__(self) -> None:
        self.arrays: list[ndarray] = []

    def array(self, array: ndarray) -> str:
        self.arrays.append(array)
        return f"{{{len(self.arrays) - 1}}}"

    def value(self, value: Any) -> str:
        if isinstance(value, ndarray):
            return self.array(value)
        if isinstance(value, np.generic) and not isinstance(value, str):
            return f"np.{NAMES[check_dtype(value.dtype)]}({number(value.item())})"
        if isinstance(value, int | float | complex):
            return number(value)
        if value is None or value is ...:
            return "None" if value is None else "..."
        if isinstance(value, list | tuple | range):
            return self._sequence(value)
        if isinstance(value, str):
            if "{" in value or "}" in value or not value.isprintable():
                raise ValueError(f"no function takes the string {value!r}")
            return str.__repr__(value)
        if isinstance(value, type | np.dtype):
            return repr(NAMES[check_dtype(value)])
        if hasattr(value, "__array__"):
            return self._copied(value)
        if hasattr(value, "__index__"):
            return number(value.__index__())
        raise TypeError(f"a {type(value).__name__} cannot be sent to the server")

    def _copied(self, value: Any) -> str:
        array = _creation.asarray(value, device=self.arrays[0].device if self.arrays else None)
        array._writable = False  # a write would not reach the original
        return self.array(array)

    def _sequence(self, items: list[Any] | tuple[Any, ...] | range) -> str:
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
