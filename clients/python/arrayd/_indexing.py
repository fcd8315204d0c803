"""Reads and writes through a subscript."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np

from . import _counting, _creation, _layout, _outline, _recording, _storage, _writing
from ._dtypes import BOOL, Shape
from ._graph import Kind
from ._outline import Task
from ._storage import Array
from ._text import Writer, holds_arrays, number

_BASIC = {int, slice, type(None), type(...)}
_MOST_COPIED = 4
_ELEMENT = Kind.ELEMENT


def _clip(bound: Any, size: int, default: int) -> int:
    """A bound of a slice without a step."""
    if bound is None:
        return default
    if type(bound) is not int:
        return slice(bound, None).indices(size)[0]
    if bound < 0:
        bound += size
        return 0 if bound < 0 else bound
    return size if bound > size else bound


def select(array: Array, key: tuple[Any, ...]) -> Any:
    """The view for a key of Python's integers, slices and None; for any other key, None.

    Most views come here, so it goes through the key once and writes the suffix on the way.
    """
    steps = _storage.strides_of(array)
    extents, offset = array._shape, array._offset
    shape: Shape = ()
    strides: Shape = ()
    text, axis, count = "", 0, len(extents)
    for item in key:
        kind = type(item)
        if kind is int and axis < count:
            if not 0 <= item < extents[axis]:
                item = _layout.check_position(item, axis, extents[axis])
            start, stride = item, steps[axis]
            offset += start * stride
            axis += 1
            continue
        if kind is slice and axis < count:
            cut, stride = item, steps[axis]
            if cut.step is None:
                size = extents[axis]
                start = _clip(cut.start, size, 0)
                extent = _clip(cut.stop, size, size) - start
            else:
                start, stop, step = cut.indices(extents[axis])
                extent = len(range(start, stop, step))
            if extent <= 0:
                extent = 0
            else:
                offset += start * stride
                if cut.step is not None and (extent > 1 or abs(step) <= extents[axis]):
                    stride *= step
            axis += 1
        elif item is None and len(shape) + count - axis < _layout.MAX_AXES:
            extent, stride = 1, 0
        else:
            return None
        shape += (extent,)
        strides += (stride,)
        text = f"{text},{extent},{stride}"
    while axis < count:
        extent, stride = extents[axis], steps[axis]
        shape += (extent,)
        strides += (stride,)
        text = f"{text},{extent},{stride}"
        axis += 1
    view = _storage.begin_view(array)
    view._dtype = dtype = array._dtype
    if dtype is not _storage.node_of(array).dtype or not array._is_row_major:
        _storage.lay_out(view, shape, strides, offset, dtype)
        return view
    view._shape = shape
    view._strides = strides
    view._offset = offset
    view._suffix = f".strided({offset}{text})"
    view._is_row_major = True
    return view


def _read_item(item: Any) -> Any:
    if type(item) in _BASIC or isinstance(item, Array):
        return item
    if holds_arrays(item):
        return _writing.join(item)
    if isinstance(item, list | tuple | range | bool | np.bool | np.ndarray):
        host = np.asarray(item)
        return host if host.size or isinstance(item, np.ndarray) else host.astype(np.int64)
    try:
        return int(operator.index(item))
    except TypeError:
        raise IndexError(
            "only integers, slices (`:`), ellipsis (`...`), None and integer or boolean arrays "
            "are valid indices"
        ) from None


def _count_axes(item: Any) -> int:
    if type(item) in _BASIC:
        return item is not None and item is not ...
    if item.dtype.kind not in "biu":
        raise IndexError("arrays used as indices must be of integer (or boolean) type")
    return len(item.shape) if item.dtype.kind == "b" else 1


def _count_unindexed(items: tuple[Any, ...], ndim: int) -> int:
    """The axes that the key's ellipsis stands for, or that follow the key."""
    indexed = sum(map(_count_axes, items))
    if indexed > ndim:
        raise IndexError(
            f"too many indices for array: array is {ndim}-dimensional, but {indexed} were indexed"
        )
    if sum([item is ... for item in items]) > 1:
        raise IndexError("an index can only have a single ellipsis ('...')")
    return ndim - indexed


