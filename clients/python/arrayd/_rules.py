"""Works out the shapes of common calls on this side, so that they need no round trip.

Each rule gives None where it is not sure, and a dry run then decides, with the server's message.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from . import _creation, _layout, _outline, _promotion, _recording, _storage
from ._dtypes import DTYPES, Shape
from ._graph import Kind, Node
from ._promotion import Kinds
from ._storage import Array
from ._table import Row
from ._text import Writer, number, scalar

Rule: TypeAlias = Callable[[Row, Sequence[Any], dict[str, Any]], Any]

NUMBERS = (float, int, bool, complex)
SCALARS = (np.number, np.bool)
_FUSES, _REDUCES, _EXPENSIVE = Kind.FUSES, Kind.REDUCES, Kind.EXPENSIVE


def _learn(row: Row, key: object, args: Sequence[Any], kwargs: dict[str, Any], kind: Kind) -> Any:
    """Makes a call by its outline, and notes the dtype for calls of other shapes."""
    writer = Writer()
    text = f"np.{row.name}({writer.arguments(args, kwargs)})"
    result = _outline.lazily(_outline.Task(text, writer.arrays), kind)
    is_lazy = isinstance(result, Array) and result._cell[0].inputs is not None
    if is_lazy and result._base is None and result._writable:
        row.dtypes[key] = result._dtype
    return result


def _lay_out_result(args: Sequence[Any], count: int) -> list[int]:
    arrays = [each for each in args if isinstance(each, Array)]
    return _layout.order_result(count, [(a._shape, _storage.strides_of(a)) for a in arrays])


def elementwise(row: Row, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    if kwargs or not row.required <= len(args) <= len(row.positional):
        return None
    key: Kinds = ()
    inputs: tuple[Node, ...] = ()
    shape: Shape = ()
    integers: tuple[int, ...] = ()
    words, is_row_major = "", True
    for arg in args:
        kind = type(arg)
        if isinstance(arg, Array):
            array = arg
            node = _storage.node_of(array)
            key += (array._dtype,)
            inputs += (node,)
            words = f"{words}{node.name}{array._suffix},"
            shape = _layout.broadcast(shape, array._shape)
            is_row_major = is_row_major and array._is_row_major
        elif kind in NUMBERS:
            key += (kind.__name__,)
            words = f"{words}{number(arg)},"
            if kind is int:
                integers += (arg,)
        elif isinstance(arg, SCALARS):
            key += (arg.dtype,)
            words = f"{words}{scalar(arg)},"
        else:
            return None
    for integer in integers:
        if integer not in _find_integers(row, key):
            return None
    if (dtype := row.dtypes.get(key)) is None:
        if len(args) > row.required or (dtype := _promotion.of_elementwise(row, key)) is None:
            return _learn(row, key, args, kwargs, Kind.FUSES)
        row.dtypes[key] = dtype
    text = f"np.{row.name}({words[:-1]})"
    if not is_row_major:
        axes = _lay_out_result(args, len(shape))
        return _creation.derive_in_order(text, inputs, dtype, shape, axes)
    place = _recording.gather(inputs) if inputs else _recording.find_place(())
    return _storage.wrap(_recording.record(place, text, inputs, dtype, shape))


_find_integers = functools.lru_cache(maxsize=4096)(_promotion.find_integers)


@functools.lru_cache(maxsize=1024)
def _reduce_shape(shape: Shape, keeps: bool, *axes: int) -> Shape:
    taken = normalize_axis_tuple(axes, len(shape))
    return tuple([1 if i in taken else n for i, n in enumerate(shape) if keeps or i not in taken])


def reduction(row: Row, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    named = kwargs.copy()
    if len(args) > 1:
        named.update(zip(row.positional[1:], args[1:], strict=False))
    if len(named) != len(args) - 1 + len(kwargs) or not isinstance(args[0], Array):
        return None
    if named.get("dtype", 0) is None and "dtype" in row.positional:
        del named["dtype"]
    array, words = args[0], ""
    for name, value in named.items():
        if name not in ("axis", "keepdims"):
            return None
        words = f"{words},{name}={value}"
    axis, keeps, shape = named.get("axis"), named.get("keepdims", False), array._shape
    listed = axis if type(axis) is tuple else () if axis is None else (axis,)
    if not shape or type(keeps) is not bool or not all([type(each) is int for each in listed]):
        return None
    if axis is None:
        reduced, left = (1,) * len(shape) if keeps else (), 0
    else:
        reduced, left = _reduce_shape(shape, keeps, *listed), len(shape) - len(listed)
    if left > 1 and not array._is_row_major:
        return None
    if row.dtype_rule != "sum" and row.name != "mean" and 0 in shape:
        return None
    key = array._dtype, type(axis)
    if (dtype := row.dtypes.get(key)) is None:
        if (dtype := _promotion.of_reduction(row, array._dtype)) is None:
            return _learn(row, key, [array], named, _REDUCES)
        row.dtypes[key] = dtype
    node = _storage.node_of(array)
    text = f"np.{row.name}({node.name}{array._suffix}{words})"
    return _storage.wrap(_recording.derive(text, (node,), dtype, reduced, _REDUCES))


def _multiply_shapes(name: str, left: Shape, right: Shape) -> Shape | None:
    if name == "outer":
        return math.prod(left), math.prod(right)
    if not left or not right or left[-1] != right[-2 if len(right) > 1 else -1]:
        return None
    if len(left) == 1 == len(right):
        return ()
    if name in ("inner", "vdot") or (name == "dot" and len(right) > 2):
        return None
    try:
        stack = _layout.broadcast(left[:-2], right[:-2])
    except ValueError:
        return None
    return stack + left[-2:-1] + right[1:][-1:]


def product(row: Row, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    is_plain = not kwargs and len(args) == 2
    if is_plain and isinstance(args[0], Array) and isinstance(args[1], Array):
        return multiply(row.name, args[0], args[1])
    return None


def multiply(name: str, left: Array, right: Array) -> Any:
    shape = _multiply_shapes(name, left._shape, right._shape)
    is_stack = len(left._shape) > 2 or len(right._shape) > 2
    if shape is None or (is_stack and not (left._is_row_major and right._is_row_major)):
        return None
    dtype = left._dtype
    if dtype is not right._dtype:
        dtype = DTYPES[np.promote_types(dtype, right._dtype)]
    first, second = inputs = left._cell[0], right._cell[0]
    text = f"np.{name}({first.name}{left._suffix},{second.name}{right._suffix})"
    kind = _FUSES if name == "outer" else _EXPENSIVE
    return _storage.wrap(_recording.derive(text, inputs, dtype, shape, kind))


def _join_shapes(name: str, shapes: list[Shape], axis: int) -> Shape | None:
    if name == "stack":
        if not -len(shapes[0]) - 1 <= axis <= len(shapes[0]):
            return None
        axis %= len(shapes[0]) + 1
        shapes = [(*each[:axis], 1, *each[axis:]) for each in shapes]
    elif name != "concatenate":
        least = 2 if name == "vstack" else 1
        shapes = [(1,) * (least - len(each)) + each for each in shapes]
        axis = int(name == "hstack" and len(shapes[0]) > 1)
    count = len(shapes[0])
    if not -count <= axis < count or count > _layout.MAX_AXES:
        return None
    axis %= count
    if len({(len(each), each[:axis], each[axis + 1 :]) for each in shapes}) > 1:
        return None
    return (*shapes[0][:axis], sum([each[axis] for each in shapes]), *shapes[0][axis + 1 :])


def joining(row: Row, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    named = dict(zip(row.positional[1:], args[1:], strict=False), **kwargs)
    arrays = args[0] if args and isinstance(args[0], list | tuple) else ()
    axis = named.pop("axis", 0) if "axis" in row.positional else 0
    if named or len(args) + len(kwargs) > 2 or type(axis) is not int or not arrays:
        return None
    if not all(
        [isinstance(each, Array) and each._is_row_major and _has_steps(each) for each in arrays]
    ):
        return None
    if (shape := _join_shapes(row.name, [each._shape for each in arrays], axis)) is None:
        return None
    dtype = DTYPES[np.result_type(*{each._dtype for each in arrays})]
    inputs = tuple([each._cell[0] for each in arrays])
    words = ",".join([node.name + each._suffix for node, each in zip(inputs, arrays, strict=True)])
    text = f"np.{row.name}([{words}]{f',{axis}' if axis else ''})"
    return _storage.wrap(_recording.derive(text, inputs, dtype, shape, Kind.EXPENSIVE))


def _has_steps(array: Array) -> bool:
    """A broadcast axis would lie innermost in a joined array."""
    steps = zip(array._shape, array._strides or (), strict=False)
    return all([step or extent <= 1 for extent, step in steps])
