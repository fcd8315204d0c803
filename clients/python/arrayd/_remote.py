"""@arrayd.remote: a call becomes one program, with the functions and values that it uses."""

from __future__ import annotations

import builtins
import functools
import sys
from collections.abc import Callable
from types import CodeType, FunctionType, ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from . import _calls, _outline, _streams, random
from ._array import ndarray
from ._dtypes import check_dtype
from ._functions import Function
from ._instances import Instance
from ._text import Writer

if TYPE_CHECKING:
    from ._source import Source

_Callable = TypeVar("_Callable", bound=Callable[..., Any])
_PYTHONS = ("math", "time", "functools", "itertools")
# The server's name for each module whose functions it has.
_MODULES = {name: name for name in (*_PYTHONS, "builtins", "scipy")}
_MODULES |= {"numpy": "np", "arrayd": "np", "arrayd.scipy": "scipy", "arrayd.cupyx": "cupyx"}
_CHANGED = """
def _arrayd_items(m):
    return [*m, *m.values()] if isinstance(m, dict) else list(m)
def _arrayd_if_changed(m, before):
    now = _arrayd_items(m)
    return None if len(now) == len(before) and all([a is b for a, b in zip(now, before)]) else m
""".strip().split("\n")

_sources: dict[CodeType, Source] = {}
_MOST_SOURCES = 1024


def _load_reader() -> Any:
    from . import _source  # here, so that importing the package stays quick

    return _source


class _UnsendableError(TypeError):
    """Its message is what the value is."""


@functools.lru_cache(maxsize=256)
def _name_module(name: str) -> str | None:
    head, rest = name, ""
    while head and head not in _MODULES:
        head, _, last = head.rpartition(".")
        rest = f".{last}{rest}"
    return _MODULES[head] + rest if head and "._" not in rest else None


def _name_member(value: Any) -> str | None:
    """Of a function or class that the server has too."""
    name = getattr(value, "__name__", "")
    module = getattr(value, "__module__", None) or ""
    if isinstance(value, FunctionType) and module.partition(".")[0] not in _MODULES:
        return None
    parts = module.lstrip("_").split(".")
    candidates = [".".join(parts[:count]) for count in range(len(parts), 0, -1)]
    for each in [*candidates, "numpy", "scipy.special"]:
        if (prefix := _name_module(each)) and getattr(sys.modules.get(each), name, None) is value:
            return f"{prefix}.{name}"
    return None