def _select_any(array: Array, items: tuple[Any, ...]) -> Any:
    """The same for items that have been read. None if there is an array among them."""
    if not _BASIC.issuperset(map(type, items)):
        return None
    whole = [slice(None)] * _count_unindexed(items, len(array._shape))
    key = [each for item in items for each in (whole if item is ... else [item])]
    # Integers go first, so that only the result counts against the limit on axes.
    indexed = [item for item in key if item is not None]
    kept = select(array, tuple(indexed))
    spread = tuple([None if item is None else slice(None) for item in key if type(item) is not int])
    view = select(kept, spread) if len(indexed) < len(key) else kept
    if view is None:
        raise IndexError(f"an array has at most {_layout.MAX_AXES} axes")
    return view


def _write_key(writer: Writer, array: Array, items: tuple[Any, ...]) -> tuple[str, bool]:
    """The text of a key with arrays, and whether all of its indices are known to be in range."""
    unindexed = _count_unindexed(items, len(array._shape))
    written, axis, checked = [], 0, True
    for item in items:
        count = _count_axes(item)
        if isinstance(item, slice):
            bounds = item.start, item.stop, item.step
            item = slice(*[None if each is None else operator.index(each) for each in bounds])
        elif type(item) is int:
            _layout.check_position(item, axis, array._shape[axis])
        elif type(item) not in _BASIC and item.dtype.kind != "b" and item.size:
            known = item if isinstance(item, np.ndarray) else _storage.read_known(item)
            checked &= known is not None
            for position in () if known is None else (known.min(), known.max()):
                _layout.check_position(int(position), axis, array._shape[axis])
        written.append(item)
        axis += unindexed if item is ... else count
    return writer.key(tuple(written)), checked


def _find_gathered_shape(array: Array, items: tuple[Any, ...]) -> Shape | None:
    """For a key of integers and arrays of them, perhaps with slices after those."""
    count = next((i for i, item in enumerate(items) if type(item) is slice), len(items))
    leading, slices = items[:count], items[count:]
    is_plain = all([type(item) is slice for item in slices]) and all(
        [
            type(item) is int or (type(item) not in _BASIC and item.dtype.kind != "b")
            for item in leading
        ]
    )
    if not is_plain or not array._is_row_major or 0 in array._shape:
        return None
    shape: Shape = ()
    try:
        for item in leading:
            shape = _layout.broadcast(shape, getattr(item, "shape", ()))
    except ValueError:
        return None
    rest = array._shape[count:]
    shape += tuple([len(range(n)[item]) for n, item in zip(rest, slices, strict=False)])
    shape += rest[len(slices) :]
    return shape if len(shape) <= _layout.MAX_AXES else None


def _find_masked_shape(array: Array, items: tuple[Any, ...]) -> Shape | None:
    """For a key that is one mask of the first axes."""
    mask = items[0]
    if len(items) > 1 or not isinstance(mask, Array) or mask._dtype is not BOOL:
        return None
    axes = len(mask._shape)
    is_plain = axes == len(array._shape) or (array._is_row_major and not array._suffix)
    if not axes or not is_plain or mask._shape != array._shape[:axes]:
        return None
    count = _counting.count_true(mask, axes == len(array._shape))
    return None if count is None else (count, *array._shape[axes:])


def read(array: Array, key: Any) -> Any:
    items = key if type(key) is tuple else tuple(key) if isinstance(key, tuple) else (key,)
    view = select(array, items)
    if view is None:
        items = tuple(map(_read_item, items))
        if (view := _select_any(array, items)) is None:
            return _gather(array, items)
        if ... in items:
            return view
    if view._shape:
        return view
    # As NumPy's scalar, one element does not follow later writes.
    node = _storage.node_of(view)
    # One that this side has goes along by itself, until it looks as if a loop were reading them.
    if node.host is not None and node.reads < _MOST_COPIED:
        node.reads += 1
        return _creation.copy(view)
    element = _recording.record(node.place, node.name + view._suffix, (node,), view._dtype, ())
    element.kind, element.offset = _ELEMENT, view._offset
    return _storage.wrap(element)


