"""Python's operators, as functions of the table.

Each remembers the dtypes that it has given, and then records the commonest forms directly.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from . import _calls, _layout, _recording, _rules, _storage, _writing
from ._dtypes import DTYPES, FLOAT64, INT64, DType
from ._storage import Array
from ._text import write_float

_DOUBLE = np.float64
#: by their ufuncs, which NumPy's scalars call instead of leaving an operator to the array
REFLECTED: dict[object, _Binary] = {}

_Binary: TypeAlias = Callable[[Any, Any], Any]


class Form:
    """How one operator is written, and the dtypes that it has given."""

    def __init__(self, name: str, pattern: str, general: Callable[..., Any]) -> None:
        self.name, self.general = name, general
        self.before, self.between, self.after = pattern.split("_")
        #: by the array's dtype, and by the other operand's dtype or a number's type
        self.known: dict[DType, dict[object, DType]] = {dtype: {} for dtype in DTYPES.values()}


def _write_number(array: Array, other: Any) -> str | None:
    """Of one that no dtype refuses, and whose type alone decides the result's."""
    kind = type(other)
    if kind is float or (kind is _DOUBLE and array._dtype is FLOAT64):
        value = float(other)
        return None if value != value else write_float(value) if value else repr(value)
    if kind is not int or other < 0:
        return None
    is_wide = array._dtype is FLOAT64 or array._dtype is INT64
    return repr(other) if other < (2**63 if is_wide else 128) else None


def _combine(form: Form, left: Array, right: Array) -> Any:
    dtypes, first, second = form.known[left._dtype], _storage.node_of(left), _storage.node_of(right)
    dtype = dtypes.get(right._dtype)
    is_plain = first.place is second.place and left._is_row_major and right._is_row_major
    if dtype is None or not is_plain:
        result = form.general(form.name, left, right)
        dtypes[right._dtype] = result._dtype
        return result
    text = (
        f"{form.before}{first.name}{left._suffix}{form.between}"
        f"{second.name}{right._suffix}{form.after}"
    )
    shape = _layout.broadcast(left._shape, right._shape)
    return _storage.wrap(_recording.record(first.place, text, (first, second), dtype, shape))


def _apply(form: Form, array: Array, other: Any, is_reflected: bool) -> Any:
    if type(other) is type(array) and not is_reflected:
        return _combine(form, array, other)
    word, dtypes = _write_number(array, other), form.known[array._dtype]
    dtype = None if word is None else dtypes.get(type(other))
    if dtype is None or not array._is_row_major:
        result = form.general(form.name, *((other, array) if is_reflected else (array, other)))
        if word is not None:
            dtypes[type(other)] = result._dtype
        return result
    node = _storage.node_of(array)
    if is_reflected:
        text = f"{form.before}{word}{form.between}{node.name}{array._suffix}{form.after}"
    else:
        text = f"{form.before}{node.name}{array._suffix}{form.between}{word}{form.after}"
    return _storage.wrap(_recording.record(node.place, text, (node,), dtype, array._shape))


def _binary(
    name: str, pattern: str, general: Any = _calls.operate, is_reflected: bool = False
) -> _Binary:
    """`pattern` has the text before, between and after the operands."""
    form = Form(name, pattern, general)
    return lambda self, other: _apply(form, self, other, is_reflected)


def _in_place(name: str, forward: _Binary) -> _Binary:
    def change(self: Array, other: Any) -> Any:
        result = forward(self, other)
        if result is NotImplemented:
            return result
        if name == "matmul" and result._shape != self._shape:
            raise ValueError(f"the result of @= has shape {result._shape}, not {self._shape}")
        return _writing.put_result(name, self, result)

    return change


def _arithmetic(name: str, pattern: str) -> tuple[_Binary, _Binary, _Binary]:
    forward = _binary(name, pattern)
    backward = REFLECTED[getattr(np, name)] = _binary(name, pattern, is_reflected=True)
    return forward, backward, _in_place(name, forward)


def _plain(name: str) -> tuple[_Binary, _Binary]:
    return (
        lambda self, other: _calls.operate(name, self, other),
        lambda self, other: _calls.operate(name, other, self),
    )


def _multiply_matrices(left: Array, right: Any) -> Any:
    result = _rules.multiply("matmul", left, right) if type(right) is type(left) else None
    return _calls.operate("matmul", left, right) if result is None else result


def _unary(name: str) -> Callable[[Any], Any]:
    return lambda self: _calls.call(name, self)


class Operators(Array):
    __slots__ = ()

    if TYPE_CHECKING:

        def _unary(self) -> Self: ...
        def _binary(self, other: Any, /) -> Self: ...
        def _pair(self, other: Any, /) -> tuple[Self, Self]: ...

        __add__ = __radd__ = __iadd__ = __sub__ = __rsub__ = __isub__ = _binary
        __mul__ = __rmul__ = __imul__ = __truediv__ = __rtruediv__ = __itruediv__ = _binary
        __floordiv__ = __rfloordiv__ = __ifloordiv__ = __mod__ = __rmod__ = __imod__ = _binary
        __pow__ = __rpow__ = __ipow__ = __matmul__ = __rmatmul__ = __imatmul__ = _binary
        __and__ = __rand__ = __iand__ = __or__ = __ror__ = __ior__ = _binary
        __xor__ = __rxor__ = __ixor__ = __lshift__ = __rlshift__ = __ilshift__ = _binary
        __rshift__ = __rrshift__ = __irshift__ = __lt__ = __le__ = __gt__ = __ge__ = _binary
        __eq__: Any
        __ne__: Any
        __divmod__ = __rdivmod__ = _pair
        __neg__ = __pos__ = __abs__ = __invert__ = _unary
    else:
        __add__, __radd__, __iadd__ = _arithmetic("add", "_+_")
        __sub__, __rsub__, __isub__ = _arithmetic("subtract", "_-_")
        __mul__, __rmul__, __imul__ = _arithmetic("multiply", "_*_")
        __truediv__, __rtruediv__, __itruediv__ = _arithmetic("divide", "_/_")
        __floordiv__, __rfloordiv__, __ifloordiv__ = _arithmetic("floor_divide", "_//_")
        __mod__, __rmod__, __imod__ = _arithmetic("remainder", "_%_")
        __pow__, __rpow__, __ipow__ = _arithmetic("power", "np.power(_,_)")
        __and__, __rand__, __iand__ = _arithmetic("bitwise_and", "_&_")
        __or__, __ror__, __ior__ = _arithmetic("bitwise_or", "_|_")
        __xor__, __rxor__, __ixor__ = _arithmetic("bitwise_xor", "_^_")
        __lshift__, __rlshift__, __ilshift__ = _arithmetic("left_shift", "_<<_")
        __rshift__, __rrshift__, __irshift__ = _arithmetic("right_shift", "_>>_")
        __matmul__, __rmatmul__ = _multiply_matrices, _plain("matmul")[1]
        __imatmul__ = _in_place("matmul", __matmul__)
        __divmod__, __rdivmod__ = _plain("divmod")
        __lt__, __le__ = _binary("less", "_<_"), _binary("less_equal", "_<=_")
        __gt__, __ge__ = _binary("greater", "_>_"), _binary("greater_equal", "_>=_")
        __eq__ = _binary("equal", "_==_", _calls.compare)
        __ne__ = _binary("not_equal", "_!=_", _calls.compare)
        __neg__, __pos__ = _unary("negative"), _unary("positive")
        __abs__, __invert__ = _unary("absolute"), _unary("invert")
