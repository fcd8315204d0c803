"""How the state of a recursive filter moves without input, in twice float64's precision.

The powers of a narrow filter's transition matrix have huge entries that nearly cancel, so rounding
them to float64 would give another filter, often an unstable one. A number here is a pair of Python
numbers, whose sum is its value. A state has the delays of the transposed direct form II.
"""

from typing import Any

import numpy as np

from library.core import Array
from library.scipy.signal._halves import halves, halves_of
from library.scipy.signal._scans import Move

Pair = tuple[Any, Any]
State = list[Pair]
ZERO: Pair = (0.0, 0.0)


def add_product(total: Pair, first: Pair, second: Pair) -> Pair:
    (x, x_rest), (y, y_rest) = first, second
    if x.real and x.imag:
        # A product is exact only where one factor is real or imaginary.
        total = add_product(total, (complex(0, x.imag), 0.0), second)
        x = x.real
    (x1, x2), (y1, y2), product = halves(x), halves(y), x * y
    rest = x1 * y1 - product + x1 * y2 + x2 * y1 + x2 * y2 + (x * y_rest + x_rest * y)
    high = total[0] + product
    part = high - product
    rest += (total[0] - part) + (product - (high - part)) + total[1]
    value = high + rest
    return value, rest - (value - high)


def trajectory(a: list[Any], state: State, count: int) -> list[State]:
    """The first `count` states, from this one on."""
    states, feedback = [state], [(-each, 0.0) for each in a[1:]]
    for _ in range(count - 1):
        output, later = state[0], [*state[1:], ZERO]
        state = [add_product(later[i], each, output) for i, each in enumerate(feedback)]
        states.append(state)
    return states


def applied(power: list[State], state: State) -> State:
    """A power of the transition is a list of its columns, from the last."""
    result = [ZERO] * len(power)
    for weight, column in zip(state, power[::-1], strict=True):
        result = [add_product(result[i], each, weight) for i, each in enumerate(column)]
    return result


def squared(a: list[Any], power: list[State]) -> list[State]:
    """Only one column is a product. The others are its trajectory, so that the errors too commute
    with the transition, and move its eigenvalues by no more than their own size."""
    return trajectory(a, applied(power, power[0]), len(power))


def rounded(states: list[State]) -> Array:
    return np.array([[each[0] for each in state] for state in states])


def _pieces(pair: Pair, is_complex: bool) -> list[Any]:
    """Short numbers that add up to it."""
    if is_complex:
        return [*halves(pair[0].real), *halves(pair[0].imag * 1j), pair[1]]
    return [*halves(pair[0]), pair[1]]


def mover(power: list[State]) -> Move:
    """Multiplies an array of states. The products are exact, and a sum carries its roundings."""
    is_complex = any([each[0].imag != 0 for column in power for each in column])
    rows = [[_pieces(column[i], is_complex) for column in power[::-1]] for i in range(len(power))]
    pieces = np.array(rows)[:, :, None]

    def move(states: Array) -> Any:
        halves = np.stack(halves_of(states), -1)[..., None, :, :, None]
        # A power that has overflowed must leave a filter at rest.
        return np.sum(np.where(halves == 0, 0, halves * pieces), (-3, -2, -1))

    return move
