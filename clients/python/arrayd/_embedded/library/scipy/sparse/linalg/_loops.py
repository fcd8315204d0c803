"""What the iterative methods share."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from library.core import Array, DType, Like, compute_iteration, integer, number
from library.scipy.sparse.linalg.operators import Function, _Matrix, aslinearoperator

BROKEN = -10  # the verdict of a step that has divided by zero, and is not taken


def operator_of(A: Any, name: str, order: int | None = None) -> Any:
    """With an `order`, it must be square and of that; -1 is any."""
    made = aslinearoperator(A)
    made._init_dtype()
    if order is not None and made.shape != (made.shape[0] if order < 0 else order,) * 2:
        wanted = "square" if order < 0 else f"{order} by {order}"
        raise ValueError(f"{name} must be {wanted}, not of shape {made.shape}")
    return made


def vector_of(value: Like, name: str, size: int) -> Array:
    a = np.asarray(value)
    if a.shape not in ((size,), (size, 1)):
        raise ValueError(f"{name} must have the shape ({size},) or ({size}, 1), not {a.shape}")
    return a.reshape(size)


def tolerance_of(value: Any, name: str) -> float:
    if value is None or not number(value) >= 0:
        raise ValueError(f"{name} must be a number that is not negative, not {value}")
    return number(value)


def limit_of(value: Any, name: str, default: int) -> int:
    if value is not None and integer(value) < 1:
        raise ValueError(f"{name} must be at least 1, not {value}")
    return default if value is None else integer(value)


def working_dtype(*values: Any) -> DType:
    """That of the operators and arrays together, of which some may be None."""
    dtype = np.result_type(*[each.dtype for each in values if each is not None])
    return np.promote_types(dtype, np.float32 if dtype.kind in "fc" else np.float64)


def epsilon(dtype: DType) -> float:
    return float(np.finfo(dtype).eps)


def multiplier(operator: Any, dtype: DType) -> Function:
    """For many products. None is the identity."""
    if operator is None:
        return lambda x: x
    apply = operator.dot
    if isinstance(operator, _Matrix):
        matrix = operator.A.tocsr() if hasattr(operator.A, "tocsr") else operator.A
        apply = matrix._multiplier() if hasattr(matrix, "_multiplier") else lambda x: matrix @ x
    # A caller's function may write to its argument, or give the same memory each time.
    return lambda x: apply(x.copy()).astype(dtype, casting="same_kind")


def has_functions(*operators: Any) -> bool:
    return any([each is not None and not isinstance(each, _Matrix) for each in operators])


def dot(a: Array, b: Array) -> Any:
    return np.sum(a.conj() * b)


def length(a: Array) -> Any:
    return np.linalg.norm(a)


def unit_of(a: Array, least: float = 0) -> float:
    """The power of 2 below its largest element, or 1. In that unit squares stay in range."""
    largest = float(np.max(np.abs(a), initial=least))
    return 2.0 ** (math.frexp(largest)[1] - 1) if 0 < largest < math.inf else 1.0


def over(a: Array, b: Any) -> Any:
    """0 / 0 is 0."""
    return a / np.where(b == 0, 1, b)


def projected(basis: Array, w: Array, weighed: Array) -> tuple[Any, Any]:
    """The parts of a vector along orthonormal rows, and the rest."""
    parts = (basis @ weighed.conj()).conj()
    return parts, w - parts @ basis


def iterate(
    step: Callable[..., Any], kept: list[Any], limit: int, is_watched: bool, callback: Any = None
) -> tuple[int, int, list[Any]]:
    """The first verdict other than 0, the number of steps up to it, and the values kept then.

    `step(*kept)` gives a verdict and new values; after a negative one the old remain. The device
    ignores the steps after a verdict, so the host need only look now and then. Where a caller's
    function would see those steps, the loop `is_watched` and looks each time.
    """
    code, count, due = np.zeros((), np.int64), np.zeros((), np.int64), 1
    for done in range(limit):
        if done >= due:
            if int(code):
                break
            due = done + (1 if is_watched else min(4 + done // 16, 32))
        verdict, *news = step(*kept)
        goes_on = code == 0
        is_taken = goes_on & (verdict >= 0)
        kept = [np.where(is_taken, new, old) for new, old in zip(news, kept, strict=True)]
        code, count = np.where(goes_on, verdict, code), count + is_taken
        if callback is not None and int(code) >= 0:
            callback(kept[0])
        compute_iteration()
    return int(code), int(count), kept
