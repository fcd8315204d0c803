"""The connected parts of a binary image.

A wait keeps only the value that it asks for. So `compute` comes before it, here and in the
other files, wherever the steps that lead up to it would else be computed again.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from library.core import Array, any_true, compute, count_along, pick

Offset = tuple[int, ...]


class Surroundings:
    """An image in a border that is wide enough for these offsets."""

    def __init__(self, image: Array, offsets: Sequence[Offset], border: bool = False) -> None:
        self.shape = image.shape
        spans = [(min(0, *steps), max(0, *steps)) for steps in zip(*offsets, strict=True)]
        self.corner = [-low for low, _ in spans]
        shape = [n + high - low for n, (low, high) in zip(self.shape, spans, strict=True)]
        self.padded = np.full(shape, border)
        self.padded[self._part((0,) * image.ndim)] = image

    def _part(self, offset: Offset) -> tuple[slice, ...]:
        settings = zip(self.corner, offset, self.shape, strict=True)
        return tuple([slice(first + step, first + step + n) for first, step, n in settings])

    def at(self, offset: Offset) -> Array:
        """For each element, the one that lies so far from it."""
        return self.padded[self._part(offset)]


def counting_dtype(most: int) -> Any:
    return np.int32 if most < 2**31 else np.int64


def moved(offset: Offset, axis: int, step: int) -> Offset:
    return (*offset[:axis], offset[axis] + step, *offset[axis + 1 :])


def can_stay_inside(offset: Offset, shape: Sequence[int]) -> bool:
    return all([abs(step) < extent for step, extent in zip(offset, shape, strict=True)])


def flat_distance(offset: Offset, shape: Sequence[int]) -> int:
    return sum([step * math.prod(shape[axis + 1 :]) for axis, step in enumerate(offset)])


def roots_of(parents: Array) -> Any:
    """Where each path ends. A round makes the paths four times shorter."""
    while True:
        parents = pick(parents, pick(parents, pick(parents, parents)))
        compute(parents)
        if not any_true(pick(parents, parents) != parents):
            return parents


def lowest_linked(nodes: Array, first: Array, second: Array) -> Any:
    """For each of the nodes 0, 1, 2..., the lowest that it reaches by links of first to second.

    In a round each root hooks on to the lowest root beside it. One that neither hooks nor is hooked
    does so in the next, so two rounds halve the number of trees.
    """
    parents = nodes.copy()
    while first.size > 0:
        np.minimum.at(parents, np.maximum(first, second), np.minimum(first, second))
        parents = roots_of(parents)
        first, second = pick(parents, first), pick(parents, second)
        compute(parents, first, second)
        apart = np.flatnonzero(first != second)
        first, second = pick(first, apart), pick(second, apart)
    return parents


def _links(around: Surroundings, offset: Offset, offsets: Sequence[Offset], in_runs: bool) -> Any:
    """The elements that have a neighbour at the offset, unless a link beside that joins the same
    two runs."""
    here, last = (0,) * len(offset), len(offset) - 1
    is_linked = around.at(here) & around.at(offset)
    if not in_runs:
        return is_linked
    back = -1 if offset[last] > 0 else 1
    nearer = moved(offset, last, back)
    if offset[last] != 0 and nearer in offsets:
        return is_linked & ~around.at(nearer) & ~around.at(moved(here, last, -back))
    return is_linked & ~(around.at(moved(here, last, -1)) & around.at(moved(offset, last, -1)))


def components(image: Array, offsets: Sequence[Offset]) -> tuple[Array, Array]:
    """Each element's part, from 1 in the order of the parts' first elements; and their number.

    The offsets to the neighbours are symmetric. The graph's nodes are runs along the last axis.
    """
    dtype = counting_dtype(image.size)
    compute(image)
    if image.ndim == 0 or not any_true(image):
        return image.astype(dtype), np.sum(image)
    here, last = (0,) * image.ndim, image.ndim - 1
    left, offsets = moved(here, last, -1), [d for d in offsets if can_stay_inside(d, image.shape)]
    in_runs = left in offsets
    around = Surroundings(image, [left, *offsets, *[moved(each, last, -1) for each in offsets]])
    runs = np.cumsum(image & ~around.at(left) if in_runs else image, None, dtype)
    compute(runs)
    firsts, seconds = [runs[:0]], [runs[:0]]
    for offset in offsets:
        if offset < here and offset != left:
            places = np.flatnonzero(_links(around, offset, offsets, in_runs))
            firsts.append(pick(runs, places))
            seconds.append(pick(runs, places + flat_distance(offset, image.shape)))
    nodes = count_along(1, 0, int(runs[-1]) + 1).astype(dtype)
    roots = lowest_linked(nodes, np.concatenate(firsts), np.concatenate(seconds))
    # Node 0 is no run, and its own root.
    numbers = np.cumsum(roots == nodes, None, dtype) - 1
    compute(roots, numbers)
    return np.where(image, pick(pick(numbers, roots), runs.reshape(image.shape)), 0), numbers[-1]
