"""The functions that bring values to the server and back."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _calls, _creation, _layout, _program, _text, _writing
from ._array import ndarray
from ._device import as_index, chosen_index
from ._dtypes import Host, check_dtype


def asarray(
    a: Any,
    dtype: Any = None,
    order: Any = None,
    *,
    device: Any = None,
    copy: bool | None = None,
    blocking: bool = False,
) -> ndarray:
    """An array on the server. One that is there already is copied only if it has to be."""
    order = _layout.parse_order(order, "K")
    index = chosen_index() if device is None else as_index(device)
    if isinstance(a, ndarray):
        result: ndarray = a if index is None else a.to_device(index)
        if dtype is not None and check_dtype(dtype) != a.dtype:
            result = result.astype(dtype, "K" if order == "A" else order)
        elif copy or not (order == "A" or _creation.fits_order(result, order)):
            result = result.copy(order)
        if result is a:
            return a
    if copy is False:
        raise ValueError("Unable to avoid copy while creating an array as requested.")
    if isinstance(a, ndarray):
        return result
    if not _text.holds_arrays(a):
        made: ndarray = _creation.from_host(a, dtype, index, order)
        return made
    joined: ndarray = _writing.join(
        a, dtype, None if device is None else index, "F" if order == "F" else "C"
    )
    return joined


def array(
    obj: Any,
    dtype: Any = None,
    copy: bool | None = True,
    order: Any = "K",
    subok: bool = False,
    ndmin: int = 0,
    *,
    device: Any = None,
    blocking: bool = False,
) -> ndarray:
    """A new array on the server. As in CuPy, copy=False copies where it has to."""
    result = asarray(obj, dtype, order, device=device, copy=copy or None)
    return result[(None,) * (ndmin - result.ndim)] if ndmin > result.ndim else result


def ascontiguousarray(a: Any, dtype: Any = None) -> ndarray:
    return array(a, dtype, None, "C", ndmin=1)


def asfortranarray(a: Any, dtype: Any = None) -> ndarray:
    return array(a, dtype, None, "F", ndmin=1)


def astype(x: Any, dtype: Any, /, *, copy: bool = True, device: Any = None) -> ndarray:
    return (x if isinstance(x, ndarray) else asarray(x)).astype(dtype, copy=copy, device=device)


def asnumpy(
    a: Any, stream: Any = None, order: Any = "C", out: Host | None = None, *, blocking: bool = True
) -> Host:
    """Downloads an array. Anything else goes to numpy.asarray."""
    return a.get(stream, order, out) if isinstance(a, ndarray) else np.asarray(a, order=order)


def from_dlpack(x: Any, /, *, device: Any = None, copy: bool | None = None) -> ndarray:
    if isinstance(x, ndarray):
        return asarray(x, device=x.device if device is None else device, copy=copy)
    if copy is False:
        raise BufferError("the server cannot share this process's memory")
    return asarray(np.from_dlpack(x), device=device)


def evaluate(*arrays: ndarray) -> None:
    """Computes the arrays now, in one request, and keeps them on the server."""
    _program.compute([each._cell[0] for each in arrays])


def fromfunction(function: Any, shape: Any, *, dtype: Any = float, **kwargs: Any) -> Any:
    """Calls a Python function on the arrays of indices."""
    return function(*_calls.call("indices", shape, dtype), **kwargs)


def apply_along_axis(func1d: Any, axis: int, arr: Any, *args: Any, **kwargs: Any) -> ndarray:
    """Calls a Python function on each line of an array, and joins the results on the server."""
    whole = asarray(arr)
    axis = np.lib.array_utils.normalize_axis_index(axis, whole.ndim)
    lines = _calls.call("moveaxis", whole, axis, -1)
    others = lines.shape[:-1]
    if 0 in others:
        raise ValueError("Cannot apply_along_axis when any iteration dimensions are 0")
    parts = [asarray(func1d(lines[place], *args, **kwargs)) for place in np.ndindex(others)]
    joined = asarray(parts, parts[0].dtype).reshape(others + parts[0].shape)
    added = range(parts[0].ndim)
    places = [len(others) + i for i in added], [axis + i for i in added]
    result: ndarray = _calls.call("moveaxis", joined, *places)
    return result


def _uploading(name: str) -> Callable[..., ndarray]:
    def read(*args: Any, **kwargs: Any) -> ndarray:
        return asarray(getattr(np, name)(*args, **kwargs))

    read.__name__ = read.__qualname__ = name
    read.__doc__ = f"Uploads what numpy.{name} reads on this machine."
    return read


frombuffer, fromfile, fromiter = map(_uploading, ("frombuffer", "fromfile", "fromiter"))
genfromtxt, loadtxt = map(_uploading, ("genfromtxt", "loadtxt"))


def save(file: str | os.PathLike[str], arr: Any) -> None:
    """Writes an .npy file on this machine."""
    np.save(file, asnumpy(arr), allow_pickle=False)


def savez(file: str | os.PathLike[str], *args: Any, **named: Any) -> None:
    """Writes an .npz file on this machine."""
    members: dict[str, Any] = {name: asnumpy(each) for name, each in named.items()}
    np.savez(file, *map(asnumpy, args), **members)


def savez_compressed(file: str | os.PathLike[str], *args: Any, **named: Any) -> None:
    """Writes a compressed .npz file on this machine."""
    members: dict[str, Any] = {name: asnumpy(each) for name, each in named.items()}
    np.savez_compressed(file, *map(asnumpy, args), **members)


def savetxt(fname: str | os.PathLike[str], X: Any, *args: Any, **kwargs: Any) -> None:
    np.savetxt(fname, asnumpy(X), *args, **kwargs)


def load(file: str | os.PathLike[str]) -> ndarray | dict[str, ndarray]:
    """Uploads this machine's .npy file, or each member of its .npz file."""
    found = np.load(file, mmap_mode="r" if isinstance(file, str | os.PathLike) else None)
    if isinstance(found, np.ndarray):
        return asarray(found)
    with found:
        return {name: asarray(member) for name, member in found.items()}
