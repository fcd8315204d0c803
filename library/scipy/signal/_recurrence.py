"""Linear recurrences, in parallel along time.

A line is cut into blocks. What each block's input adds to the state is found for all at once, a
scan of those gives the state before each block, and the outputs follow from both. Everything is in
float64 or complex128, with a line to each row. Except in `recur` and `_stepped`, a[0] is 1.

What the blocks of an unstable filter add can be huge, and cancel to a small output. A result that
has lost its digits in that way is found by putting it back into the recurrence.
"""

import functools
import math
from typing import Any

import numpy as np

from library.core import Array, any_true, count_along, peek_all
from library.numpy._steps import zero_padded
from library.scipy.signal._division import long_division
from library.scipy.signal._filters import fitted
from library.scipy.signal._frames import frames
from library.scipy.signal._high_orders import divided_blocks
from library.scipy.signal._scans import Move, scan
from library.scipy.signal._transitions import (
    ZERO,
    add_product,
    applied,
    mover,
    rounded,
    squared,
    trajectory,
)

# The highest order whose transitions are worked out on the host, at a cost of its square.
_MOST_DELAYS = 64
# The same for any matrix, at a cost of its cube.
_MOST_STATES = 16
# The samples of a line that one long division takes.
_STEPS = 2048


def _in_blocks(lines: Array, width: int) -> Array:
    count = -(-lines.shape[1] // width)
    return fitted(lines, count * width).reshape(len(lines), count, width)


def convolved(lines: Array, taps: Array) -> Any:
    """The full convolution of each line."""
    short, long = (lines, taps) if taps.size > lines.shape[-1] else (taps, lines)
    width = short.shape[-1]
    longer = zero_padded(long, -1, width - 1, width - 1)
    return np.sum(frames(longer, longer.ndim - 1, width) * short[..., None, ::-1], -1)


def _toeplitz(response: list[Any], rows: int) -> Array:
    """Row i is the response, delayed by i."""
    return frames(np.array([0.0] * (rows - 1) + response), 0, len(response))[::-1]


def _low_order(b: list[Any], a: list[Any], x: Array, first: Array) -> tuple[Array, Array, bool]:
    """Blocks are matrix products. A state is rounded once, as it is in each step of a loop.

    The third result is whether the filter can magnify a state much within these lines.
    """
    order, count = len(a) - 1, x.shape[1]
    # Wider blocks cost the host more and the scan less. No response may overflow within one.
    growth = math.log2(2 + max([abs(each) for each in a if abs(each) < math.inf], default=0))
    width = min(max(math.isqrt(count * order) // 16, 32), 64 + 4 * order, count)
    width = max(min(width, int(900 / growth)), 1)
    blocks = _in_blocks(x, width)
    free = trajectory(a, [ZERO] * (order - 1) + [(1.0, 0.0)], width + order)
    struck = [add_product((b[i], 0.0), (-a[i], 0.0), (b[0], 0.0)) for i in range(1, order + 1)]
    forced = trajectory(a, struck, width)

    moves: list[Move] = []
    power = free[width:]
    while 1 << len(moves) < blocks.shape[1] and any([each[0] != 0 for each in power[0]]):
        moves.append(mover(power))
        power = squared(a, power)
    to_state, rest = rounded(forced[::-1]), (count - 1) % width + 1
    states = scan(np.concatenate([first[:, None], (blocks @ to_state)[:, :-1]], 1), moves)
    y = blocks @ _toeplitz([b[0]] + [state[0][0] for state in forced[:-1]], width)
    y = y + states @ _toeplitz([state[0][0] for state in free[order - 1 : -1]], order)
    last = mover(free[rest : rest + order])(states[:, -1]) + x[:, -rest:] @ to_state[-rest:]
    grows = not all([abs(each[0]) < 1024 for column in power for each in column])
    return y.reshape(len(x), -1)[:, :count], last, grows


def _divided(x: Array, a: Array, is_doubled: bool) -> Any:
    """Where all delays are multiples of one, as in a comb, the lines between are independent."""
    (lines, count), values = x.shape, peek_all(a[: x.shape[1]])
    delays = [delay for delay, each in enumerate(values) if each != 0 and delay > 0]
    if not delays:
        return x
    step = math.gcd(*delays)
    values = values[: delays[-1] + 1 : step]
    apart = _in_blocks(x, step).mT.reshape(lines * step, -1)
    order = len(values) - 1
    if order > _MOST_DELAYS:
        y = divided_blocks(_in_blocks(apart, order), np.array(values), is_doubled)
        y = y.reshape(len(apart), -1)[:, : apart.shape[1]]
    else:
        y = _low_order([1.0] + [0.0] * order, values, apart, np.zeros((len(apart), order)))[0]
    return y.reshape(lines, step, -1).mT.reshape(lines, -1)[:, :count]


def _times(x: Array, taps: Array) -> Any:
    """As `convolved` for finite lines, but quick where few taps are not 0."""
    terms = [(delay, each) for delay, each in enumerate(peek_all(taps)) if each != 0]
    if not 0 < len(terms) <= 8:
        return convolved(x, taps)
    longer, count = zero_padded(x, 1, taps.size - 1, taps.size - 1), x.shape[1] + taps.size - 1
    return sum([longer[:, taps.size - 1 - delay :][:, :count] * each for delay, each in terms])


def _tamed(a: Array) -> Any:
    """A product with a block would spread a NaN to the outputs before it."""
    return np.where(np.isfinite(a), a, 0)


def _driven(b: Array, x: Array, first: Array) -> Any:
    """What the numerator and the first state give the denominator, and the last state too."""
    total = x.shape[1] + first.shape[1]
    return fitted(_times(x, b), total) + fitted(first, total)


def _missed(a: Array, wanted: Array, y: Array) -> Any:
    return wanted - fitted(_times(y, a), wanted.shape[1])


def _is_off(
    b: Array, a: Array, x: Array, y: Array, missed: Array, roundings: int, limit: Any
) -> bool:
    """Whether y misses the recurrence by so many roundings of its terms, below `limit`."""
    terms = np.maximum.accumulate(np.abs(x) * np.sum(np.abs(b)) + np.abs(y) * np.sum(np.abs(a)), 1)
    is_near = np.abs(missed[:, : x.shape[1]]) - roundings * 2.0**-52 * terms <= 1e-300
    return any_true(~is_near[:, 1:] & (terms[:, :-1] < np.fmin(limit, 1e300 / np.sum(np.abs(a)))))


def _in_parallel(b: Array, a: Array, x: Array, first: Array) -> tuple[Array, Array] | None:
    """None where that is less accurate than a loop."""
    order, count = first.shape[1], x.shape[1]
    if order <= _MOST_DELAYS:
        taps = peek_all(np.concatenate([fitted(b, order + 1), fitted(a, order + 1)]))
        y, last, grows = _low_order(taps[: order + 1], taps[order + 1 :], x, first)
        if not grows:
            return y, last
        # Nothing has cancelled once the outputs have outgrown the inputs. Within a block, a
        # repeated pole magnifies the rounding of the state, but that does not build up.
        wanted, roundings = _driven(b, x, first), 2 * 128 ** min(order, 3)
        limit = np.max(np.abs(wanted), 1, keepdims=True) * np.sum(np.abs(a)) * 2.0**20
        return None if _is_off(b, a, x, y, _missed(a, wanted, y), roundings, limit) else (y, last)
    # The numerator, then the denominator, and that once more for what the result has missed.
    wanted = _driven(b, x, first)
    for is_doubled in (False, True):
        y, missed = np.zeros_like(x), wanted
        for _ in range(2):
            y = y + _divided(_tamed(missed[:, :count]), a, is_doubled)
            missed = _missed(a, wanted, y)
        if not _is_off(b, a, x, y, missed, 8, math.inf):
            return y, missed[:, count:]
    return None


def _stepped(b: Array, a: Array, x: Array, first: Array) -> tuple[Array, Array]:
    """A sample at a time, until all lines have overflowed."""
    outputs, state, count = [], first * a[0], x.shape[1]
    for start in range(0, count, _STEPS):
        width = min(_STEPS, count - start)
        rest = long_division(_driven(b, x[:, start : start + width], state), a, width)
        outputs.append(rest[:, :width])
        state = rest[:, width:]
        if not any_true(np.isfinite(rest[:, width - 1])):
            outputs.append(np.full((len(x), count - start - width), np.nan))
            break
    return np.concatenate(outputs, 1) / a[0], state / a[0]


def _first_wild(lines: Array) -> Any:
    places = np.where(np.isfinite(lines), 2**62, count_along(2, 1, lines.shape[1]))
    return np.min(places, 1, keepdims=True)


def recur(b: Array, a: Array, x: Array, first: Array) -> tuple[Array, Array]:
    """The outputs of the filter b / a from the states `first`, and its last states."""
    order, count = first.shape[1], x.shape[1]
    if x.size == 0:
        return x, first
    if a.size == 1:
        whole = convolved(x, b / a[0]) + fitted(first, count + order)
        return whole[:, :count], whole[:, count:]
    tame = _tamed(x), _tamed(first)
    y, last = _in_parallel(b / a[0], a / a[0], *tame) or _stepped(b, a, *tame)
    wild, places = np.minimum(_first_wild(x), _first_wild(first)), count_along(2, 1, count)
    nan = complex(math.nan, math.nan) if x.dtype.kind == "c" else math.nan
    spoilt = np.where((places == wild) & ~np.isfinite(x), b[0] / a[0] * x, nan)
    return np.where(places < wild, y, spoilt), np.where(wild < 2**62, nan, last)


def _powers(matrix: Array, count: int) -> list[Move]:
    """The moves by the matrix, its square, and so on."""
    order = len(matrix)
    rows = [peek_all(each) for each in matrix] if 0 < order <= _MOST_DELAYS else []
    is_companion = all([each == [j == i for j in range(order)] for i, each in enumerate(rows[1:])])
    moves: list[Move] = []
    if not rows or (order > _MOST_STATES and not is_companion):
        for _ in range(count):
            moves.append(functools.partial(lambda power, states: states @ power.T, matrix))
            matrix = matrix @ matrix
        return moves
    # These are powers of the transpose, which for a companion matrix is a filter's transition.
    a, power = [1, *[-each for each in rows[0]]], [[(x, 0.0) for x in each] for each in rows[::-1]]
    for _ in range(count):
        moves.append(mover([[each[j] for each in power[::-1]] for j in range(order)][::-1]))
        power = squared(a, power) if is_companion else [applied(power, each) for each in power]
    return moves


def evolve(matrix: Array, first: Array, added: Array) -> Any:
    """The states from `first` on: each is the matrix times the last, plus a row of `added`."""
    states = np.concatenate([first[None], added]).astype(np.result_type(matrix, first, added))
    return scan(states[None], _powers(matrix, len(added).bit_length()))[0]
