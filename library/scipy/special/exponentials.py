"""Special functions."""

from typing import Any

import numpy as np

from library.core import Array, Like, axes_of, common_dtype, flag, fresh, real_array
from library.numpy._steps import part_dtype, wide


def _dtype(*values: Like) -> Any:
    dtype = common_dtype(*values)
    return dtype if dtype.kind == "f" else np.float64


def _operand(value: Like, *others: Like) -> Array:
    return real_array(value, np.promote_types(_dtype(value, *others), np.float32))


def _log_of_total(below: Array, axes: tuple[int, ...]) -> Any:
    """log(sum(exp(below))), where the greatest are 0.

    Those are counted apart, so that the rest are not lost beside them.
    """
    is_top = below == 0
    tops = np.sum(is_top.astype(below.dtype), axes, keepdims=True)
    rest = np.sum(np.where(is_top, 0, np.exp(below)), axes, keepdims=True)
    return np.log1p(wide(tops) - 1 + wide(rest))


def _complex_logsumexp(a: Like, axis: Any, b: Like, keepdims: bool, return_sign: bool) -> Any:
    dtype = common_dtype(a, b)
    a, b = np.broadcast_arrays(np.asarray(a, np.complex128), b)
    axes = axes_of(axis, a.ndim)
    top = np.max(np.where(b == 0, -np.inf, a.real), axes, keepdims=True, initial=-np.inf)
    top = np.where(np.isfinite(top), top, 0)
    total = np.sum(np.where(b == 0, 0, b * np.exp(a - top)), axes, keepdims=keepdims)
    logarithm = np.log(total) + top.reshape(np.shape(total))
    if return_sign:
        return logarithm.real.astype(part_dtype(dtype)), np.sign(total).astype(dtype)
    return logarithm.astype(dtype)


def logsumexp(
    a: Like, axis: Any = None, b: Like = None, keepdims: bool = False, return_sign: bool = False
) -> Any:
    """log(sum(b * exp(a))) without overflow; with return_sign, of the sum's size, with its sign."""
    if np.iscomplexobj(a) or (b is not None and np.iscomplexobj(b)):
        return _complex_logsumexp(a, axis, 1 if b is None else b, flag(keepdims), flag(return_sign))
    dtype = _dtype(a) if b is None else _dtype(a, b)
    a, b = (_operand(a), None) if b is None else (_operand(a, b), _operand(b, a))
    a = a if b is None else np.where(b == 0, -np.inf, a)
    axes, keepdims, return_sign = axes_of(axis, a.ndim), flag(keepdims), flag(return_sign)
    if any(a.shape[each] == 0 for each in axes):
        zeros = np.sum(a, axes, dtype, keepdims=keepdims)
        return (zeros - np.inf, zeros) if return_sign else zeros - np.inf
    top = np.max(a, axes, keepdims=True)
    below = np.where(a == top, 0, a - top)
    if b is None:
        total = logarithm = _log_of_total(below, axes)
    else:
        total = np.sum(wide(b * np.exp(below)), axes, keepdims=True)
        logarithm = np.log(np.abs(total) if return_sign else total)
    parts = [wide(top) + logarithm]
    if return_sign:
        parts.append(np.where(top == -np.inf, 0, np.sign(total + 1 if b is None else total)))
    parts = [part.astype(dtype) for part in parts]
    parts = parts if keepdims else [fresh(np.squeeze(part, axes)) for part in parts]
    return tuple(parts) if return_sign else parts[0]


def _below_top(value: Like, axis: Any) -> tuple[Array, tuple[int, ...]]:
    x = _operand(value)
    axes = axes_of(axis, x.ndim)
    return (x - np.max(x, axes, keepdims=True) if x.size else x), axes


def softmax(x: Like, axis: Any = None) -> Any:
    """exp(x) / sum(exp(x)) without overflow."""
    below, axes = _below_top(x, axis)
    weights = np.exp(below)
    return (weights / np.sum(weights, axes, keepdims=True)).astype(_dtype(x))


def log_softmax(x: Like, axis: Any = None) -> Any:
    """The logarithm of softmax."""
    below, axes = _below_top(x, axis)
    return (below - _log_of_total(below, axes).astype(below.dtype)).astype(_dtype(x))
