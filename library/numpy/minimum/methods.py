"""Methods of elementwise functions."""

from typing import Any

import numpy as np

from library.core import Array, Like


def reduce(
    array: Like,
    axis: Any = 0,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: Any = False,
    initial: Any = None,
    where: Like = True,
) -> Any:
    """Joins the elements along axes by minimum."""
    return np.min(np.asarray(array, dtype), axis, out, keepdims, initial, where)