def _gather(array: Array, items: tuple[Any, ...]) -> Any:
    writer = Writer()
    text = f"{writer.array(array)}[{_write_key(writer, array, items)[0]}]"
    shape = _find_gathered_shape(array, items)
    if shape is None:
        shape = _find_masked_shape(array, items)
    if shape is None:
        return _outline.lazily(Task(text, writer.arrays), Kind.EXPENSIVE)
    inputs = tuple([_storage.node_of(each) for each in writer.arrays])
    text = text.format(*_outline.fill_in(writer.arrays, inputs))
    return _storage.wrap(_recording.derive(text, inputs, array._dtype, shape, Kind.EXPENSIVE))


def write(array: Array, key: Any, value: Any) -> None:
    items = key if type(key) is tuple else tuple(key) if isinstance(key, tuple) else (key,)
    view = select(array, items)
    if view is None:
        items = tuple(map(_read_item, items))
        view = _select_any(array, items)
    if view is None:
        _scatter(array, items, value)
    else:
        _writing.assign(view, value)


def _scatter(array: Array, items: tuple[Any, ...], value: Any) -> None:
    _outline.check_writable(array)
    if len(items) == 1 and isinstance(items[0], Array) and items[0]._dtype is BOOL:
        items = (_counting.prefer_counted(items[0]),)
    writer, source = Writer(), _writing.as_source(value, array)
    base = writer.array(array)
    subscript, checked = _write_key(writer, array, items)
    masks = [each for each in writer.arrays[1:] if each._dtype.kind == "b"]
    is_number = not isinstance(source, Array)
    target = f"{base}[{subscript.removesuffix(', ') if len(items) == 1 else subscript}] = "
    text = target + (writer.array(source) if isinstance(source, Array) else number(source))
    task = Task("None", writer.arrays, statements=text)
    is_row = isinstance(source, Array) and source._shape
    if is_row and writer.arrays[-1]._shape == _find_masked_shape(array, items):
        _outline.write(task, 0)
        return
    # A write that the data can make fail is waited for, so that it raises at the call.
    if not checked or (
        masks and (len(items) > 1 or (not is_number and _storage.size_of(writer.arrays[-1]) != 1))
    ):
        _recording.await_write(_outline.write(task, 0))
        return
    if not (masks and is_number and masks[0]._shape == array._shape):
        tried = Task("None", writer.arrays, statements=f"{target}0") if is_number else task
        _outline.rehearse(tried, _recording.find_place(array._cell))
    _outline.write(task, 0)


class Flat:
    """An array's `flat`: its elements in row-major order."""

    def __init__(self, base: Any) -> None:
        self.base, self.index = base, 0

    @property
    def coords(self) -> tuple[int, ...]:
        """The indices of the next element."""
        return tuple(map(int, np.unravel_index(self.index, self.base.shape)))

    def __len__(self) -> int:
        return _storage.size_of(self.base)

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        if self.index >= len(self):
            raise StopIteration
        element = self.base[self.coords]
        self.index += 1
        return element

    def __eq__(self, other: Any) -> Any:
        return self.copy() == (other.copy() if isinstance(other, Flat) else other)

    def __ne__(self, other: Any) -> Any:
        return ~(self == other)

    def copy(self) -> Any:
        return self.base.flatten()

    def __getitem__(self, key: Any) -> Any:
        return _creation.copy(read(self.base.reshape(-1), key))

    def __setitem__(self, key: Any, value: Any) -> None:
        """As in NumPy, the values repeat until the places are filled."""
        elements = self.base.reshape(-1)
        source = _writing.as_source(value, elements)
        if isinstance(source, Array) and source._shape != (shape := read(elements, key).shape):
            if 0 in source._shape:
                return
            source = _outline.lazily(Task(f"np.resize({{0}}, {shape})", [source]), Kind.FUSES)
        write(elements, key, source)
        if elements._cell is not self.base._cell:
            _writing.assign(self.base, elements.reshape(self.base.shape))
