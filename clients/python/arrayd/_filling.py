"""The rules, as in _rules, of the calls that make an array from numbers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _creation, _device, _layout, _recording, _storage, _writing
from ._dtypes import FLOAT64, INT64, Shape, check_dtype
from ._rules import NUMBERS, SCALARS
from ._storage import Array
from ._table import Row
from ._text import number

_MOST_ELEMENTS = 2**56


def _bind(
    row: Row, args: Sequence[Any], kwargs: dict[str, Any], more: set[str]
) -> dict[str, Any] | None:
    named = dict(zip(row.positional, args, strict=False), **kwargs)
    is_complete = len(named) == len(args) + len(kwargs) and named.keys() >= {
        *row.positional[: row.required]
    }
    return named if is_complete and named.keys() <= {*row.positional, *more} else None


def _read_shape(given: Any) -> Shape | None:
    shape = _layout.read_extents(given)
    if shape is None or not _layout.is_shape(shape):
        return None
    return shape if math.prod([n or 1 for n in shape]) <= _MOST_ELEMENTS else None


def filled(row: Row, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    """zeros, ones, empty, full and their _like forms, which must not compute their model."""
    is_like = row.name.endswith("_like")
    named = _bind(row, args, kwargs, {"device", "shape"})
    if named is None or (is_like and not isinstance(named[row.positional[0]], Array)):
        return None
    model = named[row.positional[0]] if is_like else None
    value = named.get("fill_value", int(row.name.startswith("ones")))
    is_number = type(value) in NUMBERS or isinstance(value, SCALARS)
    order = _layout.parse_order(named.get("order"), "K" if is_like else "C")
    given, dtype = named.get("shape"), named.get("dtype")
    shape = model._shape if model is not None and given is None else _read_shape(given)
    if shape is None or (model is None and (order in "AK" or not is_number)):
        return None
    if dtype is None and model is not None:
        dtype = model._dtype
    elif dtype is None:
        dtype = np.asarray(value).dtype if "fill_value" in named else FLOAT64
    dtype = check_dtype(dtype)
    axes = list(range(len(shape)))[:: -1 if order == "F" else 1]
    if model is not None and len(model._shape) == len(shape):
        axes = _storage.order_copy(model, order)
    elif model is not None and order == "A" and not _storage.is_contiguous(model):
        axes = axes[:: -1 if _storage.is_contiguous(model, "F") else 1]
    index = None if named.get("device") is None else _device.as_index(named["device"])
    place = _recording.find_place(model._cell if model is not None else (), index)
    is_given = is_number and "fill_value" in named
    element = np.full((), value, dtype).item() if is_given else value if is_number else 0
    array = _creation.fill(place, shape, dtype, number(element), axes)
    if not is_number:
        _writing.assign(array, value)
    return array


def ranged(row: Row, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    """arange of Python's integers."""
    is_plain = all([type(each) is int and abs(each) < _MOST_ELEMENTS for each in args])
    if kwargs or not is_plain or not 1 <= len(args) <= 3 or args[2:] == (0,):
        return None
    text, shape = f"np.arange({','.join(map(str, args))})", (len(range(*args)),)
    return _storage.wrap(_recording.record(_recording.find_place(()), text, (), INT64, shape))
