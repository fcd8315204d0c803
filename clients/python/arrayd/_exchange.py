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


def require(a: Any, dtype: Any = None, requirements: Any = None, *, like: None = None) -> ndarray:
    """As asarray, with a copy unless it has the flags, such as 'C', 'F', 'W' and 'O'."""
    names = [each.upper() for each in requirements or ()]
    given = asarray(a, dtype)
    result: ndarray = _calls.call("require", given, None, names, like=like)
    result = given if result._cell is given._cell else result
    # Only this side knows whether an array owns its memory, and whether it may be written.
    is_fit = all([result.flags[name[0]] for name in names if name[0] in "OW"])
    return result if is_fit else result.copy("K")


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


def _uploading(name: str) -> Callable[..., ndarray]:
    def read(*args: Any, **kwargs: Any) -> ndarray:
        return asarray(getattr(np, name)(*args, **kwargs))

    read.__name__ = read.__qualname__ = name
    read.__doc__ = f"Uploads what numpy.{name} reads on this machine."
    return read


frombuffer, fromfile, fromiter = map(_uploading, ("frombuffer", "fromfile", "fromiter"))
fromstring, genfromtxt, loadtxt = map(_uploading, ("fromstring", "genfromtxt", "loadtxt"))


def save(file: str | os.PathLike[str], arr: Any, allow_pickle: bool = False) -> None:
    """Writes an .npy file on this machine."""
    np.save(file, asnumpy(arr), allow_pickle=bool(allow_pickle))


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


class _Archive(dict[str, ndarray]):
    """The members of an .npz file, which has been read and closed."""

    @property
    def files(self) -> list[str]:
        return list(self)

    def close(self, *_: object) -> None:
        """There is nothing left to close."""

    def __enter__(self) -> _Archive:
        return self

    __exit__ = close


def load(
    file: str | os.PathLike[str], mmap_mode: Any = None, allow_pickle: bool = False
) -> ndarray | _Archive:
    """Uploads this machine's .npy file, or each member of its .npz file."""
    is_mapped = isinstance(file, str | os.PathLike) and not allow_pickle
    found = np.load(file, "r" if is_mapped else mmap_mode, bool(allow_pickle))
    if not isinstance(found, np.lib.npyio.NpzFile):
        return asarray(found)
    with found:
        return _Archive({name: asarray(member) for name, member in found.items()})


def _number(x: Any) -> Any:
    return x.get()[()] if isinstance(x, ndarray) else x


def format_float_positional(x: Any, *args: Any, **kwargs: Any) -> str:
    """numpy.format_float_positional of a number, which is downloaded."""
    return np.format_float_positional(_number(x), *args, **kwargs)


def format_float_scientific(x: Any, *args: Any, **kwargs: Any) -> str:
    """numpy.format_float_scientific of a number, which is downloaded."""
    return np.format_float_scientific(_number(x), *args, **kwargs)
