"""An array as NumPy's and Python's own values, each of which takes a download."""

from __future__ import annotations

import pickle
from contextlib import nullcontext
from typing import Any

import numpy as np

from . import _creation, _indexing, _layout, _peeking, _program, _storage
from ._dtypes import Host
from ._graph import SMALL_BYTES
from ._storage import Array


def _download(array: Array, out: Host | None) -> Host:
    """In row-major order. `out` is so too."""
    node = array._cell[0]
    if not array._suffix:
        return _program.fetch(node, out)
    if node.nbytes <= SMALL_BYTES:
        _program.read_small(node)
    is_whole = (
        array._dtype is node.dtype and _storage.size_of(array) * node.dtype.itemsize == node.nbytes
    )
    if not (is_whole and _storage.is_contiguous(array)):
        return _program.fetch(_creation.copy(array)._cell[0], out)
    return _program.fetch(node, None if out is None else out.reshape(node.shape)).reshape(
        array._shape
    )


class Conversions(Array):
    __slots__ = ()

    def get(
        self, stream: Any = None, order: Any = "C", out: Host | None = None, blocking: bool = True
    ) -> Host:
        """Computes it if need be, and downloads it into `out` or a new NumPy array."""
        if out is None and order == "C":
            return _download(self, None)
        if out is None:
            axes = _storage.order_copy(self, _layout.parse_order(order, "C"))
            return _download(_storage.transpose(self, axes), None).transpose(_layout.invert(axes))
        if out.dtype != self._dtype or out.shape != self._shape:
            raise ValueError(f"out must be a {self._dtype} array of shape {self._shape}")
        if out.flags.c_contiguous and out.flags.writeable:
            _download(self, out)
        else:
            out[...] = _download(self, None)
        return out

    def tolist(self) -> Any:
        return self.get().tolist()

    def tobytes(self, order: Any = "C") -> bytes:
        order = _layout.parse_order(order, "C")
        by_columns = order == "F" or (order == "A" and _storage.is_contiguous(self, "F"))
        return self.get().tobytes("F" if by_columns else "C")

    def tofile(self, fid: Any, sep: str = "", format: str = "%s") -> None:
        """Writes a file on this machine."""
        self.get().tofile(fid, sep, format)

    def dumps(self) -> bytes:
        """Its pickle."""
        return pickle.dumps(self)

    def dump(self, file: Any) -> None:
        """Writes its pickle to an open file, or to a path on this machine."""
        data = self.dumps()
        with nullcontext(file) if hasattr(file, "write") else open(file, "wb") as opened:  # noqa: PTH123
            opened.write(data)

    def __bytes__(self) -> bytes:
        is_count = not self._shape and self._dtype.kind in "iu"  # as in bytes(3)
        return bytes(int(self)) if is_count else self.tobytes()

    def __buffer__(self, flags: int, /) -> memoryview:
        """Without this, bytearray(a) would take each element for one byte."""
        raise TypeError("an array on the server has no buffer here; use .get() or .tobytes()")

    def item(self, *position: Any) -> Any:
        if len(position) == 1 and not isinstance(position[0], tuple):
            return _indexing.Flat(self)[position].item()
        if position:
            return _indexing.read(self, position if len(position) > 1 else position[0]).item()
        if _storage.size_of(self) != 1:
            raise ValueError("can only convert an array of size 1 to a Python scalar")
        return self.get().item() if self._suffix else _peeking.read_item(self)

    def _scalar(self) -> Any:
        if _storage.size_of(self) != 1:
            raise TypeError("only length-1 arrays can be converted to Python scalars")
        return self.item()

    def __bool__(self) -> bool:
        if _storage.size_of(self) != 1:
            raise ValueError(
                "The truth value of an array that has not exactly one element is ambiguous. "
                "Use a.any() or a.all()"
            )
        return bool(self.item())

    def __int__(self) -> int:
        return int(self._scalar())

    def __float__(self) -> float:
        return float(self._scalar())

    def __complex__(self) -> complex:
        return complex(self._scalar())

    def __round__(self, ndigits: int | None = None) -> Any:
        if ndigits is None or self._dtype.kind != "f":
            return round(self._scalar(), ndigits)
        return round(self._dtype.type(self._scalar()), ndigits)  # NumPy rounds halves otherwise

    def __index__(self) -> int:
        if self._shape or self._dtype.kind not in "iu":
            raise TypeError("only integer scalar arrays can be converted to a scalar index")
        return int(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray[Any, Any]:
        raise TypeError(
            "Implicit conversion to a NumPy array is not allowed. Use `.get()` or "
            "`arrayd.asnumpy` to download the array."
        )


def download_all(value: Any) -> Any:
    """With NumPy's arrays in place of the server's, also in lists and tuples."""
    if type(value) in (list, tuple):
        return type(value)(map(download_all, value))
    return value.get(order="K") if isinstance(value, Conversions) else value
