"""Steps that the methods for linear recurrences share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from library.core import Array
from library.numpy._steps import zero_padded

Move = Callable[[Array], Any]


def scan(added: Array, moves: list[Move]) -> Array:
    """State k is added[:, k] plus the move of state k - 1. moves[i] stands for 2**i moves."""
    lines, count, order = added.shape
    if count == 1 or not moves:
        return added
    evens = added[:, ::2]
    odds = scan(added[:, 1::2] + moves[0](evens[:, : count // 2]), moves[1:])
    evens = evens + zero_padded(moves[0](odds[:, : (count - 1) // 2]), 1, 1, 0)
    pairs = np.stack([evens, zero_padded(odds, 1, 0, count % 2)], 2)
    return pairs.reshape(lines, count + count % 2, order)[:, :count]
