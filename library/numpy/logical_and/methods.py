"""Methods of elementwise functions."""

from typing import Any

import numpy as np

from library.core import Array, Like
from library.numpy._steps import join_truths


def reduce(
    array: Like,
    axis: Any = 0,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: Any = False,
    initial: Any = None,
    where: Like = True,
) -> Any:
    """Joins the elements along axes by logical_and."""
    return join_truths(
        np.logical_and, np.all(array, axis, None, keepdims, where=where), dtype, out, initial
    )
