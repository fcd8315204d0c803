"""CSR and CSC. A line is a row of the first or a column of the second."""

from typing import Any

import numpy as np

from library.core import Array, Like, check, flag, pick
from library.scipy.sparse._arguments import (
    checked,
    extent_of,
    indices_of,
    plane_of,
    require_vector,
    shape_of,
    values_of,
)
from library.scipy.sparse._base import blank_matrix
from library.scipy.sparse._entries import Entries, Shape
from library.scipy.sparse._indexing import Selector, _Indexed, places_of, take_columns
from library.scipy.sparse._spans import Rows, Spans, counting, expanded

_BROKEN = "a sparse matrix's indptr must rise from 0 to the number of its entries, {}"


class _Compressed(_Indexed):
    indices: Array
    indptr: Array
    # What a caller has declared. Nothing relies on it, since the indices can be written.
    _is_sorted: bool | None = None
    _is_canonical: bool | None = None

    def _indices(self) -> list[Array]:
        return [self.indices, self.indptr]

    def _set(self, data: Array, indices: Array, indptr: Array) -> None:
        self.data, self.indices, self.indptr = data, indices, indptr
        self._is_sorted = self._is_canonical = None

    def _turned(self, entries: Any) -> Any:
        """From rows to lines, or back."""
        return entries.transposed() if self.format == "csc" else entries

    def _extents(self) -> Shape:
        """The number of lines, and their length."""
        return self._shape[::-1] if self.format == "csc" else plane_of(self._shape)

    def _check_arrays(self) -> None:
        require_vector(self.data, "data", np.size(self.data), "biufc")
        require_vector(self.indices, "indices", self.data.size)
        require_vector(self.indptr, "indptr", self._extents()[0] + 1)

    def _checked(self) -> tuple[Array, Array]:
        """indices and indptr, as int64."""
        self._check_arrays()
        ends, count = np.asarray(self.indptr, np.int64), self.data.size
        is_whole = np.all(ends[:-1] <= ends[1:]) & (ends[0] == 0) & (ends[-1] == count)
        check(is_whole, ValueError(_BROKEN.format(count)))
        return checked(self.indices, "indices", self._extents()[1]), ends

    def _in_lines(self) -> Any:
        """The entries, with each line as a row."""
        indices, ends = self._checked()
        lines = np.searchsorted(ends, counting(indices.size), "right") - 1
        return Entries(lines, indices, self.data, self._extents(), self._is_wide())

    def _entries(self) -> Any:
        return self._turned(self._in_lines())

    def _rows(self) -> Rows:
        if self.format == "csc":
            return super()._rows()
        ends = self._checked()[1]
        return Spans(ends[:-1], ends[1:], self.data.size), self.indices, self.data

    def _compress(self, lines: Any) -> None:
        """From entries in the order of their lines."""
        ends = np.searchsorted(lines.row, counting(lines.shape[0] + 1))
        self._store(values_of(lines.data), [lines.col, ends], lines.is_wide)

    def _fill(self, entries: Any) -> None:
        self._compress(self._turned(entries).canonical())

    def _read(self, parts: tuple[Like, ...], shape: Any, dtype: Any, copy: bool) -> None:
        if len(parts) == 2:
            coordinates = blank_matrix("coo", self._is_array, (0, 0))
            coordinates._read(parts, shape, dtype, False)
            self._become(coordinates.asformat(self.format))
            return
        if len(parts) != 3:
            raise ValueError("the tuple is a shape, (data, (row, col)) or (data, indices, indptr)")
        indices, indptr = indices_of(parts[1], "indices"), indices_of(parts[2], "indptr")
        if shape is None:
            shape = (indptr.size - 1, extent_of(indices))[:: -1 if self.format == "csc" else 1]
        self._shape = shape_of(shape, True)
        self._set(values_of(parts[0], dtype), indices, indptr)
        self.prune()
        self._store(self.data, self._indices(), self._is_array and self._is_wide(), copy)

    def _transposed(self) -> Any:
        format = "csr" if self.format == "csc" else "csc"
        made = blank_matrix(format, self._is_array, self._shape[::-1])
        made._set(self.data, self.indices, self.indptr)
        return made

    def _converted(self, format: str) -> Any:
        if format not in ("csr", "csc"):
            return super()._converted(format)
        made = blank_matrix(format, self._is_array, self._shape)
        made._compress(self._in_lines().transposed().sorted())
        return made

    def _summed(self) -> Any:
        lines = self._in_lines()
        return self if lines.is_canonical() else self._like(self._turned(lines))

    def _block(self, rows: Selector, columns: Selector) -> Any:
        """It reads and checks only the lines that it takes."""
        self._check_arrays()
        major, minor = (columns, rows) if self.format == "csc" else (rows, columns)
        lines, length = places_of(major), self._extents()[1]
        start, stop = [pick(self.indptr, lines + i).astype(np.int64) for i in (0, 1)]
        is_whole = (start >= 0) & (start <= stop) & (stop <= self.data.size)
        check(is_whole, ValueError(_BROKEN.format(self.data.size)))
        owners, places = expanded(start, stop)
        indices = checked(pick(self.indices, places), "indices", length)
        data = pick(self.data, places)
        taken = Entries(owners, indices, data, (lines.size, length), self._is_wide())
        return self._turned(take_columns(taken, minor))

    def check_format(self, full_check: bool = True) -> None:
        """Raises ValueError if the arrays do not make a matrix. Only a full check reads them."""
        if flag(full_check):
            self._checked()
        else:
            self._check_arrays()

    def prune(self) -> None:
        """Drops what data and indices have beyond the end of the last line."""
        self._check_arrays()
        count = int(self.indptr[-1])
        if 0 <= count < self.data.size:
            self.data, self.indices = self.data[:count], self.indices[:count]
        self._checked()

    @property
    def has_sorted_indices(self) -> bool:
        """Whether the indices of each line are in order."""
        if self._is_sorted is not None:
            return self._is_sorted
        keys = self._in_lines().keys()
        return bool(np.all(keys[1:] >= keys[:-1]))

    @has_sorted_indices.setter
    def has_sorted_indices(self, value: bool) -> None:
        self._is_sorted = bool(value)

    @property
    def has_canonical_format(self) -> bool:
        """Whether the indices of each line are in order, and none is repeated."""
        declared = self._is_canonical
        return bool(self._in_lines().is_canonical() if declared is None else declared)

    @has_canonical_format.setter
    def has_canonical_format(self, value: bool) -> None:
        self._is_canonical, self._is_sorted = bool(value), True if value else self._is_sorted

    def sort_indices(self) -> None:
        """Puts the entries of each line in order, in place."""
        if not self.has_sorted_indices:
            self._compress(self._in_lines().sorted())

    def sorted_indices(self) -> Any:
        """A copy with the entries of each line in order."""
        made = self.copy()
        made.sort_indices()
        return made

    def sum_duplicates(self) -> None:
        """Sorts the entries and adds up those at one place, in place."""
        if not self.has_canonical_format:
            self._fill(self._entries())

    def eliminate_zeros(self) -> None:
        """Drops the entries that are zero, in place."""
        lines = self._in_lines().without_zeros()
        if lines.size < self.data.size:
            self._compress(lines)
