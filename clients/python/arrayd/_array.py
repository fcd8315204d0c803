"""The array, as users see it. _storage says what it consists of."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from types import ModuleType
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from . import (
    _calls,
    _creation,
    _device,
    _errors,
    _functions,
    _indexing,
    _layout,
    _printing,
    _protocols,
    _storage,
    _table,
    _views,
    _writing,
)
from ._conversions import Conversions
from ._device import Device
from ._dtypes import DType, Shape, check_dtype
from ._flags import Flags
from ._operators import Operators

if TYPE_CHECKING:
    from ._stubs.ndarray import Members
else:
    Members = object


class ndarray(Operators, Conversions, Members):
    """An array on an arrayd server. Methods that are not defined here come from its table."""

    __slots__ = ()
    __module__ = "arrayd"
    __array_priority__ = 10  # above NumPy's, and below Dask's

    def __init__(
        self,
        shape: Any,
        dtype: Any = float,
        memptr: None = None,
        strides: None = None,
        order: str = "C",
    ) -> None:
        if memptr is not None or strides is not None:
            raise _errors.no_equivalent("an array over given memory")
        made = _calls.call("empty", shape, dtype, order)
        for field in _storage.FIELDS:
            setattr(self, field, getattr(made, field))

    def __class_getitem__(cls, _: Any) -> type[Self]:
        return cls

    @property
    def shape(self) -> Shape:
        shape = self._shape
        return shape if len(shape) != 1 or type(shape[0]) is int else (int(shape[0]),)

    @shape.setter
    def shape(self, given: Any) -> None:
        shape = _views.complete_shape(given, self.size) or self.reshape(given).shape
        if (strides := _views.find_strides(self, shape)) is None:
            raise AttributeError(
                "Incompatible shape for in-place modification. Use `.reshape()` to make a copy "
                "with the desired shape."
            )
        _storage.lay_out(self, shape, strides, self._offset, self._dtype)

    @property
    def dtype(self) -> DType:
        return self._dtype

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return _storage.size_of(self)

    @property
    def itemsize(self) -> int:
        return self._dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self._dtype.itemsize

    @property
    def strides(self) -> Shape:
        return _storage.strides_of(self)

    @property
    def base(self) -> ndarray | None:
        """The array whose memory a view shares, or else None."""
        owner: Any = self._base
        return owner  # type: ignore[no-any-return]

    @property
    def device(self) -> Device:
        return Device(_device.index_of(self._cell[0].place))

    @property
    def data(self) -> Any:
        raise _errors.no_equivalent("a pointer to an array's memory")

    @property
    def __cuda_array_interface__(self) -> Any:
        raise _errors.no_equivalent("__cuda_array_interface__")

    @property
    def flags(self) -> Flags:
        return Flags(self)

    def setflags(self, write: bool | None = None) -> None:
        if write is not None:
            self.flags.writeable = write

    @property
    def flat(self) -> _indexing.Flat:
        return _indexing.Flat(self)

    @flat.setter
    def flat(self, value: Any) -> None:
        self.flat[:] = value

    @property
    def real(self) -> ndarray:
        result: ndarray = _views.part(self, False) if self._dtype.kind == "c" else self
        return result

    @real.setter
    def real(self, value: Any) -> None:
        self.real[...] = value

    @property
    def imag(self) -> ndarray:
        is_complex = self._dtype.kind == "c"
        result: ndarray = _views.part(self, True) if is_complex else _calls.call("zeros_like", self)
        result._writable &= is_complex
        return result

    @imag.setter
    def imag(self, value: Any) -> None:
        if self._dtype.kind != "c":
            raise TypeError("array does not have imaginary part to set")
        self.imag[...] = value

    def conj(self, *args: Any, **kwargs: Any) -> ndarray:
        """As in NumPy, a real array is its own conjugate."""
        if self._dtype.kind != "c" and not args and not kwargs:
            return self
        result: ndarray = _calls.call("conjugate", self, *args, **kwargs)
        return result

    conjugate = conj

    if TYPE_CHECKING:

        def __getitem__(self, key: Any, /) -> ndarray: ...
        def __setitem__(self, key: Any, value: Any, /) -> None: ...

    else:
        __getitem__, __setitem__ = _indexing.read, _indexing.write

        def __getattr__(self, name: str) -> Any:
            """Only until a table has been read, since it slows down every other attribute."""
            if name.startswith("_") or name in vars(ndarray):
                return object.__getattribute__(self, name)
            _calls.find_row("ndarray.T")
            return getattr(self, name)

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("len() of unsized object")
        return self._shape[0]

    def __iter__(self) -> Iterator[ndarray]:
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, value: Any) -> bool:
        return bool((self == value).any())

    def copy(self, order: str | None = "C") -> ndarray:
        """An array with the same values. They are copied only once one of the two is written."""
        result: ndarray = _creation.copy(self, _layout.parse_order(order, "C"))
        return result

    def __copy__(self) -> ndarray:
        return self.copy("K")

    def __deepcopy__(self, _: Any) -> ndarray:
        return self.copy("K")

    def fill(self, value: Any) -> None:
        """Sets every element."""
        if np.ndim(value) > 0:
            raise ValueError("fill takes one value")
        _writing.assign(self, value)

    def astype(
        self,
        dtype: Any,
        order: str = "K",
        casting: Any = "unsafe",
        subok: bool = True,
        copy: bool = True,
        *,
        device: Any = None,
    ) -> ndarray:
        """The values as another dtype."""
        dtype, order = check_dtype(dtype), _layout.parse_order(order, "K")
        if not np.can_cast(self._dtype, dtype, casting or "unsafe"):
            raise TypeError(
                f"Cannot cast array data from {self._dtype!r} to {dtype!r} according to the rule "
                f"{casting!r}"
            )
        if self._dtype.kind == "c" and dtype.kind in "iuf":
            message = "Casting complex values to real discards the imaginary part"
            warnings.warn(message, np.exceptions.ComplexWarning, stacklevel=2)
        result = self if device is None else self.to_device(device)
        if copy or dtype is not self._dtype or not _creation.fits_order(result, order):
            result = _creation.copy(result, order, dtype)
        return result

    def to_device(self, device: Any, /, *, stream: None = None) -> ndarray:
        result: ndarray = _creation.move(self, _device.as_index(device))
        return result

    def set(self, arr: Any, stream: Any = None) -> None:
        """Uploads new values for all of it."""
        self[...] = arr

    def __repr__(self) -> str:
        return _printing.show(self, True)

    def __str__(self) -> str:
        return _printing.show(self, False)

    def _repr_html_(self) -> str:
        return _printing.show_html(self)

    def __format__(self, specification: str) -> str:
        return format(str(self) if self._shape else self.get(), specification)

    def __reduce__(self) -> tuple[Any, ...]:
        return _creation.restore, (self.get(order="A"),)

    def __array_namespace__(self, *, api_version: str | None = None) -> ModuleType:
        return _protocols.namespace(api_version)

    __array_ufunc__ = _protocols.ufunc

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return _protocols.function(function, types, args, kwargs)

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        return _protocols.export(self, stream, max_version, dl_device, copy)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _protocols.DL_CPU

    def __dask_tokenize__(self) -> object:
        return _protocols.token(self)


def _add_members(table: dict[str, _table.Row]) -> None:
    for name, row in table.items():
        owner, _, member = name.partition(".")
        if owner == "ndarray" and member != "strided" and not hasattr(ndarray, member):
            function = _functions.Function(name, row)
            setattr(ndarray, member, property(function) if "attribute" in row.traits else function)
    if "__getattr__" in vars(ndarray):
        delattr(ndarray, "__getattr__")


_storage.public.append(ndarray)
_table.on_read.append(_add_members)
