"""The elements at given ranks of long rows, without sorting the rows.

A sorted sample gives two bounds that nearly always enclose a rank. Only the few elements between
them are sorted. The result is the one that a sort gives, and a miss is noticed.
"""

from typing import Any

import numpy as np

from library.core import Array, any_true, blank, count_along, pick, scatter

# Below these, sorting is quicker than the further passes and the wait.
_LEAST_LENGTH = 2**16
_LEAST_SIZE = 2**22


def is_worth_selecting(a: Array, length: int) -> bool:
    return _LEAST_LENGTH <= length < 2**31 and a.size >= _LEAST_SIZE and a.dtype.kind in "iuf"


def _in_each_row(table: Array, places: Any) -> Any:
    """`places` is a column."""
    rows, length = table.shape
    return pick(table, count_along(2, 0, rows) * length + np.clip(places, 0, length - 1))


def _is_before(a: Array, b: Array) -> Any:
    return ~(a >= b) & (a == a) if a.dtype.kind == "f" else a < b


def _bounds(rows: Array, ranks: Array, count: int) -> tuple[Array, Array]:
    """From a sample of `count`, six standard deviations to either side."""
    length, taken = rows.shape[1], count_along(1, 0, count)
    # One from each stretch of the row, at an offset that follows no period of the data.
    offsets = ((taken * 2654435761) >> 13) % (length // count)
    sample = np.sort(_in_each_row(rows, taken * length // count + offsets))
    middle, margin = ranks * count // length, int(3 * count**0.5)
    is_float = rows.dtype.kind == "f"
    first = -np.inf if is_float else np.iinfo(rows.dtype).min
    last = np.nan if is_float else np.iinfo(rows.dtype).max
    return (
        np.where(middle < margin, first, _in_each_row(sample, middle - margin)),
        np.where(middle + margin >= count, last, _in_each_row(sample, middle + margin)),
    )


def select(rows: Array, ranks: list[Array]) -> list[Array] | None:
    """Each of `ranks` is a column of int64, and they are neighbours. None after a miss."""
    length = rows.shape[1]
    count = int((4.5 * length) ** (2 / 3))
    low, high = _bounds(rows, ranks[0], count)
    is_above, room = _is_before(low, rows), int(9 * length / count**0.5)
    is_inside = is_above & _is_before(rows, high)
    start = np.sum(_is_before(rows, low), 1, keepdims=True)
    inside_start = np.sum(~is_above, 1, keepdims=True)
    end = np.sum(~_is_before(high, rows), 1, keepdims=True)
    turns = np.cumsum(is_inside, 1, np.int32)
    places = count_along(2, 0, len(rows)) * room + np.minimum(turns - 1, room - 1)
    inside = np.sort(
        scatter(np.broadcast_to(high, (len(rows), room)), places, rows, only=is_inside)
    )
    found, is_missed = [], turns[:, -1:] >= room
    for rank in ranks:
        is_missed = is_missed | (rank < start) | (rank >= end)
        found.append(np.where(rank < inside_start, low, _in_each_row(inside, rank - inside_start)))
    return None if any_true(is_missed) else found


def partitioned(rows: Array, rank: int, values: Array) -> Array | None:
    """`values`, moved as a partition moves the rows' elements. None after a miss."""
    found = select(rows, [np.full((1, 1), rank)])
    if found is None:
        return None
    length = rows.shape[1]
    is_less, is_more = _is_before(rows, found[0]), _is_before(found[0], rows)
    # One scan counts both kinds.
    counts = np.cumsum(np.where(is_more, 2**32, is_less), 1)
    less, more = counts & (2**32 - 1), counts >> 32
    among_equals = less[:, -1:] + count_along(1, 0, length) - less - more
    places = np.where(is_less, less - 1, np.where(is_more, length - more, among_equals))
    return scatter(
        blank(rows.shape, values.dtype), count_along(2, 0, len(rows)) * length + places, values
    )
