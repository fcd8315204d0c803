"""Calls a function of the table: by a rule where one holds, and else by its outline."""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import _device, _filling, _outline, _rules, _session, _streams, _views, _writing
from ._graph import Kind
from ._outline import Task
from ._storage import Array
from ._table import Row
from ._text import FunctionError, Writer

_NO_VALUE = getattr(np, "_NoValue", None)
# What NumPy's callers pass by habit, where it asks for nothing.
_IDLE = {
    "subok": (True, False),
    "where": (True,),
    "out": (None,),
    "like": (None,),
    "device": (None,),
}
_OPERANDS = (*_rules.NUMBERS, *_rules.SCALARS, np.ndarray, list, tuple)
_NEVER_EQUAL = (type(None), str, bytes, slice, dict, set, frozenset)
_OF_ELEMENTS = ("divmod", "modf", "frexp", "spacing", "real", "imag", "isclose", "nan_to_num", "i0")
# CuPy waits to check arrays of their parameters, so its callers expect the error from the call.
_CHECKED = "noncentral_chisquare noncentral_f rayleigh triangular weibull logseries"
_CHECKED_DRAWS = frozenset(f"random.{name}" for name in _CHECKED.split())
_FILLED = [name + like for name in ("zeros", "ones", "empty", "full") for like in ("", "_like")]
_RULES: dict[str, _rules.Rule] = {
    **dict.fromkeys(("matmul", "dot", "inner", "vdot", "outer"), _rules.product),
    **dict.fromkeys(("concatenate", "stack", "hstack", "vstack"), _rules.joining),
    **dict.fromkeys(("any", "all", "argmin", "argmax", "count_nonzero"), _rules.reduction),
    **dict.fromkeys(_FILLED, _filling.filled),
    "arange": _filling.ranged,
}
#: has what makes a call that has Python's functions among its arguments
call_with_functions: list[Callable[[str, Sequence[Any], dict[str, Any]], Any]] = []


class Element:
    """What a vectorized function takes for one element. `values` has those of all its calls."""

    def __init__(self, values: Any) -> None:
        self.values = values

    @staticmethod
    def apply(
        name: str, function: Callable[..., Any], args: Sequence[Any], kwargs: dict[str, Any]
    ) -> Any:
        """Calls an elementwise function, some of whose arguments are Elements."""
        raise NotImplementedError


def find_row(name: str) -> Row:
    session = _session.current()
    try:
        return session.table[name]
    except KeyError:
        owner, _, member = name.rpartition(".")
    method = session.table.get(f"ufunc.{member}")
    if method is None or owner not in session.table or not is_ufunc(session.table[owner]):
        raise AttributeError(f"the server at {session.url} has no function {name}")
    return _bind_method(method, name)


def is_ufunc(row: Row) -> bool:
    return row.elementwise and "subok=" in row.parameters


@functools.lru_cache(maxsize=1024)
def _bind_method(method: Row, name: str) -> Row:
    """The row of a method, such as add.reduce, from that which all ufuncs share."""
    row = copy.copy(method)
    row.name, row.parameters = name, method.parameters.removeprefix("self, ")
    return row


