"""What all formats share: construction, conversion and text."""

from typing import Any

import numpy as np

from library.core import (
    Array,
    DType,
    bare_object,
    choice,
    compute,
    flag,
    fresh,
    integer,
    into,
)
from library.scipy.sparse._arguments import (
    format_of,
    index_dtype,
    is_whole,
    plane_of,
    shape_of,
    values_of,
)
from library.scipy.sparse._entries import Entries, Shape, from_dense
from library.scipy.sparse._spans import Rows, counting
from library.scipy.sparse.classes import _CLASSES

_TITLES = {
    "csr": "Compressed Sparse Row",
    "csc": "Compressed Sparse Column",
    "coo": "COOrdinate",
    "dia": "DIAgonal",
}


def blank_matrix(format: str, is_array: bool, shape: Shape) -> Any:
    made = bare_object(_CLASSES[format][is_array])
    made._shape = shape_of(shape, is_array and format in ("csr", "coo"))
    return made


def build(format: str, is_array: bool, entries: Any, shape: Shape | None = None) -> Any:
    """A new matrix. A vector has the entries of one row, and its own `shape`."""
    made = blank_matrix(format, is_array, shape or entries.shape)
    made._fill(entries)
    compute(made.data, *made._indices())
    return made


def entries_of(value: Any) -> Any:
    """Of a sparse or dense matrix, vector or number."""
    if isinstance(value, _Base):
        return value._linear()._entries()
    dense = np.atleast_2d(values_of(value))
    if dense.ndim > 2:
        raise ValueError(f"a sparse matrix cannot have the shape {dense.shape}")
    return from_dense(dense)


