"""Subscripts of a sparse matrix."""

from typing import Any

import numpy as np

from library.core import Array, compute, fresh, integer, pick
from library.scipy.sparse._arguments import is_dense, is_whole, plane_of
from library.scipy.sparse._base import _Base
from library.scipy.sparse._entries import Entries, Shape, from_dense
from library.scipy.sparse._products import _Products
from library.scipy.sparse._spans import counting, expanded

Selector = Any  # of places along an axis: an integer, a range or an int64 array, all valid


def _item(item: Any) -> Any:
    if item is None or item is ... or isinstance(item, slice):
        return item
    if is_whole(item) and not isinstance(item, bool):
        return integer(item)
    if is_dense(item):
        item = np.asarray(item, np.int64 if np.size(item) == 0 and isinstance(item, list) else None)
    if not isinstance(item, (np.ndarray, _Base)) or not 0 < item.ndim < 3:
        raise IndexError("an index is an integer, a slice, or an array with one or two axes")
    if item.dtype.kind not in ("b" if isinstance(item, _Base) else "biu"):
        raise IndexError(f"an index array holds integers or bools, not {item.dtype}")
    return item


def _is_mask(item: Any) -> bool:
    return isinstance(item, (np.ndarray, _Base)) and item.dtype == np.bool


def _selector(item: Any, extent: int) -> Selector:
    if isinstance(item, slice):
        return range(extent)[item]
    if isinstance(item, int):
        if not -extent <= item < extent:
            raise IndexError(f"the index {item} is out of range for an axis of {extent}")
        return item % extent
    places = item.astype(np.int64)
    if np.any((places < (-extent if item.dtype.kind == "i" else 0)) | (places >= extent)):
        raise IndexError(f"an index is out of range for an axis of {extent}")
    return np.where(places < 0, places + extent, places)


def _read_key(key: Any, shape: Shape) -> tuple[list[Selector], Shape]:
    """A selector of rows and one of columns, and the shape that NumPy would give."""
    items = [_item(each) for each in (key if isinstance(key, tuple) else (key,))]
    dots = [i for i, each in enumerate(items) if each is ...]
    used = sum([e.ndim if _is_mask(e) else int(e is not None and e is not ...) for e in items])
    if used > len(shape) or len(dots) > 1:
        raise IndexError(f"there are too many indices for the shape {shape}")
    at = dots[0] if dots else len(items)
    selectors: list[Selector] = []
    extents: list[int] = []
    items[at : at + 1] = [slice(None)] * (len(shape) - used)
    for item in items:
        rest = shape[len(selectors) :]
        if item is None:
            extents.append(1)
        elif _is_mask(item):
            if item.shape != rest[: item.ndim]:
                raise IndexError(f"a mask of shape {item.shape} does not match {shape}")
            mask = item.tocsr()._summed() if isinstance(item, _Base) else item
            selectors += [each.astype(np.int64) for each in mask.nonzero()]
            extents += selectors[-1].shape
        else:
            selectors.append(_selector(item, rest[0]))
            extents += _shape(selectors[-1])
    if all([isinstance(each, np.ndarray) for each in [0, *selectors][-2:]]):
        try:
            extents = list(np.broadcast_shapes(*[each.shape for each in selectors]))
        except ValueError:
            raise IndexError("the index arrays have shapes that do not broadcast") from None
        extents = [1] * len([each for each in items if each is None]) + extents
    if len(extents) > 2:
        raise IndexError(f"a sparse result cannot have the shape {tuple(extents)}")
    return [0, *selectors][-2:], tuple(extents)


def _shape(selector: Selector) -> Shape:
    return (len(selector),) if isinstance(selector, range) else np.shape(selector)


def _count(selector: Selector) -> int:
    return len(selector) if isinstance(selector, range) else np.size(selector)


def places_of(selector: Selector, ranks: Any = None) -> Any:
    """Those that have these ranks in it, or all."""
    ranks = counting(_count(selector)) if ranks is None else ranks
    if isinstance(selector, range):
        return selector.start + ranks * selector.step
    return pick(np.ravel(selector), ranks)


def _is_outer(rows: Selector, columns: Selector) -> bool:
    """Whether each of the rows meets each of the columns."""
    if not isinstance(rows, np.ndarray) or not isinstance(columns, np.ndarray):
        return True
    return rows.shape[1:] == (1,) and plane_of(columns.shape)[0] == 1