def _view(row: Row, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    function, counts, keywords = _views.RULES[row.name]
    if len(args) not in counts or not isinstance(args[0], Array):
        return None
    if not kwargs:
        return function(*args)
    return function(*args, **kwargs) if keywords.issuperset(kwargs) else None


@functools.lru_cache(maxsize=4096)
def find_rule(row: Row) -> _rules.Rule | None:
    if row.name in _views.RULES:
        return _view
    if row.elementwise and "view" not in row.traits:
        return _rules.elementwise
    return _rules.reduction if row.reduces else _RULES.get(row.name)


def _tidy(kwargs: dict[str, Any]) -> dict[str, Any]:
    tidy = {}
    for name, value in kwargs.items():
        if value is _NO_VALUE or (name in _IDLE and any([value is idle for idle in _IDLE[name]])):
            continue
        is_lone_out = name == "out" and isinstance(value, tuple) and len(value) == 1
        tidy[name] = value[0] if is_lone_out else value
    return tidy


def call_row(row: Row, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    if kwargs:
        kwargs = _tidy(kwargs)
    if row.elementwise and (kwargs or len(args) > row.required):
        if len(args) - 1 == row.out_position and "out" not in kwargs:
            args, kwargs = args[:-1], _tidy({**kwargs, "out": args[-1]})
        if isinstance(kwargs.get("out"), Array) and kwargs.keys().isdisjoint(("where", "casting")):
            out = kwargs.pop("out")
            return _writing.put_result(row.name, out, call_row(row, args, kwargs))
    rule = find_rule(row)
    if rule and args and (result := rule(row, args, kwargs)) is not None:
        return result
    return _by_outline(row, args, kwargs)


def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
    return call_row(find_row(name), args, kwargs)


def call_text(function: str, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    """For a function that is no row."""
    writer = Writer()
    text = f"{function}({writer.arguments(args, kwargs)})"
    return _outline.lazily(Task(text, writer.arrays), Kind.EXPENSIVE)


def _by_outline(row: Row, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    if elements := [each for each in (*args, *kwargs.values()) if isinstance(each, Element)]:
        if not row.elementwise and row.name not in _OF_ELEMENTS:
            raise TypeError(
                f"{row.name} is not elementwise, so a vectorized function cannot use it"
            )
        return elements[0].apply(row.name, functools.partial(call, row.name), args, kwargs)
    tried = seed = None
    index = _device.as_index(kwargs.pop("device")) if "device" in kwargs else None
    if row.draws and kwargs.get("seed") is None:
        kwargs.pop("seed", None)
        seed = _streams.shared().next()
    elif row.draws and isinstance(kwargs["seed"], _streams.Seed):
        seed = kwargs.pop("seed")
    writer = Writer()
    try:
        words = writer.arguments(args, kwargs)
    except FunctionError:
        return call_with_functions[0](row.name, args, kwargs)
    text = f"np.{row.name}({words})"
    if seed:
        opening = f"np.{row.name}({words}{', ' * bool(words)}seed="
        text, tried = f"{opening}{tuple(seed)})", f"{opening}0)"
    task = Task(text, writer.arrays, index)
    if row.prompt or (writer.arrays and row.name in _CHECKED_DRAWS):
        return _outline.at_once(task)[0]
    fuses = row.elementwise or "view" in row.traits or not writer.arrays
    kind = Kind.FUSES if fuses else Kind.REDUCES if "reduction" in row.traits else Kind.EXPENSIVE
    result = _outline.lazily(task, kind, tried, may_fail=row.name in ("put", "place", "putmask"))
    # An outline shows no write to an `out` without elements.
    return kwargs["out"] if isinstance(kwargs.get("out"), Array) else result


def operate(name: str, *operands: Any) -> Any:
    """A function as an operator, which leaves other libraries' arrays to them."""
    for place, operand in enumerate(operands):
        if isinstance(operand, Array) or type(operand) in _rules.NUMBERS:
            continue
        if isinstance(operand, np.matrix) and name in ("multiply", "power"):
            raise TypeError("* and ** are not elementwise for a numpy.matrix; use its .A, or @")
        if not isinstance(operand, _OPERANDS):
            if not isinstance(operand, Sequence) or isinstance(operand, str | bytes):
                return NotImplemented
            operands = (*operands[:place], np.asarray(operand), *operands[place + 1 :])
    return call_row(find_row(name), operands, {})


def compare(name: str, array: Array, other: Any) -> Any:
    """== or !=, for which Python would compare identities if nobody else answered."""
    result = operate(name, array, other)
    if result is not NotImplemented or hasattr(other, "__array_ufunc__"):
        return result
    host = np.asarray(other)
    if host.dtype.kind in "biufc":
        return call(name, array, host)
    kind: Any = type(other)
    by_identity = kind.__eq__ is object.__eq__ and not host.shape
    if by_identity or isinstance(other, _NEVER_EQUAL):
        return call("full_like", array, name == "not_equal", bool)
    raise TypeError(f"an array cannot be compared with a {type(other).__name__}")
