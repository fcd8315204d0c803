"""scipy.sparse.linalg, from the server's table.

A solver that is given only matrices is one request. One that is given a Python function runs here.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ... import _functions, _outline
from ..._text import Writer as _Writer
from . import _local
from ._functions import seed_of as _seed_of


def _bare(value: Any) -> Any:
    """An operator that stands for a matrix is that matrix."""
    is_matrix = callable(value) and type(value) is _local.load("operators")._Matrix
    return value.A if is_matrix else _seed_of(value)


class _Solver(_functions.Function):
    __doc__ = vars(_functions.Function)["__doc__"]  # a class does not inherit it

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        args, kwargs = tuple(map(_bare, args)), {key: _bare(each) for key, each in kwargs.items()}
        if any(callable(each) or hasattr(each, "matvec") for each in (*args, *kwargs.values())):
            return _local.find(self.__name__)(*args, **kwargs)
        writer = _Writer()
        text = f"np.{self._row_name}({writer.arguments(args, kwargs)})"
        result, output = _outline.at_once(_outline.Task(text, writer.arrays))
        for line in output.splitlines():
            _local.show(line, 3)
        return result


if TYPE_CHECKING:
    from ..._stubs.scipy_sparse_linalg import *  # noqa: F403
else:
    _find, __dir__ = _functions.expose(__name__, "scipy.sparse.linalg.")

    def __getattr__(name: str) -> Any:
        if name not in _local.FILES:
            return _find(name)
        is_solver = _local.FILES[name] != "operators"
        globals()[name] = _Solver(f"scipy.sparse.linalg.{name}") if is_solver else _local.find(name)
        return globals()[name]
