"""Runs a function of single elements on whole arrays.

The function runs once for each path through it. If those are few, all are tried without a look at
the data, and `where` chooses among their results, so that it stays a formula. Otherwise a run
follows the first element, and the elements that differ are left for a later run.
"""

from __future__ import annotations

import contextlib
import functools
import operator
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from typing import Any

import numpy as np

from . import _calls
from ._array import ndarray
from ._exchange import asarray
from ._rules import NUMBERS

_MOST_TRIED = 64  # paths, and decisions on each
_MOST_PATHS = 4096


class _NeedsData(BaseException):
    """Ends a run on a tried path. It passes the function's own `except Exception`."""


class _Path:
    """The decisions of one run. Each is the first element's, unless there is a `script`."""

    def __init__(self, script: list[bool] | None) -> None:
        self.script = script  # the first decisions; the others are True
        self.agreements: list[ndarray] = []  # for each, which elements would have made the same

    def decide(self, values: ndarray) -> Any:
        if self.script is None:
            first = values[0] if values.ndim else values
            self.agreements.append(values == first)
            return first.item()
        count = len(self.agreements)
        if values.dtype != bool or count == _MOST_TRIED:
            raise _NeedsData
        truth = count >= len(self.script) or self.script[count]
        self.agreements.append(values if truth else ~values)
        return truth


_path: ContextVar[_Path] = ContextVar("path")


class _Element(_calls.Element):
    """It has no operators in place, since a number does not change."""

    @staticmethod
    def apply(
        name: str, function: Callable[..., Any], args: Sequence[Any], kwargs: dict[str, Any]
    ) -> Any:
        result = function(*map(_bare, args), **{key: _bare(each) for key, each in kwargs.items()})
        # A negative exponent would be an error, even for an element that does not come this way.
        if name in ("pow", "power") and result.dtype.kind == "i" and isinstance(args[1], _Element):
            path = _path.get()
            if path.script is not None and path.agreements:
                raise _NeedsData
        return tuple(map(_Element, result)) if isinstance(result, tuple) else _Element(result)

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
        return bool(_path.get().decide(self.values != 0))

    def __index__(self) -> int:
        return operator.index(_path.get().decide(self.values))

    def __float__(self) -> float:
        raise TypeError(
            "a vectorized function cannot make a Python number of an element, which stays on the "
            "server; use arrayd's functions rather than math's, and astype"
        )

    __int__ = __complex__ = __float__

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Any, **kwargs: Any) -> Any:
        is_call = method == "__call__"
        return self.apply(ufunc.__name__, ufunc, args, kwargs) if is_call else NotImplemented


def _bare(value: Any) -> Any:
    return value.values if isinstance(value, _Element) else value


def _method(function: Callable[..., Any], step: int = 1) -> Callable[..., Any]:
    return lambda *operands: _Element.apply(function.__name__, function, operands[::step], {})


_TWO_WAY = "add sub mul truediv floordiv mod pow lshift rshift and or xor divmod"
_ONE_WAY = "lt le eq ne gt ge neg pos abs invert"
for _name in f"{_TWO_WAY} {_ONE_WAY}".split():
    _function = getattr(operator, f"__{_name}__", divmod)
    setattr(_Element, f"__{_name}__", _method(_function))
    if _name in _TWO_WAY.split():
        setattr(_Element, f"__r{_name}__", _method(_function, -1))


def _find_dtype(results: Sequence[Any]) -> Any:
    """That which all paths give. A Python number takes that of the arrays, if it fits."""
    arrays = [each.dtype for each in results if isinstance(each, ndarray)]
    numbers = [each for each in results if not isinstance(each, ndarray)]
    dtype, *others = set(arrays or [np.result_type(each) for each in numbers])
    if others or np.result_type(dtype, *numbers) != dtype:
        raise _NeedsData
    np.array(numbers, dtype)  # raises OverflowError
    return dtype