class _Base:
    """A format gives these methods.

    _entries()             its checked Entries, in the order of storage
    _fill(entries)         sets its arrays to new ones
    _read(parts, ...)      sets them and the shape from the constructor's tuple
    _indices()             its index arrays
    _set(data, *indices)   sets its arrays as they are
    _transposed()
    """

    format: str
    data: Array
    _shape: Shape
    _is_array: bool
    _entries: Any
    _fill: Any
    _read: Any
    _indices: Any
    _set: Any
    _transposed: Any
    maxprint = 50

    def __init__(
        self,
        arg1: Any,
        shape: Any = None,
        dtype: Any = None,
        copy: bool = False,
        *,
        maxprint: int | None = None,
    ) -> None:
        copy, has_vectors = flag(copy), self._is_array and self.format in ("csr", "coo")
        shape = None if shape is None else shape_of(shape, has_vectors)
        if isinstance(arg1, _Base):
            other: Any = arg1
            other = other if self._is_array else other.reshape(plane_of(other.shape))
            other = other.asformat(self.format, copy)
            self._become(other.astype(dtype or other.dtype, copy=False))
        elif not isinstance(arg1, tuple):
            dense = values_of(arg1, dtype)
            dense = dense if self._is_array else np.atleast_2d(dense)
            self._shape = shape_of(dense.shape, has_vectors)
            self._fill(entries_of(dense))
            self._mark_canonical()
        elif all([is_whole(each) for each in arg1]):
            self._shape, none = shape_of(arg1, has_vectors), counting(0)
            self._fill(Entries(none, none, values_of([], dtype), plane_of(self._shape)))
            self._mark_canonical()
        else:
            self._read(arg1, shape, dtype, copy)
        if shape not in (None, self._shape):
            raise ValueError(f"the shape is {self._shape}, not {shape}")
        if maxprint is not None:
            self.maxprint = integer(maxprint)
        compute(self.data, *self._indices())

    def _mark_canonical(self) -> None:
        """Only COO keeps a note of that."""

    def _is_wide(self) -> bool:
        return any([each.dtype.itemsize == 8 for each in self._indices()])

    def _store(self, data: Array, indices: list[Array], is_wide: bool, copy: bool = True) -> None:
        """With indices of the width that they need."""
        dtype = index_dtype(
            max(data.size if self.format in ("csr", "csc") else 0, *self._shape), is_wide
        )
        self._set(
            fresh(data) if copy else data, *[each.astype(dtype, copy=copy) for each in indices]
        )

    def _become(self, other: Any) -> None:
        self._shape = other._shape
        self._set(other.data, *other._indices())

    def _like(self, entries: Any, format: str | None = None, shape: Shape | None = None) -> Any:
        return build(format or self.format, self._is_array, entries, shape or self._shape)

    def _with_data(self, data: Array) -> Any:
        made = blank_matrix(self.format, self._is_array, self._shape)
        made._set(fresh(values_of(data)), *[each.copy() for each in self._indices()])
        return made

    def _summed(self) -> Any:
        """With one entry for a place, as a function that is not linear needs."""
        entries = self._entries()
        return self if entries.is_canonical() else self._like(entries.canonical())

    def _linear(self) -> Any:
        """With entries that add up in any dtype. True and True at one place make one True."""
        return self._summed() if self.dtype == np.bool else self

    def _rows(self) -> Rows:
        rows: Rows = self._entries().rows()
        return rows

    @property
    def shape(self) -> Shape:
        """The extent of each axis."""
        return self._shape

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self._shape)

    @property
    def dtype(self) -> DType:
        """That of the values."""
        return self.data.dtype

    @property
    def nnz(self) -> int:
        """The number of stored entries, also those that are zero."""
        return self.data.size

    @property
    def size(self) -> int:
        """The same as nnz."""
        return self.nnz

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        raise TypeError(
            "a sparse matrix is not an array, and cannot be stored, returned or used as one; take "
            "its own arrays, such as data, indices and indptr, or make it dense with toarray()"
        )

    def __len__(self) -> int:
        raise TypeError("the length of a sparse matrix is ambiguous; use shape[0] or nnz")

    def __bool__(self) -> bool:
        if plane_of(self._shape) != (1, 1):
            raise ValueError("the truth value of a matrix with several elements is ambiguous")
        return bool(self.toarray())

    def __iter__(self) -> Any:
        rows = self.tocsr()
        return (rows[i].tocsr() if self.ndim == 2 else rows[i] for i in range(self._shape[0]))

    def __repr__(self) -> str:
        kind = "array" if self._is_array else "matrix"
        diagonals = f" ({len(self.data)} diagonals)" if self.format == "dia" else ""
        return (
            f"<{_TITLES[self.format]} sparse {kind} of dtype '{self.dtype}'\n"
            f"\twith {self.nnz} stored elements{diagonals} and shape {self._shape}>"
        )

    def __str__(self) -> str:
        entries, half = self._entries(), self.maxprint // 2
        places = counting(min(entries.size, self.maxprint))
        shown = entries.at(np.where(places < half, places, places + entries.size - places.size))
        columns = zip(shown.row.tolist(), shown.col.tolist(), shown.data.tolist(), strict=True)
        lines = [f"  {(row, col)[-self.ndim :]}\t{value}" for row, col, value in columns]
        if places.size < entries.size:
            lines.insert(half, "  :\t:")
        return "\n".join([repr(self), *["  Coords\tValues"] * bool(lines), *lines])

    def copy(self) -> Any:
        """A matrix that shares no memory with this."""
        return self._with_data(self.data)

    def astype(self, dtype: Any, casting: Any = "unsafe", copy: bool = True) -> Any:
        """With values of another dtype."""
        if np.dtype(dtype) == self.dtype:
            return self.copy() if flag(copy) else self
        own = self._summed()
        return own._with_data(own.data.astype(dtype, casting=casting))

    def _converted(self, format: str) -> Any:
        return self._like(self._entries(), format)

    def asformat(self, format: str | None, copy: bool = False) -> Any:
        """As 'csr', 'csc', 'coo' or 'dia'."""
        format, copy = format_of(format, self.format), flag(copy)
        return self._converted(format) if format != self.format else self.copy() if copy else self

    def tocsr(self, copy: bool = False) -> Any:
        """With compressed rows."""
        return self.asformat("csr", copy)

    def tocsc(self, copy: bool = False) -> Any:
        """With compressed columns."""
        return self.asformat("csc", copy)

    def tocoo(self, copy: bool = False) -> Any:
        """With the coordinates of each entry."""
        return self.asformat("coo", copy)

    def todia(self, copy: bool = False) -> Any:
        """With each diagonal that has an entry stored whole."""
        return self.asformat("dia", copy)

    def toarray(self, order: str | None = None, out: Array | None = None) -> Any:
        """As a dense array."""
        if out is not None and (order, out.shape, out.dtype) != (None, self._shape, self.dtype):
            raise ValueError("out must have the matrix's shape and dtype, and goes without order")
        order = ("F" if self.format == "csc" else "C") if order is None else order
        if choice(order, "order", "C F c f") in "Ff" and self.ndim == 2:
            dense = fresh(self._entries().transposed().dense()).T
        else:
            dense = fresh(self._entries().dense().reshape(self._shape))
        return dense if out is None else into(out, dense)

    todense = toarray
