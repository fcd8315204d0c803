"""An array's `flags`."""

from __future__ import annotations

from . import _layout, _storage
from ._storage import Array

_NAMES = ("c_contiguous", "f_contiguous", "owndata", "writeable", "aligned")
_KEYS = {key: name for name in _NAMES for key in (name.upper(), name[0].upper())}
_KEYS |= {name.upper(): name for name in ("contiguous", "fortran", "fnc", "forc")}


class Flags:
    """As in NumPy, but only `writeable` can be set."""

    __slots__ = ("_array",)

    def __init__(self, array: Array) -> None:
        self._array = array

    @property
    def c_contiguous(self) -> bool:
        return _storage.is_contiguous(self._array)

    @property
    def f_contiguous(self) -> bool:
        return _storage.is_contiguous(self._array, "F")

    contiguous, fortran = c_contiguous, f_contiguous

    @property
    def owndata(self) -> bool:
        return self._array._base is None

    @property
    def aligned(self) -> bool:
        array = self._array
        steps = [
            step for n, step in zip(array._shape, _storage.strides_of(array), strict=True) if n > 1
        ]
        return not any([each % array._dtype.alignment for each in (array._offset, *steps)])

    @property
    def fnc(self) -> bool:
        return self.f_contiguous and not self.c_contiguous

    @property
    def forc(self) -> bool:
        return self.f_contiguous or self.c_contiguous

    @property
    def writeable(self) -> bool:
        return self._array._writable

    @writeable.setter
    def writeable(self, value: bool) -> None:
        array = self._array
        if value and array._base is not None and not array._base._writable:
            raise ValueError("cannot set WRITEABLE flag to True of a view of a read-only array")
        if value and _layout.may_overlap(
            array._shape, _storage.strides_of(array), array._dtype.itemsize
        ):
            raise ValueError("cannot set WRITEABLE flag to True of a view that repeats elements")
        array._writable = bool(value)

    def __getitem__(self, key: str) -> bool:
        return bool(getattr(self, _KEYS[key]))

    def __setitem__(self, key: str, value: bool) -> None:
        if _KEYS[key] != "writeable":
            raise KeyError(key)
        self.writeable = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Flags) and repr(self) == repr(other)

    def __repr__(self) -> str:
        return "".join(f"  {name.upper()} : {getattr(self, name)}\n" for name in _NAMES)
