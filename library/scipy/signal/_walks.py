"""Searches from many places of a vector at once, each in a number of steps that is logarithmic.

A tree's level k has the extreme of each aligned block of 2**k elements. A place lies between two
elements, as a slice's end does.
"""

from typing import Any

import numpy as np

from library.core import Array, Like, pick, scatter

_MANY = 2**12
_LOW_LEVELS = 5


def tree_of(x: Array, extreme: Any, reach: int) -> list[Array]:
    """For walks of up to `reach` elements. It takes as much memory as x."""
    levels = [x]
    while 2 ** len(levels) <= min(reach, x.size):
        levels.append(extreme(levels[-1][:-1:2], levels[-1][1::2]))
    return levels


def _strides(
    tree: list[Array], passes: Any, bar: Array, place: Any, limit: Array, is_left: Like
) -> Any:
    """The blocks grow as the place becomes a multiple of their size, and then they shrink again."""
    sign = 1 - 2 * is_left
    rising = [(k, 2 ** (k + 1) - 1, 2**k) for k in range(len(tree))]
    falling = [(k, 2**k - 1, 0) for k in range(len(tree))]
    for k, mask, bits in rising + falling[::-1]:
        fits = ((limit - place) * sign >= 2**k) & (place & mask == bits)
        moves = fits & passes(pick(tree[k], (place >> k) - is_left), bar)
        place = np.where(moves, place + sign * 2**k, place)
    return place


def walk(
    tree: list[Array], passes: Any, bar: Array, start: Array, limit: Array, is_left: Like
) -> Any:
    """The place before the first element that fails passes(element, bar), or else the limit."""
    if start.size < _MANY or len(tree) <= _LOW_LEVELS:
        return _strides(tree, passes, bar, start, limit, is_left)
    # Most walks are short, so only those that get far go on through the whole tree.
    far = 2**_LOW_LEVELS - 1
    near = np.clip(limit, start - far, start + far)
    ends = _strides(tree[:_LOW_LEVELS], passes, bar, start, near, is_left)
    rest = np.flatnonzero(np.abs(ends - start) == far)
    parts = [pick(np.broadcast_to(each, ends.shape), rest) for each in (bar, ends, limit, is_left)]
    return scatter(ends, rest, _strides(tree, passes, *parts))


def least_between(lows: list[Array], first: Array, last: Array) -> Any:
    """The least element between two places. Of each level it takes the outermost blocks."""
    least: Any = np.inf
    for k, level in enumerate(lows):
        low, high = -(-first >> k), (last >> k) - 1
        both = np.minimum(pick(level, low), pick(level, high))
        least = np.minimum(least, np.where(low <= high, both, np.inf))
    return least


def _chain(successors: Array) -> Any:
    """0, its successor, and so on to the last within the vector. Each round doubles the stride."""
    n = successors.size
    jumps, chain = np.append(successors, n), np.zeros(1, np.int64)
    while chain.size < n:
        chain, jumps = np.concatenate([chain, pick(jumps, chain)]), pick(jumps, jumps)
    return chain[chain < n]


def spaced(places: Array, heights: Array, distance: int) -> Any:
    """The indices of those that stay if each, from the highest down, removes all that are nearer
    than the distance. Of two that are equally high the later is the higher.

    Among the first i alone, the last that stays is a leader: one who leads until another is as high
    or too far away. Before one that stays, the next is the last leader that is far enough back.
    """
    near = np.searchsorted(places, places + distance)
    tree, after = tree_of(heights, np.maximum, distance), np.arange(1, places.size + 1)
    leaders = _chain(walk(tree, np.less, heights, after, near, 0))[::-1]
    back = -pick(places, leaders)
    return pick(leaders, _chain(np.searchsorted(back, back + distance)))[::-1]
