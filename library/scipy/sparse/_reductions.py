"""Sums, extremes and counts of a sparse matrix."""

from typing import Any

import numpy as np

from library.core import Array, axes_of, flag, fresh, integer, into, pick, scatter
from library.numpy._steps import wide
from library.scipy.sparse._arguments import index_dtype, is_whole, plane_of, shape_of
from library.scipy.sparse._entries import Entries, Shape
from library.scipy.sparse._shapes import _Shaped
from library.scipy.sparse._spans import Spans, counting, runs_of


def _given(result: Any, out: Array | None) -> Any:
    if out is not None and out.shape != result.shape:
        raise ValueError(f"out must have the shape {result.shape}, not {out.shape}")
    return into(out, result)


class _Reductions(_Shaped):
    def _axis(self, axis: Any) -> int | None:
        """None where all are reduced."""
        if axis is None:
            return None
        if not all([is_whole(each) for each in (axis if isinstance(axis, tuple) else (axis,))]):
            raise TypeError(f"an axis is an integer, not a {type(axis).__name__}")
        axes = axes_of(axis, self.ndim)
        if not axes:
            raise ValueError("at least one axis is needed")
        return axes[0] if len(axes) < self.ndim else None

    def _reduced_shape(self, axis: int) -> Shape:
        count = self._shape[1 - axis]
        return (count,) if self._is_array else (count, 1) if axis else (1, count)

    def _total(self, axis: int | None, cast: Any) -> Any:
        """The sums of what `cast` makes of the values."""
        own = self._linear()
        if axis is None:
            return np.sum(cast(own._entries().data))
        spans, _, data = (own if axis else own.T)._rows()
        return spans.sum(cast(data)).reshape(self._reduced_shape(axis))

    def sum(self, axis: Any = None, dtype: Any = None, out: Array | None = None) -> Any:
        """The sum of all elements, or the dense sums along an axis."""
        kind = np.sum(np.zeros(0, self.dtype)).dtype if dtype is None else np.dtype(dtype)
        total = self._total(self._axis(axis), lambda data: data.astype(kind))
        return _given(total.astype(kind), out)

    def mean(self, axis: Any = None, dtype: Any = None, out: Array | None = None) -> Any:
        """The mean of all elements, zeros too, or the dense means along an axis."""
        axis, (rows, columns) = self._axis(axis), plane_of(self._shape)
        count = float(rows * columns if axis is None else self._shape[axis])
        kind = dtype or (self.dtype if self.dtype.kind in "fc" else np.float64)
        return _given((self._total(axis, wide) / count).astype(kind), out)

    def _count(self, entries: Any, axis: int) -> Any:
        lines, zeros = entries.row if axis else entries.col, np.zeros(self._shape[1 - axis], int)
        return fresh(scatter(zeros, lines, 1, True) if entries.size else zeros)

    def count_nonzero(self, axis: Any = None) -> Any:
        """The number of elements that are not zero, in all or along an axis."""
        axis, own = self._axis(axis), self._entries().canonical().without_zeros()
        return own.size if axis is None else self._count(own, axis)

    def nonzero(self) -> Any:
        """The coordinates of the stored values that are not zero."""
        own = self._entries().without_zeros()
        own = own.sorted() if self.format in ("csc", "dia") else own
        dtype = index_dtype(max(self._shape), own.is_wide)
        return (own.row.astype(dtype), own.col.astype(dtype))[-self.ndim :]

    def diagonal(self, k: int = 0) -> Any:
        """A diagonal, as a dense vector."""
        k, own, (rows, columns) = integer(k), self._entries(), shape_of(self._shape, False)
        own = own.where(own.col - own.row == k)
        length = max(min(rows + min(k, 0), columns - max(k, 0)), 0)
        return fresh(own.moved(own.row * 0, np.minimum(own.row, own.col), (1, length)).dense()[0])

    def trace(self, offset: int = 0) -> Any:
        """The sum of a diagonal."""
        shape_of(self._shape, False)
        own = self._entries()
        return np.sum(own.data, where=own.col - own.row == integer(offset))

    def _lines(self, axis: int | None, out: Any) -> Any:
        """The canonical entries, with each line that is to be reduced as a row."""
        if out is not None:
            raise ValueError("out is not supported by the extremes of a sparse matrix")
        if 0 in (self._shape if axis is None else (self._shape[axis],)):
            raise ValueError("there are no elements to take an extreme of")
        return (self._entries().transposed() if axis == 0 else self._entries()).canonical()

    def _extreme(self, reduce: Any, join: Any, axis: Any, out: Any, explicit: bool) -> Any:
        axis, explicit = self._axis(axis), flag(explicit)
        own, zero = self._lines(axis, out), np.zeros((), self.dtype)
        if axis is None:
            best = reduce(own.data) if own.size else zero
            return fresh(
                best if explicit or own.size == own.shape[0] * own.shape[1] else join(best, zero)
            )
        start, stop = runs_of(own.row)
        best = Spans(start, stop, own.size).reduce(
            lambda places, _: reduce(pick(own.data, places), 1)
        )
        best = best if explicit else np.where(stop - start < own.shape[1], join(best, zero), best)
        lines, shape = pick(own.row, start), self._reduced_shape(axis)
        found = Entries(lines * 0, lines, best, (1, own.shape[0]), own.is_wide).without_zeros()
        return self._like(
            found if found.shape == plane_of(shape) else found.transposed(), "coo", shape
        )

    def max(self, axis: Any = None, out: None = None, *, explicit: bool = False) -> Any:
        """The largest element, or a sparse result along an axis. `explicit` takes only entries."""
        return self._extreme(np.max, np.maximum, axis, out, explicit)

    def min(self, axis: Any = None, out: None = None, *, explicit: bool = False) -> Any:
        """The least element, or a sparse result along an axis. `explicit` takes only entries."""
        return self._extreme(np.min, np.minimum, axis, out, explicit)

    def nanmax(self, axis: Any = None, out: None = None, *, explicit: bool = False) -> Any:
        """As max, without the NaNs."""
        return self._extreme(np.nanmax, np.fmax, axis, out, explicit)

    def nanmin(self, axis: Any = None, out: None = None, *, explicit: bool = False) -> Any:
        """As min, without the NaNs."""
        return self._extreme(np.nanmin, np.fmin, axis, out, explicit)

    def _place(self, find: Any, loses: Any, axis: Any, out: Any, explicit: bool) -> Any:
        axis, explicit = self._axis(axis), flag(explicit)
        own = (self.reshape(1, -1) if axis is None else self)._lines(axis, out)
        if explicit and axis is None and own.size == 0:
            raise ValueError("there are no entries to take an extreme of")
        start, stop = runs_of(own.row)
        spans = Spans(start, stop, own.size)
        best = own.at(start + spans.reduce(lambda places, _: find(pick(own.data, places), 1)))
        found = best.col
        if not explicit:
            # The entries before a line's first gap are those whose column is their rank.
            gap = spans.sum(own.col == counting(own.size) - np.searchsorted(own.row, own.row))
            gap_wins = loses(best.data, 0) | (best.data == 0) & (gap < found)
            found = np.where(gap_wins & (gap < own.shape[1]), gap, found)
        places = best.moved(best.row * 0, best.row, (1, own.shape[0])).holding(found).dense()
        return fresh(places.reshape(() if axis is None else self._reduced_shape(axis)))

    def argmax(self, axis: Any = None, out: None = None, *, explicit: bool = False) -> Any:
        """The first place of the largest element, in row-major order or along an axis."""
        return self._place(np.argmax, np.less, axis, out, explicit)

    def argmin(self, axis: Any = None, out: None = None, *, explicit: bool = False) -> Any:
        """The first place of the least element, in row-major order or along an axis."""
        return self._place(np.argmin, np.greater, axis, out, explicit)
