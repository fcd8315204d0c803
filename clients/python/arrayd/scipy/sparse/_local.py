"""Runs the server's solvers in this process, on this package's arrays, so that they can call
Python's functions. Their source is in _shared, from where the server's build takes it too."""

from __future__ import annotations

import builtins
import functools
import operator
import sys
import threading
import warnings
from importlib import resources
from types import ModuleType, SimpleNamespace
from typing import Any

from ..._exchange import evaluate

FILES = {
    "LinearOperator": "operators",
    "aslinearoperator": "operators",
    "cg": "gradients",
    "cgs": "gradients",
    "bicgstab": "gradients",
    "gmres": "residuals",
    "minres": "residuals",
    "lsqr": "least_squares",
    "lsmr": "least_squares",
    "eigsh": "eigenvalues",
    "svds": "eigenvalues",
    "lobpcg": "blocks",
}
_PUBLIC = "arrayd.scipy.sparse.linalg"
_LOCK = threading.RLock()


def _choice(value: Any, name: str, choices: str) -> Any:
    if value not in choices.split():
        raise ValueError(f"{name} must be one of {choices.split()}, not {value!r}")
    return value


#: stands in for library.core
_CORE = SimpleNamespace(
    Array=Any,
    DType=Any,
    Like=Any,
    choice=_choice,
    compute=evaluate,
    compute_iteration=lambda: None,
    flag=bool,
    integer=operator.index,
    number=float,
)


def show(text: str, stacklevel: int = 4) -> None:
    """Prints a line of a solver's, or gives it as a warning, which the server cannot."""
    if text.startswith("UserWarning: "):
        warnings.warn(text.partition(" ")[2], stacklevel=stacklevel)
    else:
        print(text)


def _import(name: str, *args: Any) -> Any:
    if name == "numpy":
        return sys.modules["arrayd"]
    if name == "library.core":
        return _CORE
    is_sibling = name.startswith("library.")
    return load(name.rpartition(".")[2]) if is_sibling else builtins.__import__(name, *args)


@functools.cache
def _run(file: str) -> ModuleType:
    source = resources.files("arrayd") / f"_embedded/library/scipy/sparse/linalg/{file}.py"
    module = ModuleType(_PUBLIC)
    vars(module)["__builtins__"] = {**vars(builtins), "__import__": _import, "print": show}
    exec(compile(source.read_text("utf-8"), str(source), "exec"), vars(module))
    if file == "operators":  # so that NumPy's arrays leave an operator to it
        module.LinearOperator.__array_ufunc__ = None
    return module


def load(file: str) -> ModuleType:
    """Once, so that all threads have the same classes."""
    with _LOCK:
        return _run(file)


def find(name: str) -> Any:
    return getattr(load(FILES[name]), name)
