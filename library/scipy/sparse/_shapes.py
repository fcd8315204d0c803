"""Changes of a sparse matrix's shape and of its set of entries."""

import math
from typing import Any

import numpy as np

from library.core import (
    Like,
    axes_of,
    choice,
    flag,
    integer,
)
from library.scipy.sparse._arguments import (
    is_whole,
    plane_of,
    shape_of,
)
from library.scipy.sparse._base import _Base
from library.scipy.sparse._entries import Entries
from library.scipy.sparse._spans import counting


class _Shaped(_Base):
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
