"""Padding."""

from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    blank,
    choice,
    count_along,
    cut,
    fresh,
    gather,
    integer,
    integer_pairs,
)
from library.numpy._steps import lines_of, mapped_inside, resized

_STATISTICS = "maximum minimum mean median"
_OWNERS = {
    "constant_values": "constant",
    "end_values": "linear_ramp",
    "stat_length": _STATISTICS,
    "reflect_type": "reflect symmetric",
}
Widths = list[tuple[int, int]]


def _require_elements(a: Array, widths: Widths) -> None:
    for axis, width in enumerate(widths):
        if width != (0, 0) and a.shape[axis] == 0:
            raise ValueError(f"the empty axis {axis} can be padded only with constants")


def _with_constants(a: Array, widths: Widths, values: Like) -> Array:
    """Each axis fills its edges over the whole of the axes before it."""
    pairs = np.broadcast_to(np.asarray(values, a.dtype), (a.ndim, 2))
    inner = [slice(before, before + n) for (before, _), n in zip(widths, a.shape, strict=True)]
    shape = [part.stop + width[1] for part, width in zip(inner, widths, strict=True)]
    result = blank(shape, a.dtype)
    result[tuple(inner)] = a
    for axis in range(a.ndim):
        for side, edge in enumerate((slice(inner[axis].start), slice(inner[axis].stop, None))):
            result[(*[slice(None)] * axis, edge, *inner[axis + 1 :])] = pairs[axis, side]
    return result


def _with_own(a: Array, widths: Widths, mode: str) -> Array:
    places = [
        mapped_inside(count_along(1, 0, before + n + after) - before, n, mode)
        if before or after
        else None
        for (before, after), n in zip(widths, a.shape, strict=True)
    ]
    return gather(a, places)


def _mirrored_oddly(a: Array, axis: int, edge: int, start: int, count: int) -> Any:
    """`count` elements from `start`, backwards, and turned over about the element at `edge`."""
    signed = a.astype(np.int8) if a.dtype == bool else a
    pivot = cut(signed, axis, edge, edge + 1)
    return (pivot + pivot - np.flip(cut(signed, axis, start, start + count), axis)).astype(a.dtype)


def _oddly(a: Array, widths: Widths, skipped: int) -> Array:
    """Each round reflects whole periods of what there is so far, which gives NumPy's roundings."""
    for axis, (before, after) in enumerate(widths):
        period = a.shape[axis] - skipped
        if a.shape[axis] == 1:
            a, before, after = np.broadcast_to(a, resized(a.shape, axis, 1 + before + after)), 0, 0
        while before + after > 0:
            extent = a.shape[axis]
            most = (extent - skipped) // period * period
            front, back = min(before, most), min(after, most)
            first = _mirrored_oddly(a, axis, 0, skipped, front)
            last = _mirrored_oddly(a, axis, extent - 1, extent - skipped - back, back)
            a, before, after = np.concatenate([first, a, last], axis), before - front, after - back
    return a


def _edge(a: Array, axis: int, is_after: bool, width: int, mode: str, setting: Any) -> Any:
    """`setting` is the ramp's end, or how many elements a statistic takes."""
    if mode == "linear_ramp":
        nearest = np.take(a, -1 if is_after else 0, axis)
        ramp = np.linspace(setting, nearest, width, False, dtype=a.dtype, axis=axis)
        return np.flip(ramp, axis) if is_after else ramp
    count = a.shape[axis] if setting is None else integer(setting)
    if count < 1:
        raise ValueError("stat_length must be at least 1")
    statistic: Any = {"maximum": np.max, "minimum": np.min, "mean": np.mean}.get(mode, np.median)
    part = cut(a, axis, -count, None) if is_after else cut(a, axis, None, count)
    value = statistic(part, axis, keepdims=True)
    value = np.rint(value) if value.dtype != a.dtype and a.dtype != bool else value
    return np.broadcast_to(value.astype(a.dtype), resized(a.shape, axis, width))


def _in_turn(a: Array, widths: Widths, mode: str, setting: Like) -> Array:
    """Each axis is padded from the array with the edges of the axes before it."""
    pairs = None if setting is None else np.broadcast_to(setting, (a.ndim, 2))
    for axis, both in enumerate(widths):
        edges = [
            _edge(a, axis, side == 1, width, mode, None if pairs is None else pairs[axis, side])
            if width
            else cut(a, axis, 0, 0)
            for side, width in enumerate(both)
        ]
        a = np.concatenate([edges[0], a, edges[1]], axis)
    return a


def _setting(mode: str, given: dict[str, Any]) -> Any:
    """The keyword argument that the mode has. Others are refused."""
    found = None
    for name, value in given.items():
        if mode not in _OWNERS.get(name, "").split():
            raise ValueError(f"'{name}' is not supported with mode='{mode}'")
        found = value
    return 0 if found is None and mode in ("constant", "linear_ramp", "empty") else found


def _by_function(a: Array, widths: Widths, function: Any, keywords: dict[str, Any]) -> Any:
    padded = fresh(_with_constants(a, widths, 0), a, "A")
    for axis, width in enumerate(widths):
        for line in lines_of(padded, axis):
            function(line, width, axis, keywords)
    return padded


def pad(array: Like, pad_width: Like, mode: Any = "constant", **kwargs: Any) -> Any:
    """The array with edges, by any of NumPy's modes. The keywords are constant_values, end_values,
    stat_length and reflect_type. Values are 0 unless given."""
    a = np.asarray(array)
    flat = integer_pairs(pad_width, a.ndim)
    if any(width < 0 for width in flat):
        raise ValueError("a width must not be negative")
    widths = list(zip(flat[::2], flat[1::2], strict=True))
    if callable(mode):
        return _by_function(a, widths, mode, kwargs)
    choice(mode, "mode", "constant empty edge reflect symmetric wrap linear_ramp " + _STATISTICS)
    setting = _setting(mode, kwargs)
    if mode in ("constant", "empty"):
        return fresh(_with_constants(a, widths, setting), a, "A")
    _require_elements(a, widths)
    if mode == "linear_ramp" or mode in _STATISTICS.split():
        return fresh(_in_turn(a, widths, mode, setting), a, "A")
    if setting is not None and choice(setting, "reflect_type", "even odd") == "odd":
        return fresh(_oddly(a, widths, int(mode == "reflect")), a, "A")
    return fresh(_with_own(a, widths, mode), a, "A")
