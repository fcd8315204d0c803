"""Long division, which is exact wherever each term is, but takes a step for each sample."""

import numpy as np

from library.core import Array, compute

# The interpreter updates so many terms in the time that it takes to launch one step.
_MOST_ON_HOST = 128


def _line_divided(rest: list[complex], a: list[complex], count: int) -> list[complex]:
    lead, feedback = a[0], list(enumerate(a))[1:]
    for place in range(count):
        term = rest[place] / lead
        for delay, factor in feedback:
            rest[place + delay] -= term * factor
    return rest


def long_division(lines: Array, a: Array, count: int) -> Array:
    """Each line becomes `count` terms of its quotient times a[0], and then the remainder."""
    if len(lines) * a.size <= _MOST_ON_HOST:
        return np.array([_line_divided(each, a.tolist(), count) for each in lines.tolist()])
    rest, lead, feedback = lines.copy(), a[0], a[1:]
    for place in range(count):
        rest[:, place + 1 : place + a.size] -= rest[:, place : place + 1] / lead * feedback
        compute(rest)
    return rest
