"""Makes the classes of the server's table into Python's, whose methods run there."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from . import _calls, _errors, _instances, _outline, _sparse
from ._graph import Kind
from ._instances import Instance as Instance
from ._table import read_signature


def _call_method(self: Instance, name: str, /, *args: Any, **kwargs: Any) -> Any:
    result = _calls.call("method_outcome", self, name, *args, **kwargs)
    if name == "__array__":
        return result.get()
    if type(result) is not dict or None not in result:
        return iter(result) if name == "__iter__" else result
    if result[None] is None:
        return NotImplemented
    vars(self).clear()
    vars(self).update(result[None])
    return self if "is_itself" in result else None


def _make_member(row_name: str, name: str, kind: str, help_or_value: Any) -> Any:
    def method(self: Instance, /, *args: Any, **kwargs: Any) -> Any:
        return _call_method(self, name, *args, **kwargs)

    def static(*args: Any, **kwargs: Any) -> Any:
        return _calls.call_text(f"np.{row_name}.{name}", args, kwargs)

    def read(self: Instance) -> Any:
        return _calls.call_text("getattr", (self, name), {})

    def write(self: Instance, value: Any) -> None:
        _call_method(self, "__setattr__", name, value)

    if kind == "value":
        return help_or_value
    if kind == "property":
        return property(read, write, doc=help_or_value)
    function: Callable[..., Any] = static if kind == "static" else method
    function.__name__, function.__doc__ = name, help_or_value
    function.__qualname__ = f"{row_name.rpartition('.')[2]}.{name}"
    return staticmethod(function) if kind == "static" else function


@functools.cache
def find(name: str) -> Any:
    row = _calls.find_row(name)
    if row.name != name:
        return find(row.name)
    prefix, _, short = name.rpartition(".")
    if prefix in ("builtins", "exceptions"):
        return _errors.find_class(short)

    def initialise(self: Instance, /, *args: Any, **kwargs: Any) -> None:
        made = _calls.call_row(row, args, kwargs)
        vars(self).update(vars(made))
        if "_row_name" in vars(type(self)):  # the server may choose a subclass
            self.__class__ = type(made)

    task = _outline.Task(f"np.class_members(np.{name})", ())
    bases, described = _outline.lazily(task, Kind.FUSES)
    module = f"arrayd.{prefix}".rstrip(".")
    naming = {"__doc__": row.help, "__module__": module, "_row_name": name}
    if any(issubclass(base, BaseException) for base in bases):  # it is raised on this side
        return type(short, tuple(bases), naming)
    members = {each: _make_member(name, each, *about) for each, about in described.items()}
    members.update(naming, __init__=initialise, __signature__=read_signature(row.parameters))
    if prefix == "scipy.sparse" and "format" in members:
        _sparse.amend(members)
    return type(short, (*bases, Instance), members)


_instances.find_class.append(find)
