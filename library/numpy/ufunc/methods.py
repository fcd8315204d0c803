"""Methods of elementwise functions."""

import math
from typing import Any

import numpy as np

from library.core import (
    Array,
    DType,
    Like,
    axes_of,
    check,
    count_along,
    flag,
    fresh,
    into,
    pick,
    row,
    writable,
)
from library.numpy._steps import indices_of
from library.numpy.ufunc._folds import fold, fold_spans, is_orderless, running, slices_at

_IDENTITIES = {
    "add": 0, "multiply": 1, "gcd": 0, "hypot": 0, "logaddexp": -np.inf, "logaddexp2": -np.inf,
    "logical_and": True, "logical_or": False, "logical_xor": False,
    "bitwise_and": -1, "bitwise_or": 0, "bitwise_xor": 0,
}  # fmt: skip


@row(attribute=True)
def identity(self: Any) -> Any:
    """What reducing no elements gives, or None."""
    return _IDENTITIES.get(self.__name__)


def _require_two(function: Any) -> None:
    if function.nin != 2:
        raise ValueError(f"a function of two operands is needed, and {function.__name__} has one")


def _folded_dtype(function: Any, a: Array, dtype: Any, out: Array | None) -> DType:
    """That of both operands and of the result, as the function is applied again and again."""
    _require_two(function)
    name = function.__name__
    if dtype is not None:
        given = np.dtype(dtype)
    elif name.startswith("logical"):
        given = np.dtype(bool)
    elif out is not None and not name.startswith(("equal", "not_equal", "less", "greater")):
        given = np.result_type(a, writable(out))
    else:
        given = np.sum(np.zeros(0, a.dtype)).dtype if name in ("add", "multiply") else a.dtype
    found: DType = function(np.zeros(0, given), np.zeros(0, given)).dtype
    if found != given and (dtype is not None or found == np.bool):
        raise TypeError(f"{name} of two {given} operands is not {given}")
    return found


def _reduced(function: Any, lines: Array, initial: Any, mask: Array | None) -> Any:
    """Along the first axis."""
    name, dtype = function.__name__, lines.dtype
    if initial is None and name in _IDENTITIES:
        initial = np.asarray(_IDENTITIES[name]).astype(dtype)
    if initial is None and (mask is not None or len(lines) == 0):
        raise ValueError(f"{name} has no identity, so give 'initial', the result of no elements")
    if initial is not None and np.ndim(initial) > 0:
        raise ValueError("initial must be a single value")
    if name == "subtract":
        rest = lines[1:] if initial is None else lines
        taken = np.sum(rest, 0, dtype, where=True if mask is None else mask)
        return (lines[0] if initial is None else np.asarray(initial, dtype)) - taken
    if initial is None:
        return fold(function, lines)
    total = np.full(lines.shape[1:], initial, dtype)
    if not is_orderless(function) or len(lines) == 0:
        for place in range(len(lines)):
            function(total, lines[place], total, where=True if mask is None else mask[place])
        return total
    if mask is not None:
        # Those without an identity are not changed by meeting the initial value again.
        lines = np.where(mask, lines, np.asarray(_IDENTITIES.get(name, total)).astype(dtype))
    return function(total, fold(function, lines))


def reduce(
    self: Any,
    array: Like,
    axis: Any = 0,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: Any = False,
    initial: Any = None,
    where: Like = True,
) -> Any:
    """Joins the elements along axes, as in maximum.reduce(x)."""
    a, name = np.asarray(array), self.__name__
    if name in ("add", "multiply"):
        return (np.sum if name == "add" else np.prod)(a, axis, dtype, out, keepdims, initial, where)
    if name in ("maximum", "minimum"):
        extreme: Any = np.max if name == "maximum" else np.min
        return extreme(np.asarray(a, dtype), axis, out, keepdims, initial, where)
    a = np.asarray(a, _folded_dtype(self, a, dtype, out))
    if name in ("logical_and", "logical_or"):
        found = (np.all if name == "logical_and" else np.any)(a, axis, None, keepdims, where=where)
        return into(out, found) if initial is None else self(found, initial, out)
    axes = axes_of(None if a.ndim == 0 and axis in (0, -1) else axis, a.ndim)
    if len(axes) > 1 and not is_orderless(self):
        raise ValueError(f"the order of operands matters to {name}, so it takes only one axis")
    others = [each for each in range(a.ndim) if each not in axes]
    shape = [math.prod([a.shape[each] for each in axes])] + [a.shape[each] for each in others]

    def lined(whole: Array) -> Array:
        return np.broadcast_to(whole, a.shape).transpose([*axes, *others]).reshape(shape)

    mask = None if where is True else lined(np.logical_or(False, True, where=where))
    result = _reduced(self, lined(a), initial, mask)
    return into(out, np.expand_dims(result, axes) if flag(keepdims) else result)