class _Packer(Writer):
    """Writes the statements that make each value on the server."""

    def __init__(self) -> None:
        super().__init__()
        self.lines = ["import numpy as np"]
        #: a position among those, and where the lines from there on are in the user's code
        self.origins: list[tuple[int, CodeType, list[int]]] = []
        self.containers: list[Any] = []  # the lists and dicts, which the function may change
        self._links: list[str] = []
        self._names: dict[int, str] = {}  # by identity
        self._unlinked: list[tuple[str, FunctionType, Source]] = []

    def value(self, value: Any) -> str:
        if type(value) in (ndarray, int, float):
            return super().value(value)
        value = (
            getattr(value, "_remote_function", value) if isinstance(value, FunctionType) else value
        )
        if id(value) in self._names:
            return self._names[id(value)]
        if isinstance(value, ModuleType):
            text = self._import(_name_module(value.__name__))
        elif isinstance(value, Instance):
            text = self._add_instance(value)
        elif callable(value) and hasattr(value, "_row_name"):
            text = super().value(value)
        elif isinstance(value, functools.partial):
            words = self.arguments((value.func, *value.args), value.keywords)
            text = self._import(f"functools.partial({words})")
        elif isinstance(value, random.Generator):
            text = f"np.random.default_rng({_streams.mix(value.bit_generator._stream.next())})"
        elif callable(value):
            text = self._import(_name_member(value)) or (
                self._define(value) if isinstance(value, FunctionType) else None
            )
        else:
            text = self._write_data(value)
        if text is None:
            name = getattr(value, "__name__", None)
            kind = "class" if isinstance(value, type) else type(value).__name__
            raise _UnsendableError(f"the {kind} {name}" if name else f"a {kind}")
        return text

    def _import(self, text: str | None) -> str | None:
        """Only what is needed: a program that imports `time` computes even what it never reads."""
        module = (text or "np").partition(".")[0]
        if module != "np" and f", {module}" not in self.lines[0]:
            self.lines[0] += f", {module}"
        return text

    def _write_data(self, value: Any) -> str | None:
        if type(value) in (list, dict):
            return self._add_container(value)
        if type(value) is tuple:
            return f"({''.join([f'{self.value(item)}, ' for item in value])})"
        if isinstance(value, range):
            return f"range({self.arguments((value.start, value.stop, value.step), {})})"
        if isinstance(value, np.dtype):
            return f"np.dtype('{check_dtype(value).name}')"
        if isinstance(
            value, list | tuple | dict
        ):  # such as a named tuple, whose fields would be lost
            return None
        try:
            return super().value(value)
        except TypeError:
            return None

    def _add_container(self, value: Any) -> str:
        name = self._names[id(value)] = f"m{len(self.containers)}"
        self.containers.append(value)
        if isinstance(value, dict):
            items = [f"{self.value(key)}: {self.value(item)}" for key, item in value.items()]
            text = f"{{{{{', '.join(items)}}}}}"
        else:
            text = f"[{', '.join(map(self.value, value))}]"
        self.lines += _CHANGED if name == "m0" else []
        self.lines.append(f"{name} = {text}")
        self._links.append(f"before_{name} = _arrayd_items({name})")
        return name

    def _add_instance(self, value: Instance) -> str:
        """Its attributes are a dict that the function may change."""
        attributes = self._add_container(vars(value))
        name = self._names[id(value)] = f"of_{attributes}"
        self.lines.append(f"{name} = np.object_with(np.{value._row_name}, **{attributes})")
        self.lines.append(f"{attributes} = {name}.__dict__")
        return name

    def _define(self, function: FunctionType) -> str:
        """In a scope of its own, whose names get their values once every function exists."""
        code = function.__code__
        if (source := _sources.get(code)) is None:
            if len(_sources) >= _MOST_SOURCES:
                _sources.clear()
            source = _sources[code] = _load_reader().read(code, function.__globals__)
        keywords = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]
        defaults = [
            *(function.__defaults__ or ()),
            *map((function.__kwdefaults__ or {}).get, keywords),
        ]
        given = [self._send(each, code, code.co_firstlineno, "a default") for each in defaults]
        name = self._names[id(function)] = f"f{len(self._names)}"
        names = ", ".join([each for each in source.outside if _is_own(function, each)])
        parameters = ", ".join([_load_reader().name_default(i) for i in range(len(given))])
        self.lines.append(f"def make_{name}({parameters}):")
        self.lines += [f"    {names.replace(',', ' =')} = None"] * bool(names)
        self.origins.append((len(self.lines), code, source.origins))
        self.lines += source.lines
        self.lines.append("    def _arrayd_link(*_arrayd_values):")
        self.lines.append(
            f"        nonlocal {names}; {names}, = _arrayd_values" if names else "        pass"
        )
        self.lines.append(f"    return {source.name}, _arrayd_link")
        self.lines.append(f"{name}, link_{name} = make_{name}({', '.join(given)})")
        self._unlinked.append((name, function, source))
        return name

    def _send(self, value: Any, code: CodeType, line: int, what: str) -> str:
        try:
            return self.value(value)
        except _UnsendableError as error:
            problem = f"{what} is or holds {error}, which cannot be sent"
            raise _load_reader().refuse(code, line, problem) from None

    def call(self, function: FunctionType, args: Any, kwargs: dict[str, Any]) -> str:
        code, name = function.__code__, self.value(function)
        words = [self._send(each, code, code.co_firstlineno, "an argument") for each in args]
        for key, each in kwargs.items():
            text = self._send(each, code, code.co_firstlineno, f"the argument {key}")
            words.append(f"**{{{{{self.value(key)}: {text}}}}}")
        while self._unlinked:
            linked, function, source = self._unlinked.pop()
            values = []
            for each, line in source.outside.items():
                if _is_own(function, each):
                    values.append(
                        self._send(_look_up(function, each), function.__code__, line, each)
                    )
                elif not hasattr(builtins, each):
                    problem = f"name {each!r} is not defined"
                    raise _load_reader().refuse(function.__code__, line, problem)
            self._links.append(f"link_{linked}({', '.join(values)})")
        self.lines += self._links
        self.origins.append((len(self.lines), code, [code.co_firstlineno]))
        self.lines.append(f"result = {name}({', '.join(words)})")
        changes = [f"_arrayd_if_changed(m{i}, before_m{i})" for i in range(len(self.containers))]
        return f"(result, {', '.join(changes)})"


def _is_own(function: FunctionType, name: str) -> bool:
    return name in function.__code__.co_freevars or name in function.__globals__


def _look_up(function: FunctionType, name: str) -> Any:
    free, cells = function.__code__.co_freevars, function.__closure__ or ()
    return cells[free.index(name)].cell_contents if name in free else function.__globals__[name]


def _run(function: FunctionType, args: Any, kwargs: dict[str, Any]) -> Any:
    packer = _Packer()
    text = packer.call(function, args, kwargs)
    task = _outline.Task(text, packer.arrays, statements="\n".join(packer.lines))
    members = f',"seed":{_streams.mix(_streams.shared().next())}'
    try:
        (result, *changes), output = _outline.at_once(task, members, keeps_arguments=True)
    except Exception as error:
        details = vars(error).get("details", {})
        sys.stdout.write(details.get("output", ""))
        position = details.get("line", 0) - vars(error).get("first_line", 0)
        for start, code, lines in packer.origins:
            if 0 <= position - start < len(lines):
                place = f'File "{code.co_filename}", line {lines[position - start]}'
                raise type(error)(f"{details['message']} ({place})") from None
        raise
    if output:
        sys.stdout.write(output)
    for container, change in zip(packer.containers, changes, strict=True):
        if change is not None:
            container.clear()
            (container.update if isinstance(container, dict) else container.extend)(change)
    return result


def _apply(function: Any, args: Any, kwargs: Any) -> Any:
    return function(*args, **kwargs)


def _call_row(name: str, args: Any, kwargs: dict[str, Any]) -> Any:
    applying: Any = _apply
    return _run(applying, (Function(name), tuple(args), kwargs), {})


_calls.call_with_functions.append(_call_row)


def remote(function: _Callable) -> _Callable:
    """Makes each call of a function one program on the server, loops and all.

    The functions and values that it uses go along. What it writes into arrays, lists and dicts
    shows when it returns; a call that raises leaves them as they were.
    """
    if not isinstance(function, FunctionType):
        raise TypeError(f"remote takes a Python function, not a {type(function).__name__}")
    plain = function

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        return _run(plain, args, kwargs)

    vars(call)["_remote_function"] = vars(function).get("_remote_function", function)
    wrapped: Any = call
    return wrapped  # type: ignore[no-any-return]
