"""COO."""

from typing import Any

import numpy as np

from library.core import Array, Like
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
from library.scipy.sparse._entries import Entries
from library.scipy.sparse._indexing import _Indexed


class _Coordinates(_Indexed):
    format = "coo"
    coords: tuple[Array, ...]
    has_canonical_format = False  # only a note, on which nothing relies

    def _indices(self) -> list[Array]:
        return list(self.coords)

    def _set(self, data: Array, *coords: Array) -> None:
        self.data, self.coords, self.has_canonical_format = data, coords, False

    def _mark_canonical(self) -> None:
        self.has_canonical_format = True

    def _with_data(self, data: Array) -> Any:
        made = super()._with_data(data)
        made.has_canonical_format = self.has_canonical_format
        return made

    def _entries(self) -> Any:
        require_vector(self.data, "data", np.size(self.data), "biufc")
        if len(self.coords) != self.ndim:
            raise ValueError(f"the shape {self._shape} needs {self.ndim} arrays of coordinates")
        places = [np.zeros(self.data.size, np.int64)]
        for name, each, extent in zip(
            ("row", "col")[-self.ndim :], self.coords, self._shape, strict=True
        ):
            require_vector(each, name, self.data.size)
            places.append(checked(each, name, extent))
        return Entries(places[-2], places[-1], self.data, plane_of(self._shape), self._is_wide())

    def _fill(self, entries: Any) -> None:
        coords = [entries.row, entries.col][-self.ndim :]
        self._store(values_of(entries.data), coords, entries.is_wide)

    def _read(self, parts: tuple[Like, ...], shape: Any, dtype: Any, copy: bool) -> None:
        if len(parts) != 2 or not isinstance(parts[1], (tuple, list, np.ndarray)):
            raise TypeError("the tuple is a shape or (data, (row, col))")
        coords = [indices_of(each, "coordinates") for each in parts[1]]
        self._shape = shape_of(shape or [extent_of(each) for each in coords], self._is_array)
        self._set(values_of(parts[0], dtype), *coords)
        self._entries()
        self._store(self.data, coords, self._is_array and self._is_wide(), copy)

    def _transposed(self) -> Any:
        made = blank_matrix("coo", self._is_array, self._shape[::-1])
        made._set(self.data, *self.coords[::-1])
        return made

    @property
    def row(self) -> Array:
        """The row of each entry."""
        return (
            self.coords[0]
            if self.ndim == 2
            else np.broadcast_to(np.zeros((), self.col.dtype), self.col.shape)
        )

    @row.setter
    def row(self, value: Like) -> None:
        if self.ndim == 1:
            raise ValueError("a vector has no rows to set")
        self._set(self.data, indices_of(value, "row"), self.col)

    @property
    def col(self) -> Array:
        """The column of each entry."""
        return self.coords[-1]

    @col.setter
    def col(self, value: Like) -> None:
        self._set(self.data, *self.coords[:-1], indices_of(value, "col"))

    def sum_duplicates(self) -> None:
        """Sorts the entries and adds up those at one place, in place."""
        self._become(self._summed())
        self._mark_canonical()

    def eliminate_zeros(self) -> None:
        """Drops the entries that are zero, in place."""
        was_canonical = self.has_canonical_format
        self._fill(self._entries().without_zeros())
        self.has_canonical_format = was_canonical
