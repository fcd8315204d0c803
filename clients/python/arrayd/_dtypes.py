"""The dtypes that a server has."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np

DType: TypeAlias = np.dtype[Any]
Host: TypeAlias = np.ndarray[Any, DType]
Shape: TypeAlias = tuple[int, ...]

# np.longlong equals int64 but is another class: arrays have these very objects.
DTYPES: dict[object, DType] = {
    np.dtype(code): np.dtype(code)
    for code in ("? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split())  # noqa: SIM905
}
NAMES = {dtype: dtype.name for dtype in DTYPES.values()}
_BY_NAMES = {name: dtype for dtype, name in NAMES.items()}
BOOL, INT64, FLOAT64 = np.dtype(bool), np.dtype("int64"), np.dtype("float64")


def check_dtype(given: Any) -> DType:
    if type(given) is str and given in _BY_NAMES:
        return _BY_NAMES[given]
    dtype = np.dtype(given)
    found = DTYPES.get(dtype if dtype.isnative else dtype.newbyteorder("="))
    if found is None:
        raise TypeError(f"arrayd has no dtype {dtype}: it has bool, integers, floats and complex")
    return found
