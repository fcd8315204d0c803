"""The shapes and dtypes of the table's common rule classes.

Each gives None where it is not sure, and a dry run then decides, with the server's own message.
"""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from ._table import Row
from ._transfer import DTYPES, DType, Shape

_BOOL, _INT8, _FLOAT64 = np.dtype(bool), np.dtype("int8"), np.dtype("float64")
_RANGES = {
    dtype: range(np.iinfo(dtype).min, np.iinfo(dtype).max + 1)
    for dtype in DTYPES.values()
    if dtype.kind in "iu"
}
_ANY_INTEGER = range(-(2**63), 2**63)


def broadcast(first: Shape, second: Shape) -> Shape:
    if first == second or not second:
        return first
    if not first:
        return second
    longer, shorter = (first, second) if len(first) >= len(second) else (second, first)
    shape = list(longer)
    for axis, extent in enumerate(shorter, len(longer) - len(shorter)):
        if shape[axis] == 1:
            shape[axis] = extent
        elif extent not in (1, shape[axis]):
            raise ValueError(
                f"operands could not be broadcast together with shapes {first} {second}"
            )
    return tuple(shape)


@functools.lru_cache(maxsize=8192)
def elementwise(row: Row, kinds: tuple[DType | str, ...]) -> tuple[DType, range] | None:
    """The result's dtype, and the Python integers that are sure to be accepted.

    A kind is a dtype, or the name of a Python number's type.
    """
    weak = {"bool": False, "int": 0, "float": 0.0, "complex": 0j}
    common = np.result_type(*[weak[kind] if isinstance(kind, str) else kind for kind in kinds])
    refused = "fc" if "whole" in row.traits else "c" if "real" in row.traits else ""
    rule = row.dtype_rule
    if common.kind in refused or (rule == "numeric" and common == _BOOL):
        return None
    if rule in ("promoted", "numeric"):
        dtype = common
    elif rule == "counted":
        dtype = _INT8 if common == _BOOL else common
    elif rule == "inexact":
        # int8 and uint8 both fit in float16, though their common int16 does not.
        each = [common] if any(isinstance(kind, str) for kind in kinds) else kinds
        dtype = np.result_type(*[np.promote_types(kind, np.float16) for kind in each])
    elif rule == "quotient":
        dtype = common if common.kind in "fc" else _FLOAT64
    elif rule == "double":
        dtype = np.promote_types(common, _FLOAT64)
    elif rule in ("predicate", "logical"):
        dtype = _BOOL
    else:
        return None
    integers = _RANGES.get(common, _ANY_INTEGER)
    if row.name == "power" and common.kind == "i":
        integers = range(integers.stop)
    return (DTYPES[dtype], integers) if dtype in DTYPES else None


def reduction(
    row: Row, dtype: DType, shape: Shape, axis: Any = None, keepdims: Any = False
) -> tuple[DType, Shape] | None:
    listed = axis if type(axis) is tuple else () if axis is None else (axis,)
    if type(keepdims) is not bool or not shape or any(type(each) is not int for each in listed):
        return None
    axes = range(len(shape)) if axis is None else normalize_axis_tuple(listed, len(shape))
    rule, kind = row.dtype_rule, dtype.kind
    if rule == "same" and 0 in [shape[axis] for axis in axes]:
        raise ValueError(f"zero-size array to reduction operation {row.name} which has no identity")
    if rule == "sum" and kind != "c":
        dtype = dtype if kind == "f" else np.dtype("uint64" if kind == "u" else "int64")
    elif rule == "mean" and kind != "c" and 0 not in shape:
        dtype = dtype if kind == "f" else _FLOAT64
    elif rule != "same" or kind in "bc":
        return None
    if keepdims:
        return dtype, tuple([1 if i in axes else n for i, n in enumerate(shape)])
    return dtype, tuple([n for i, n in enumerate(shape) if i not in axes])
