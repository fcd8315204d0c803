"""What all formats share: construction, conversion and shape."""

import math
from typing import Any

import numpy as np

from library.core import (
    Array,
    DType,
    Like,
    axes_of,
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
        return value._entries()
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
            own = arg1.shape if self._is_array else plane_of(arg1.shape)
            other = arg1.reshape(shape_of(own, has_vectors)).asformat(self.format, copy)
            self._become(other.astype(dtype or other.dtype, copy=False))
        elif not isinstance(arg1, tuple):
            dense = values_of(arg1, dtype)
            self._shape = shape_of(
                (dense if self._is_array else np.atleast_2d(dense)).shape, has_vectors
            )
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

    def transpose(self, axes: Any = None, copy: bool = False) -> Any:
        """With rows and columns exchanged. Except in DIA, it shares the arrays unless copied."""
        is_pair = isinstance(axes, (tuple, list)) and self._is_array
        if axes is not None and not (is_pair and axes_of(axes, self.ndim) == (1, 0)[-self.ndim :]):
            raise ValueError("the axes of a sparse matrix can only be exchanged")
        result = self if self.ndim == 1 else self._transposed()
        return result.copy() if flag(copy) else result

    @property
    def T(self) -> Any:
        """The transpose."""
        return self.transpose()

    @property
    def mT(self) -> Any:
        """The transpose, of two axes only."""
        if self.ndim < 2:
            raise ValueError("a matrix transpose needs 2 axes")
        return self.transpose()

    def _new_shape(self, given: tuple[Any, ...]) -> list[int]:
        is_one = len(given) == 1 and not is_whole(given[0])
        return [integer(each) for each in (given[0] if is_one else given)]

    def reshape(self, *shape: Any, order: str = "C", copy: bool = False) -> Any:
        """The same elements in another shape, as COO."""
        extents, count = self._new_shape(shape), math.prod(self._shape)
        known = math.prod([each for each in extents if each >= 0])
        if len([each for each in extents if each < 0]) == 1 and known:
            extents = [count // known if each < 0 else each for each in extents]
        new, by_columns = shape_of(extents, self._is_array), choice(order, "order", "C F") == "F"
        if new == self._shape:
            return self.copy() if flag(copy) else self
        if math.prod(new) != count or count >= 2**63:
            raise ValueError(f"the shape {self._shape} cannot be made into {new}")
        own = self._entries().transposed() if by_columns else self._entries()
        plane = plane_of(new)[:: -1 if by_columns else 1]
        places, width = own.row * own.shape[1] + own.col, max(plane[1], 1)
        moved = own.moved(places // width, places % width, plane)
        return self._like(moved.transposed() if by_columns else moved, "coo", new)

    def resize(self, *shape: Any) -> None:
        """Changes the shape in place, and drops the entries outside it."""
        new, own = shape_of(self._new_shape(shape), self.ndim == 1), self._entries()
        if len(new) != self.ndim:
            raise ValueError("resize cannot change the number of axes; use reshape")
        plane = plane_of(new)
        own = own.where((own.row < plane[0]) & (own.col < plane[1]))
        self._become(self._like(own.moved(own.row, own.col, plane), None, new))

    def _replace(self, entries: Any) -> None:
        """Where no entry comes or goes, the aliases of `data` see the new values."""
        new = self._like(entries)
        pairs = zip(new._indices(), self._indices(), strict=True)
        is_same = new.data.shape == self.data.shape and self.data.flags.writeable
        if is_same and all([bool(np.array_equal(*pair)) for pair in pairs]):
            self.data[...] = new.data
        else:
            self._become(new)

    def setdiag(self, values: Like, k: int = 0) -> None:
        """Sets a diagonal to a number, or as much of it as a vector reaches."""
        k, values, own = integer(k), np.asarray(values).astype(self.dtype), self._entries()
        rows, columns = shape_of(self._shape, False)
        if (k > 0 and k >= columns) or (k < 0 and -k >= rows) or values.ndim > 1:
            raise ValueError(f"the shape {self._shape} needs a diagonal {k}, and values one axis")
        length = min(rows + min(k, 0), columns - max(k, 0))
        values = values[:length] if values.ndim else np.full(length, values)
        steps = counting(values.size)
        news = Entries(steps - min(k, 0), steps + max(k, 0), values, own.shape)
        self._replace(own.overwritten(news))
