"""DIA. data[i, j] is the element in column j of the diagonal offsets[i]."""

from typing import Any

import numpy as np

from library.core import Array, Like, check, count_along, pick
from library.scipy.sparse._arguments import indices_of, require_vector, values_of
from library.scipy.sparse._base import blank_matrix
from library.scipy.sparse._entries import Entries
from library.scipy.sparse._products import _Products
from library.scipy.sparse._spans import Rows, counting


class _Diagonals(_Products):
    format = "dia"
    offsets: Array

    def _indices(self) -> list[Array]:
        return [self.offsets]

    def _set(self, data: Array, offsets: Array) -> None:
        self.data, self.offsets = data, offsets

    def _checked(self) -> tuple[Array, int]:
        """The offsets as an int64 column, and the number of columns that have data."""
        if not isinstance(self.data, np.ndarray) or self.data.ndim != 2:
            raise ValueError("data must be a matrix with a row for each diagonal")
        require_vector(self.offsets, "offsets", len(self.data))
        ranked = np.sort(self.offsets)
        check(ranked[1:] != ranked[:-1], ValueError("a sparse matrix's offsets must be distinct"))
        offsets = np.clip(self.offsets.astype(np.int64), -self._shape[0], self._shape[1])
        return offsets[:, None], min(self.data.shape[1], self._shape[1])

    def _padded(self) -> Any:
        """Each stored value. Those outside the matrix are in the row after its last."""
        offsets, width = self._checked()
        row, col = np.broadcast_arrays(counting(width) - offsets, counting(width))
        row = np.where((row >= 0) & (row < self._shape[0]), row, self._shape[0])
        data = self.data[:, :width].ravel()
        return Entries(row.ravel(), col.ravel(), data, self._shape, self._is_wide())

    def _entries(self) -> Any:
        own = self._padded()
        return own.where((own.row < self._shape[0]) & (own.data != 0))

    def _rows(self) -> Rows:
        rows: Rows = self._padded().rows()
        return rows

    def _summed(self) -> Any:
        return self

    def _fill(self, entries: Any) -> None:
        offsets, numbers = np.unique(entries.col - entries.row, return_inverse=True)
        shape = offsets.size, int(np.max(entries.col, initial=-1)) + 1
        data = entries.moved(numbers, entries.col, shape).dense()
        self._store(values_of(data), [offsets], entries.is_wide)

    def _read(self, parts: tuple[Like, ...], shape: Any, dtype: Any, copy: bool) -> None:
        if len(parts) != 2 or shape is None:
            raise ValueError("the tuple is a shape, or (data, offsets) beside a shape")
        offsets = indices_of(np.atleast_1d(values_of(parts[1])), "offsets")
        self._shape = shape
        self._set(np.atleast_2d(values_of(parts[0], dtype)), offsets)
        self._checked()
        is_far = offsets.dtype == np.int64 and bool(np.any(offsets != offsets.astype(np.int32)))
        self._store(self.data, [offsets], is_far, copy)

    def _transposed(self) -> Any:
        offsets, width = self._checked()
        col, zero = counting(self._shape[0]) + offsets, np.zeros((), self.dtype)
        places = count_along(2, 0, len(offsets)) * self.data.shape[1] + col
        data = np.where(
            (col >= 0) & (col < width), pick(self.data, places) if width else zero, zero
        )
        made = blank_matrix("dia", self._is_array, self._shape[::-1])
        made._set(data, -self.offsets)
        return made

    @property
    def nnz(self) -> int:
        """The number of stored entries inside the matrix, also those that are zero."""
        offsets, width = self._checked()
        lengths = np.minimum(offsets + self._shape[0], width) - np.maximum(offsets, 0)
        return int(np.sum(np.maximum(lengths, 0)))