def _convert(results: list[Any], dtypes: Sequence[Any]) -> list[ndarray]:
    return [asarray(each).astype(dtype) for each, dtype in zip(results, dtypes, strict=True)]


class vectorize:
    """Makes a function of numbers into one of arrays, which broadcast together.

    A formula fuses, also with some `if`s. A loop that depends on an element waits for the server.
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

    def _run(self, given: dict[Any, Any], arrays: dict[Any, Any], path: _Path) -> list[Any]:
        """Each result as an array, or as a Python number."""
        named = given | {key: _Element(array) for key, array in arrays.items()}
        args = [named.pop(key) for key in given if isinstance(key, int)]
        token = _path.set(path)
        try:
            result = self.pyfunc(*args, **named)
        finally:
            _path.reset(token)
        items = result if isinstance(result, tuple) else (result,)
        if any([not isinstance(each, _Element) and asarray(each).ndim for each in items]):
            raise ValueError("a vectorized function must give numbers")
        return [each if type(each) in NUMBERS else asarray(_bare(each)) for each in items]

    def _choose(self, given: dict[Any, Any], arrays: dict[Any, Any]) -> list[ndarray]:
        """The results, from a run on every path."""
        scripts: list[list[bool]] = [[]]
        runs: list[tuple[list[ndarray], list[Any]]] = []
        for script in scripts:
            path = _Path(script)
            results = self._run(given, arrays, path)
            runs.append((path.agreements, results))
            count = len(path.agreements) - len(script)
            scripts += [[*script, *[True] * more, False] for more in range(count)]
            if len(scripts) > _MOST_TRIED:
                raise _NeedsData
        columns = list(zip(*[results for _, results in runs], strict=True))
        dtypes = self.otypes or [_find_dtype(column) for column in columns]
        wholes = _convert(runs[0][1], dtypes)
        for agreements, results in runs[1:]:
            holds = functools.reduce(operator.and_, agreements)
            pairs = zip(_convert(results, dtypes), wholes, strict=True)
            wholes = [_calls.call("where", holds, part, whole) for part, whole in pairs]
        return wholes

    def _follow(self, given: dict[Any, Any], arrays: dict[Any, Any], shape: Any) -> list[ndarray]:
        """The results, from a run on each path that some element takes."""
        lines = {key: _calls.call("broadcast_to", a, shape).ravel() for key, a in arrays.items()}
        places = _calls.call("arange", int(np.prod(shape)))
        wholes: list[ndarray] = []
        for _ in range(_MOST_PATHS):
            results = self._run(given, lines, path := _Path(None))
            if not wholes:
                dtypes = self.otypes or [asarray(each).dtype for each in results]
                wholes = [_calls.call("zeros", places.size, dtype) for dtype in dtypes]
            for whole, part in zip(wholes, _convert(results, dtypes), strict=True):
                whole[places] = part
            holds = functools.reduce(operator.and_, path.agreements, places >= 0)
            rest = _calls.call("flatnonzero", ~holds)
            if rest.size == 0:
                return [whole.reshape(shape) for whole in wholes]
            places, lines = places[rest], {key: line[rest] for key, line in lines.items()}
        raise RuntimeError(f"the function has more than {_MOST_PATHS} paths; write it with where")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        given: dict[Any, Any] = {**dict(enumerate(args)), **kwargs}
        arrays = {key: asarray(each) for key, each in given.items() if key not in self.excluded}
        shape = np.broadcast_shapes(*[each.shape for each in arrays.values()])
        if 0 in shape and self.otypes is None:
            raise ValueError("vectorize needs otypes for arrays without elements")
        results = [_calls.call("zeros", shape, dtype) for dtype in self.otypes or () if 0 in shape]
        # An error may lie on a path that no element takes. If not, it is raised again.
        with contextlib.suppress(Exception, _NeedsData):
            results = results or [
                _calls.call("broadcast_to", each, shape).copy()
                for each in self._choose(given, arrays)
            ]
        results = results or self._follow(given, arrays, shape)
        return results[0] if len(results) == 1 else tuple(results)
