"""Runs a function of single elements on whole arrays.

The function runs once for each path through it. Where it asks for an element's truth, or counts up
to one, it gets that of the first, and the elements that differ are left for a later run.
"""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any

import numpy as np

from . import _calls
from ._array import ndarray
from ._exchange import asarray

_MOST_PATHS = 4096
#: for each decision of the present run, which elements would have made the same
_agreements: ContextVar[list[ndarray]] = ContextVar("agreements")


def _decide(values: ndarray) -> Any:
    first = values[0] if values.ndim else values
    _agreements.get().append(values == first)
    return first.item()


class _Element(_calls.Element):
    """It has no operators in place, since a number does not change."""

    @property
    def dtype(self) -> Any:
        return self.values.dtype

    @property
    def real(self) -> _Element:
        return _Element(self.values.real)

    @property
    def imag(self) -> _Element:
        return _Element(self.values.imag)

    def conjugate(self) -> _Element:
        return _Element(self.values.conj())

    def astype(self, dtype: Any) -> _Element:
        return _Element(self.values.astype(dtype))

    def __bool__(self) -> bool:
        return bool(_decide(self.values != 0))

    def __index__(self) -> int:
        return operator.index(_decide(self.values))

    def __float__(self) -> float:
        raise TypeError(
            "a vectorized function cannot make a Python number of an element, which stays on the "
            "server; use arrayd's functions rather than math's, and astype"
        )

    __int__ = __complex__ = __float__

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Any, **kwargs: Any) -> Any:
        return _calls.of_elements(ufunc, args, kwargs) if method == "__call__" else NotImplemented


def _method(function: Callable[..., Any], step: int = 1) -> Callable[..., Any]:
    return lambda *operands: _calls.of_elements(function, operands[::step], {})


_TWO_WAY = "add sub mul truediv floordiv mod pow lshift rshift and or xor divmod"
_ONE_WAY = "lt le eq ne gt ge neg pos abs invert"
for _name in f"{_TWO_WAY} {_ONE_WAY}".split():
    _function = getattr(operator, f"__{_name}__", divmod)
    setattr(_Element, f"__{_name}__", _method(_function))
    if _name in _TWO_WAY.split():
        setattr(_Element, f"__r{_name}__", _method(_function, -1))


class vectorize:
    """Makes a function of numbers into one of arrays, which broadcast together.

    A formula fuses. Each `if`, `while` or `range` that depends on an element waits for the server.
    """

    def __init__(
        self,
        pyfunc: Callable[..., Any],
        otypes: Iterable[Any] | None = None,
        doc: str | None = None,
        excluded: Iterable[int | str] | None = None,
        cache: bool = False,
        signature: None = None,
    ) -> None:
        if signature is not None:
            raise NotImplementedError("vectorize has no signature; use apply_along_axis")
        functools.update_wrapper(self, pyfunc, updated=())
        self.pyfunc, self.excluded, self.__doc__ = (
            pyfunc,
            set(excluded or ()),
            doc or pyfunc.__doc__,
        )
        self.otypes = None if otypes is None else [np.dtype(each) for each in otypes]

    def _run(self, given: dict[Any, Any], lines: dict[Any, Any]) -> tuple[Any, ndarray | None]:
        """What the first element's path gives, and for which elements that holds; None is all."""
        named = given | {key: _Element(line) for key, line in lines.items()}
        args = [named.pop(key) for key in given if isinstance(key, int)]
        agreements: list[ndarray] = []
        token = _agreements.set(agreements)
        try:
            result = self.pyfunc(*args, **named)
        finally:
            _agreements.reset(token)
        return result, functools.reduce(operator.and_, agreements) if agreements else None

    def _read(self, result: Any, dtypes: Any) -> list[ndarray]:
        items = result if isinstance(result, tuple) else (result,)
        values = [asarray(each.values if isinstance(each, _Element) else each) for each in items]
        if any(
            [a.ndim and not isinstance(b, _Element) for a, b in zip(values, items, strict=True)]
        ):
            raise ValueError("a vectorized function must give numbers")
        dtypes = dtypes or [each.dtype for each in values]
        return [each.astype(dtype) for each, dtype in zip(values, dtypes, strict=True)]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        given: dict[Any, Any] = {**dict(enumerate(args)), **kwargs}
        arrays = {key: asarray(each) for key, each in given.items() if key not in self.excluded}
        shape = np.broadcast_shapes(*[each.shape for each in arrays.values()])
        if 0 in shape and self.otypes is None:
            raise ValueError("vectorize needs otypes for arrays without elements")
        lines = {key: _calls.call("broadcast_to", a, shape).ravel() for key, a in arrays.items()}
        places = _calls.call("arange", int(np.prod(shape)))
        wholes = [_calls.call("zeros", places.size, dtype) for dtype in self.otypes or ()]
        for path in range(_MOST_PATHS + 1):
            if places.size == 0:
                break
            if path == _MOST_PATHS:
                raise RuntimeError(f"the function has more than {path} paths; write it with where")
            result, holds = self._run(given, lines)
            parts = self._read(result, [each.dtype for each in wholes])
            if path == 0:
                wholes = [_calls.call("broadcast_to", part, places.shape).copy() for part in parts]
            else:
                for whole, part in zip(wholes, parts, strict=True):
                    whole[places] = part
            rest = slice(0) if holds is None else _calls.call("flatnonzero", ~holds)
            places, lines = places[rest], {key: line[rest] for key, line in lines.items()}
        results = [whole.reshape(shape) for whole in wholes]
        return results[0] if len(results) == 1 else tuple(results)
