"""Power series.

Each is a vector of coefficients, from the lowest power up.
"""

from typing import Any

import numpy as np

from library.core import Array, Like, flag, number
from library.numpy._steps import vector


def _count_kept(is_kept: Array) -> int:
    """Up to the last that is true, and at least one."""
    return int(np.max(np.where(is_kept, np.arange(len(is_kept)), 0))) + 1


def trimseq(seq: Any) -> Any:
    """Without the zeros at its end, but with at least its first element."""
    return seq[: _count_kept(vector(seq, "seq") != 0)] if len(seq) else seq


def as_series(alist: Any, trim: bool = True) -> list[Array]:
    """Copies of the items as trimmed vectors of one floating or complex dtype."""
    lines = [vector(np.atleast_1d(each), "the coefficients") for each in alist]
    if any([line.size == 0 or line.dtype == bool for line in lines]):
        raise ValueError("each series needs coefficients, which must be numbers")
    dtype = np.common_type(*lines)
    return [(trimseq(line) if flag(trim) else line).astype(dtype) for line in lines]


def trimcoef(c: Like, tol: float = 0) -> Array:
    """Without the coefficients at its end that are no larger than tol."""
    if number(np.real(tol)) < 0:
        raise ValueError("tol must not be negative")
    line = as_series([c], False)[0]
    is_large = np.abs(line) > tol
    return np.where(np.any(is_large), line, line * 0)[: _count_kept(is_large)].copy()
