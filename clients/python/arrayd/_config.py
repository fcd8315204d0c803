"""CuPy's small tools: its account of itself, and its caches of results."""

from __future__ import annotations

import functools
import platform
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from . import _session
from ._conversions import download_all
from ._device import current_index
from ._errors import UnreachableError
from ._text import holds_arrays
from ._version import VERSION

_Callable = TypeVar("_Callable", bound=Callable[..., Any])
_memos: list[dict[Any, Any]] = []


def describe_config() -> str:
    session = _session.current()
    rows = {"OS": platform.platform(), "Python Version": platform.python_version()}
    rows |= {"NumPy Version": np.__version__, "arrayd Client": VERSION, "Server": session.url}
    try:
        info, devices = session.info, session.request("GET", "/v1/devices")["devices"]
    except UnreachableError:
        rows["Server Version"] = "(no server answers)"
    else:
        rows |= {"Server Version": info["version"], "CUDA Runtime Version": info["cuda_runtime"]}
        rows |= {"CUDA Driver Version": info["cuda_driver"], "NVRTC Version": info["nvrtc"]}
        rows |= {
            f"Device {i} Name": f"{each['model']} ({each['name']})"
            for i, each in enumerate(devices)
        }
    return "".join(f"{name:<20} : {value}\n" for name, value in rows.items())


def show_config(*, _full: bool = False) -> None:
    """Prints the versions of this client and its server, and the server's devices."""
    sys.stdout.write(describe_config())


def memoize(for_each_device: bool = False) -> Callable[[_Callable], _Callable]:
    """A decorator that remembers a function's results, by its arguments and perhaps the device."""

    def decorate(function: _Callable) -> Any:
        _memos.append(memo := {})

        @functools.wraps(function)
        def remember(*args: Any, **kwargs: Any) -> Any:
            place = (_session.current(), current_index()) if for_each_device else None
            key = place, args, frozenset(kwargs.items())
            if key not in memo:
                memo[key] = function(*args, **kwargs)
            return memo[key]

        return remember

    return decorate


def clear_memo() -> None:
    """Forgets what `memoize` has remembered."""
    for memo in _memos:
        memo.clear()


def fuse(function: Any = None, *, kernel_name: str | None = None) -> Any:
    """Every chain of operations is fused anyway. As in CuPy, a call whose arrays are all NumPy's
    gives NumPy's."""
    if function is None:
        return fuse

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        result, given = function(*args, **kwargs), (*args, *kwargs.values())
        has_numpys = any([isinstance(each, np.ndarray) for each in given])
        return download_all(result) if has_numpys and not holds_arrays(given) else result

    vars(call)["_remote_function"] = getattr(function, "_remote_function", function)
    return call
