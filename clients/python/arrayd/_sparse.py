"""What sparse matrices have on this side: the ways from and to SciPy, and warnings."""

from __future__ import annotations

import functools
import importlib
import operator
import sys
import warnings
from collections.abc import Callable, Iterator
from types import GenericAlias
from typing import Any

from . import _creation, _instances

_COMPARISONS = "eq", "ne", "lt", "le", "gt", "ge"
PARTS = {"coo": ["data", "coords"], "dia": ["data", "offsets"]}
PARTS |= dict.fromkeys(("csr", "csc"), ["data", "indices", "indptr"])


def is_a(x: Any, base: str) -> bool:
    """It asks the server nothing."""
    return any(vars(kind).get("_row_name") == f"scipy.sparse.{base}" for kind in type(x).__mro__)


def issparse(x: Any) -> bool:
    """Whether it is one of the server's sparse arrays or matrices."""
    return is_a(x, "sparray") or is_a(x, "spmatrix")


def _parts(matrix: Any, move: Callable[[Any], Any]) -> tuple[Any, ...]:
    """The tuple that the constructor of its format takes."""
    parts = [getattr(matrix, name) for name in PARTS[matrix.format]]
    return tuple([tuple(map(move, p)) if isinstance(p, tuple) else move(p) for p in parts])


def _uploaded(value: Any) -> Any:
    """Whoever has one of SciPy's matrices has imported SciPy."""
    theirs = sys.modules.get("scipy.sparse")
    if theirs is None or not theirs.issparse(value):
        return value
    value = value if value.format in ("csr", "csc", "coo", "dia") else value.tocsr()
    kind: Any = _instances.find_class[0](
        f"scipy.sparse.{value.format}_{'matrix' if theirs.isspmatrix(value) else 'array'}"
    )
    return kind(_parts(value, lambda each: _creation.from_host(each, None, None, "K")), value.shape)


def download(matrix: Any, stream: Any = None) -> dict[str, Any]:
    """Its arrays by name. SciPy's own code trusts the indices, so the constructor checks them."""
    kind: Any = _instances.find_class[0](matrix._row_name)
    checked = kind(_parts(matrix, lambda each: each), matrix.shape)
    parts = _parts(checked, lambda each: each.get(stream))
    return dict(zip(PARTS[matrix.format], parts, strict=True))


def get(self: Any, stream: Any = None) -> Any:
    """Downloads it as a scipy.sparse object of the same class."""
    kind = getattr(importlib.import_module("scipy.sparse"), self._row_name.rpartition(".")[2])
    return kind(tuple(download(self, stream).values()), self.shape)


def _iterate(self: Any) -> Iterator[Any]:
    """A request for each row, where the server's method would make all at once."""
    rows, shape = self.tocsr(), self.shape
    return (rows[i].tocsr() if shape[1:] else rows[i] for i in range(shape[0]))


def _warning(compare: Any, function: Any) -> Any:
    @functools.wraps(compare)
    def method(self: Any, other: Any) -> Any:
        result = compare(self, other)
        if issparse(result) and function(0, 0 if issparse(other) else other):
            message = (
                "this comparison holds for every zero, so its result is full; use the opposite"
            )
            kind: Any = _instances.find_class[0]("scipy.sparse.SparseEfficiencyWarning")
            warnings.warn(message, kind, stacklevel=2)
        return result

    return method


def amend(members: dict[str, Any]) -> None:
    initialise = members["__init__"]

    def take(self: Any, arg1: Any, *args: Any, **kwargs: Any) -> None:
        initialise(self, _uploaded(arg1), *args, **kwargs)
        # What is uploaded for a call is read-only, but a matrix's arrays are its own.
        parts = _parts(self, lambda each: each if each.flags.writeable else each.copy())
        vars(self).update(zip(PARTS[self.format], parts, strict=True))

    members.update(__init__=take, __iter__=_iterate, get=get)
    members["__class_getitem__"] = classmethod(GenericAlias)
    for name in _COMPARISONS:
        members[f"__{name}__"] = _warning(members[f"__{name}__"], getattr(operator, name))
