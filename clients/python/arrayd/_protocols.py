"""What NumPy, Dask and the Array API ask of an array."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from types import ModuleType
from typing import Any

import numpy as np

from . import _calls, _session, _storage
from ._conversions import Conversions
from ._device import Device, as_index
from ._dtypes import DTYPES, DType
from ._graph import SMALL_BYTES
from ._layout import MAX_AXES
from ._operators import REFLECTED
from ._storage import Array

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")
DL_CPU = (1, 0)  # the only memory that an array can be handed over in

_OPERANDS = Array, np.generic, np.ndarray
_PROCESS = os.urandom(16).hex()
_MODULES = {"numpy": (), "numpy.linalg": ("linalg",), "numpy.fft": ("fft",)}
_MODULES["numpy.lib.stride_tricks"] = ("lib", "stride_tricks")


def namespace(api_version: str | None) -> ModuleType:
    if api_version is not None and api_version not in API_VERSIONS:
        raise ValueError(f"version {api_version!r} of the Array API standard is not supported")
    return sys.modules["arrayd"]


def _is_foreign(kind: type, protocol: str) -> bool:
    return not issubclass(kind, Array | np.ndarray) and hasattr(kind, protocol)


def ufunc(array: Array, function: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
    is_operator = method == "__call__" and not kwargs and function in REFLECTED
    if is_operator and type(inputs[0]) is np.float64:
        return REFLECTED[function](array, inputs[0])
    outs = kwargs.get("out", ())
    for each in (*inputs, *outs):
        if not isinstance(each, _OPERANDS) and hasattr(type(each), "__array_ufunc__"):
            return NotImplemented
    if outs and any(isinstance(out, np.ndarray) for out in outs):
        raise TypeError("the result cannot be written to a NumPy array; download it with .get()")
    name = function.__name__
    if getattr(np, name, None) is not function:
        special = sys.modules.get("scipy.special")
        if getattr(special, name, None) is not function and name != "clip":
            return NotImplemented
        name = name if name == "clip" else f"special.{name}"
    name += "" if method == "__call__" else f".{method}"
    try:
        row = _calls.find_row(name)
    except AttributeError:
        return NotImplemented
    return _calls.call_row(row, inputs, kwargs)


def function(called: Any, types: Iterable[type], args: Any, kwargs: dict[str, Any]) -> Any:
    path = _MODULES.get(called.__module__)
    if path is None or any(_is_foreign(kind, "__array_function__") for kind in types):
        return NotImplemented
    found: Any = sys.modules["arrayd"]
    for name in (*path, called.__name__):
        found = getattr(found, name, None)
    return NotImplemented if found is None or found is called else found(*args, **kwargs)


def export(
    array: Conversions, stream: Any, max_version: Any, device: Any, copy: bool | None
) -> Any:
    if copy is False or (device is not None and tuple(device) != DL_CPU):
        raise BufferError("an array on the server can only be exported as a copy, to the CPU")
    # Only a versioned capsule has flags, and NumPy sets IS_COPIED only for a copy of its own.
    has_flags = max_version is not None and max_version[0] >= 1
    options = {"max_version": max_version, "copy": True} if has_flags else {}
    return array.get().__dlpack__(stream=stream, **options)


def token(array: Array) -> object:
    """Equal for the same value, without a download."""
    known = _storage.read_known(array)
    if (known is not None and known.nbytes <= SMALL_BYTES) or 0 in array._shape:
        return "arrayd", array._dtype.name, array._shape, b"" if known is None else known.tobytes()
    return "arrayd", _PROCESS, os.getpid(), _storage.text_of(array)


class NamespaceInfo:
    """What __array_namespace_info__ gives."""

    def capabilities(self) -> dict[str, bool | int]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": MAX_AXES}

    def default_device(self) -> Device:
        return Device()

    def devices(self) -> tuple[Device, ...]:
        return tuple(map(Device, range(len(_session.current().info["devices"]))))

    def default_dtypes(self, *, device: Any = None) -> dict[str, DType]:
        names = {"real floating": "float64", "complex floating": "complex128"}
        names |= {"integral": "int64", "indexing": "int64"}
        return {kind: self.dtypes(device=device)[name] for kind, name in names.items()}

    def dtypes(self, *, device: Any = None, kind: Any = None) -> dict[str, DType]:
        if device is not None:
            as_index(device)
        standard = [dtype for dtype in DTYPES.values() if dtype != np.float16]
        return {each.name: each for each in standard if kind is None or np.isdtype(each, kind)}