def _ranks(selector: Selector, places: Array) -> tuple[Array, Any]:
    """For an integer or a range: where each place comes in it, and whether it does."""
    chosen = selector if isinstance(selector, range) else range(selector, selector + 1)
    ranks, rest = np.divmod(places - chosen.start, chosen.step)
    return ranks, (rest == 0) & (ranks >= 0) & (ranks < len(chosen))


def _is_among(selector: Selector, places: Array) -> Any:
    is_array = isinstance(selector, np.ndarray)
    return np.isin(places, selector) if is_array else _ranks(selector, places)[1]


def take_columns(own: Any, selector: Selector) -> Any:
    shape = own.shape[0], _count(selector)
    if not isinstance(selector, np.ndarray):
        ranks, is_inside = _ranks(selector, own.col)
        return own.moved(own.row, ranks, shape).where(is_inside)
    order = np.argsort(selector, None)
    wanted = pick(selector, order)
    start, stop = np.searchsorted(wanted, own.col), np.searchsorted(wanted, own.col, "right")
    compute(order, start, stop)
    owners, places = expanded(start, stop)
    own = own.at(owners)
    return own.moved(own.row, pick(order, places), shape)


def _fitted(value: Any, grid: Shape) -> Any:
    """A dense or sparse value in a shape that broadcasts to a selection's."""
    if [n for n in value.shape if n != 1] == [n for n in grid if n != 1]:
        return value.reshape(grid)
    rows, columns = (1, 1, *value.shape)[-2:]
    if value.ndim > 2 or rows not in (1, grid[0]) or columns not in (1, grid[1]):
        raise ValueError(f"values of shape {value.shape} do not fit the selection's {grid}")
    return value


class _Indexed(_Products):
    def _block(self, rows: Selector, columns: Selector) -> Any:
        """The entries of these rows and columns."""
        return take_columns(take_columns(self._entries(), columns).transposed(), rows).transposed()

    def __getitem__(self, key: Any) -> Any:
        (rows, columns), shape = _read_key(key, self._shape)
        if not _is_outer(rows, columns):
            row, col = np.broadcast_arrays(rows, columns)
            values = self._entries().values_at(row.ravel(), col.ravel())[0]
            values = values.reshape(shape if self._is_array else plane_of(shape))
            if row.ndim == 1 and row.size > 0 and self.format != "coo":
                return fresh(values)
            found, shape = from_dense(np.atleast_2d(values), self._is_wide()), values.shape
        else:
            found = self._block(rows, columns)
            if not shape:
                return fresh(np.sum(found.data).astype(self.dtype))
            shape = shape if self._is_array or len(shape) == 2 else found.shape
            if found.shape != plane_of(shape):
                return self._like(found, "coo", found.shape).reshape(shape)
        return self._like(found, self.format if len(shape) >= self.ndim else "coo", shape)

    def __setitem__(self, key: Any, value: Any) -> None:
        (rows, columns), shape = _read_key(key, self._shape)
        own, is_outer = self._entries(), _is_outer(rows, columns)
        is_sparse = isinstance(value, _Base)
        value = value if is_sparse else np.asarray(value, self.dtype)
        grid = (_count(rows), _count(columns)) if is_outer else plane_of(shape)
        value = _fitted(value, grid)
        # A block's zeros are not stored, since there may be far more of them than entries.
        is_cleared = is_sparse or (value.size == 1 < grid[0] * grid[1] and not np.any(value))
        if is_outer and is_cleared:
            is_inside = _is_among(rows, own.row) & _is_among(columns, own.col)
            own = own.holding(np.where(is_inside, np.zeros((), self.dtype), own.data))
            if not is_sparse:
                self._replace(own)
                return
            news = value._entries().canonical().broadcast(grid)
            row, col = places_of(rows, news.row), places_of(columns, news.col)
            data = news.data.astype(self.dtype)
        else:
            pair = (places_of(rows)[:, None], places_of(columns)) if is_outer else (rows, columns)
            dense = value.toarray().astype(self.dtype) if is_sparse else value
            row, col, data = [each.ravel() for each in np.broadcast_arrays(*pair, dense)]
        self._replace(own.overwritten(Entries(row, col, data, own.shape)))
