"""Python's operators, as functions of the table.

Each remembers the dtypes that it has given, and then records the commonest forms directly.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from . import _calls
from ._dtypes import DTYPES, DType
from ._layout import broadcast
from ._recording import record
from ._storage import Array
from ._writing import put_result

_Binary: TypeAlias = Callable[[Any, Any], Any]
_Known: TypeAlias = dict[DType, dict[object, DType]]  # by a dtype, and a dtype or a number's type


def _create_known() -> _Known:
    return {dtype: {} for dtype in DTYPES.values()}


def _binary(name: str, form: str, general: Callable[..., Any] = _calls.operate) -> _Binary:
    """`form` has the text before, between and after the operands."""
    known = _create_known()
    before, between, after = form.split("_")

    def forward(self: Array, other: Any) -> Any:
        kind, node = other.__class__, self._cell[0]
        if kind is self.__class__:
            dtype, second = known[self._dtype].get(kind := other._dtype), other._cell[0]
            if (
                dtype is not None
                and node.place is second.place
                and self._is_row_major
                and other._is_row_major
            ):
                shape = self._shape
                if shape != other._shape:
                    shape = broadcast(shape, other._shape)
                text = (
                    f"{before}{node.name}{self._suffix}{between}{second.name}{other._suffix}{after}"
                )
                return record(node.place, text, (node, second), dtype, shape)
        elif (kind is float and other == other) or (kind is int and 0 <= other < 128):
            dtype = known[self._dtype].get(kind)
            if dtype is not None and self._is_row_major:
                text = f"{before}{node.name}{self._suffix}{between}{other!r}{after}"
                return record(node.place, text, (node,), dtype, self._shape)
        else:
            return general(name, self, other)
        result = general(name, self, other)
        known[self._dtype][kind] = result._dtype
        return result

    return forward


def _reflected(name: str, form: str) -> _Binary:
    known = _create_known()
    before, between, after = form.split("_")

    def backward(self: Array, other: Any) -> Any:
        kind, node = other.__class__, self._cell[0]
        if not ((kind is float and other == other) or (kind is int and 0 <= other < 128)):
            return _calls.operate(name, other, self)
        dtype = known[self._dtype].get(kind)
        if dtype is not None and self._is_row_major:
            text = f"{before}{other!r}{between}{node.name}{self._suffix}{after}"
            return record(node.place, text, (node,), dtype, self._shape)
        result = _calls.operate(name, other, self)
        known[self._dtype][kind] = result._dtype
        return result

    return backward


def _in_place(name: str, forward: _Binary) -> _Binary:
    def change(self: Array, other: Any) -> Any:
        result = forward(self, other)
        if result is NotImplemented:
            return result
        if name == "matmul" and result._shape != self._shape:
            raise ValueError(f"the result of @= has shape {result._shape}, not {self._shape}")
        return put_result(name, self, result)

    return change


def _arithmetic(name: str, form: str) -> tuple[_Binary, _Binary, _Binary]:
    forward = _binary(name, form)
    return forward, _reflected(name, form), _in_place(name, forward)


def _plain(name: str) -> tuple[_Binary, _Binary]:
    return (
        lambda self, other: _calls.operate(name, self, other),
        lambda self, other: _calls.operate(name, other, self),
    )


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
        __matmul__, __rmatmul__ = _plain("matmul")
        __imatmul__ = _in_place("matmul", __matmul__)
        __divmod__, __rdivmod__ = _plain("divmod")
        __lt__, __le__ = _binary("less", "_<_"), _binary("less_equal", "_<=_")
        __gt__, __ge__ = _binary("greater", "_>_"), _binary("greater_equal", "_>=_")
        __eq__ = _binary("equal", "_==_", _calls.compare)
        __ne__ = _binary("not_equal", "_!=_", _calls.compare)
        __neg__, __pos__ = _unary("negative"), _unary("positive")
        __abs__, __invert__ = _unary("absolute"), _unary("invert")