def _with_axis_first(
    function: Any, array: Like, axis: Any, dtype: Any, out: Any
) -> tuple[Array, int]:
    a = np.asarray(array)
    dtype = _folded_dtype(function, a, dtype, out)
    if a.ndim == 0:
        raise TypeError("the array has no axes")
    axes = axes_of(axis, a.ndim)
    if len(axes) != 1:
        raise ValueError(f"an array of shape {a.shape} needs one axis")
    return np.moveaxis(np.asarray(a, dtype), axes[0], 0), axes[0]


def accumulate(
    self: Any, array: Like, axis: Any = 0, dtype: Any = None, out: Array | None = None
) -> Any:
    """The running results along an axis."""
    (a, axis), name = _with_axis_first(self, array, axis, dtype, out), self.__name__
    if name == "subtract":
        a = np.where(count_along(a.ndim, 0, len(a)) < 1, a, -a)
    if name in ("add", "subtract", "multiply"):
        total = np.cumprod if name == "multiply" else np.cumsum
        return total(np.moveaxis(a, 0, axis), axis, a.dtype, out)
    result = np.moveaxis(running(self, a), 0, axis)
    return fresh(result, array) if out is None else into(out, result)


def reduceat(
    self: Any,
    array: Like,
    indices: Like,
    axis: Any = 0,
    dtype: Any = None,
    out: Array | None = None,
) -> Any:
    """Joins the elements from each index up to the next, and from the last to the end. Where the
    next index is no greater, the result is the one element."""
    a, axis = _with_axis_first(self, array, axis, dtype, out)
    start = indices_of(indices)
    if start.ndim != 1:
        raise ValueError(f"indices must have one axis, not shape {start.shape}")
    check((start >= 0) & (start < len(a)), IndexError(f"an index is not from 0 up to {len(a)}"))
    if start.size == 0 or a.size == 0:
        return into(out, np.moveaxis(np.zeros((start.size, *a.shape[1:]), a.dtype), 0, axis))
    stop = np.clip(np.append(start[1:], len(a)), 0, len(a))
    start = np.clip(start, 0, len(a) - 1)
    return into(
        out, np.moveaxis(fold_spans(self, slices_at(a, start), a, start + 1, stop), 0, axis)
    )


def outer(self: Any, A: Like, B: Like, /, **kwargs: Any) -> Any:
    """The function of every pair of elements. It takes the function's keywords."""
    _require_two(self)
    b = np.asarray(B)
    return self(np.asarray(A)[(..., *[None] * b.ndim)], b, **kwargs)


def at(self: Any, a: Array, indices: Any, b: Like = None, /) -> None:
    """Applies the function in place at the indices, as often as each occurs."""
    if (b is None) != (self.nin == 1):
        raise ValueError(f"{self.__name__} takes {'no' if self.nin == 1 else 'a'} second operand")
    chosen = count_along(1, 0, writable(a).size).reshape(a.shape)[indices]
    order = np.argsort(chosen, None)
    places = pick(np.ravel(chosen), order)
    start, stop = np.searchsorted(places, places), np.searchsorted(places, places, "right")
    total = np.take(a, places)
    if b is None:
        self(total[:0])
        for step in range(int(np.max(stop - start, initial=0))):
            total = np.where(start + step < stop, self(total).astype(a.dtype), total)
    else:
        values = pick(np.broadcast_to(b, np.shape(chosen)), order)
        dtype = self(total[:0], values[:0]).dtype
        # Within a kind of number, one cast at the end serves for that after each step.
        if is_orderless(self) and dtype.kind in ("iu" if a.dtype.kind in "iu" else a.dtype.kind):
            total, values = total.astype(dtype), values.astype(dtype)
        total = fold_spans(self, total, values, start, stop)
    np.put(a, places, total)
