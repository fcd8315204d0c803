"""Recurrences of an order too high for matrices. Blocks are as long as the order, and convolutions
stand for the products.

An array here has four axes: parts, lines, blocks and samples. Its value is the sum of its parts,
of which there are two where twice float64's precision is wanted.
"""

from typing import Any

import numpy as np

from library.core import Array, count_along
from library.numpy._steps import zero_padded
from library.scipy.signal._frames import frames
from library.scipy.signal._halves import halves_of
from library.scipy.signal._scans import Move, scan


def _pieces(a: Array) -> Array:
    return np.concatenate([np.stack(halves_of(a[0])), a[1:]])


def _slide(lines: Array, taps: Array) -> Any:
    """Their convolution, where they overlap wholly."""
    is_plain = len(lines) == len(taps) == 1
    if not is_plain:
        lines, taps = _pieces(lines), _pieces(taps)
        taps = np.concatenate([taps.real, taps.imag * 1j]) if taps.dtype.kind == "c" else taps
        taps = zero_padded(taps, 0, 1, 0)
    spans, weights = frames(lines, 3, taps.shape[-1]), taps[:, None, :, :, None, ::-1]
    # An overflow must not reach earlier outputs, or a filter at rest.
    terms = np.where((spans == 0) | (weights == 0), 0, spans * weights)
    total = np.sum(terms, (0, 1, 5))
    if is_plain:
        return total[None]
    # A sum carries its roundings, so with the total in the place of a 0 it tells what that lacks.
    is_first = [count_along(6, axis, terms.shape[axis]) == 0 for axis in (0, 1, 5)]
    terms = np.where(is_first[0] & is_first[1] & is_first[2], -total[..., None], terms)
    return np.stack([total, np.sum(terms, (0, 1, 5))])


def _times(lines: Array, taps: Array) -> Any:
    """As many terms of their product as the lines have."""
    return _slide(zero_padded(lines, -1, taps.shape[-1] - 1, 0), taps)


def _inverse_series(a: Array, count: int) -> Array:
    """By Newton's method. A second step at each length keeps the roundings from building up."""
    series = a[..., :1]
    while series.shape[-1] < count:
        length = min(2 * series.shape[-1], count)
        for _ in range(2):
            excess = _times(a[..., :length], series)[..., 1:]
            series = _times(np.concatenate([a[..., :1], -excess], -1), series)
    return series


def divided_blocks(blocks: Array, a: Array, is_doubled: bool) -> Any:
    """The outputs of the filter 1 / a."""
    order, a = a.size - 1, zero_padded(a.reshape(1, 1, 1, -1), 0, 0, int(is_doubled))

    def left_by(outputs: Array) -> Any:
        return -_slide(zero_padded(outputs, -1, 0, order - 1), a[..., 1:])

    def outputs_of(states: Array, response: Array) -> Any:
        """In the later of two blocks, for which `response` is that to an impulse."""
        return _slide(response.reshape(len(a), 1, 1, -1)[..., 1:], states)

    def mover(response: Array) -> Move:
        return lambda states: left_by(outputs_of(states[None], response))[0]

    moves: list[Move] = []
    series = _inverse_series(a, order)
    near = response = zero_padded(series, 2, 1, 0)
    while 1 << len(moves) < blocks.shape[1]:
        earlier = outputs_of(left_by(response[:, :, :1]), response) if moves else series
        moves.append(mover(response))
        # The later block follows from the earlier, so that the errors too obey the recurrence.
        response = np.concatenate([earlier, outputs_of(left_by(earlier), near)], 2)
    if moves:
        blocks = blocks + scan(zero_padded(moves[0](blocks[:, :-1]), 1, 1, 0), moves)
    return outputs_of(blocks[None], near)[0]
