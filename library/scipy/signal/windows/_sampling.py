"""What all windows share: their length, and the periodic form."""

from collections.abc import Callable
from typing import Any

import numpy as np

from library.core import Array, count_along, flag, fresh, number
from library.numpy._steps import wide
from library.scipy.signal._filters import own_namespace


def length_of(count: Any) -> int:
    length = number(count)
    if not length >= 0 or length != int(length):
        raise ValueError(f"a window's length must be a whole number from 0 on, not {length:g}")
    return int(length)


def offsets(count: int) -> Any:
    """Each element's distance from the middle, with its sign."""
    return wide(count_along(1, 0, count)) - (count - 1) / 2


def sampled(
    count: Any, sym: bool, xp: None, device: None, formula: Callable[[Array, int], Any]
) -> Any:
    """The formula has a symmetric window's offsets and length. A periodic one lacks its last."""
    own_namespace(xp, device)
    count, extra = length_of(count), int(not flag(sym))
    if count <= 1:
        return np.ones(count)
    return fresh(formula(offsets(count + extra), count + extra)[:count])


def cosines(turns: Array, weights: Array) -> Any:
    """The sum of weights[j] * cos(2 pi j turns)."""
    return np.sum(weights * np.cos(2 * np.pi * turns[:, None] * np.arange(weights.size)), 1)
