"""The dtypes that the table's common rules give. None where the server must be asked."""

from __future__ import annotations

import numpy as np

from ._dtypes import BOOL, DTYPES, FLOAT64, DType
from ._table import Row

Kinds = tuple[DType | str, ...]  # each is a dtype, or the name of a Python number's type

_INT8 = np.dtype("int8")
_WEAK = {"bool": False, "int": 0, "float": 0.0, "complex": 0j}
_RANGES = {
    dtype: range(np.iinfo(dtype).min, np.iinfo(dtype).max + 1)
    for dtype in DTYPES.values()
    if dtype.kind in "iu"
}
_ANY_INTEGER = range(-(2**63), 2**63)


def _promote(kinds: Kinds) -> DType:
    return np.result_type(*[_WEAK[kind] if isinstance(kind, str) else kind for kind in kinds])


def find_integers(row: Row, kinds: Kinds) -> range:
    """The Python integers that an elementwise function is sure to accept among such operands."""
    common = _promote(kinds)
    integers = _RANGES.get(common, _ANY_INTEGER)
    return range(integers.stop) if row.name == "power" and common.kind == "i" else integers


def of_elementwise(row: Row, kinds: Kinds) -> DType | None:
    common = _promote(kinds)
    refused = "fc" if "whole" in row.traits else "c" if "real" in row.traits else ""
    rule = row.dtype_rule
    if common.kind in refused or (rule == "numeric" and common == BOOL):
        return None
    if rule in ("promoted", "numeric"):
        return DTYPES.get(common)
    if rule == "counted":
        return DTYPES.get(_INT8 if common == BOOL else common)
    if rule == "inexact":
        # int8 and uint8 both fit in float16, though their common int16 does not.
        each = [common] if any(isinstance(kind, str) for kind in kinds) else kinds
        return DTYPES.get(np.result_type(*[np.promote_types(kind, np.float16) for kind in each]))
    if rule == "quotient":
        return DTYPES.get(common if common.kind in "fc" else FLOAT64)
    if rule == "double":
        return DTYPES.get(np.promote_types(common, FLOAT64))
    return BOOL if rule in ("predicate", "logical") else None


def of_reduction(row: Row, dtype: DType) -> DType | None:
    rule, kind = row.dtype_rule, dtype.kind
    if rule == "sum" and kind != "c":
        return dtype if kind == "f" else np.dtype("uint64" if kind == "u" else "int64")
    if rule == "mean" and kind != "c":
        return dtype if kind == "f" else FLOAT64
    return dtype if rule == "same" and kind not in "bc" else None
