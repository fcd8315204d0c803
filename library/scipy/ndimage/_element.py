"""The structuring element of binary morphology, and dilation by it.

Erosion is the dilation of the complement by the mirrored element, so it needs no steps of its own.
"""

import itertools
import math
from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    any_true,
    axes_of,
    compute,
    integer,
    peek_all,
    pick,
    scatter,
)
from library.scipy.ndimage._components import (
    Offset,
    Surroundings,
    can_stay_inside,
    components,
    moved,
)
from library.scipy.ndimage._output import for_each_axis

# Neighbours along one axis: the offset of the first, and their number.
Run = tuple[Offset, int]

MOST_ELEMENTS = 2**24
# With more neighbours than this for each run, a running sum is cheaper than reading them all.
_MOST_READ = 12
# With more neighbours, propagation goes by steps, which are then long, and keeps no links.
_MOST_LINKED = 125
# So many steps go by between two waits that ask whether anything still changes.
_UNCHECKED_STEPS = 16


def _find_runs(structure: Array, axis: int, centre: list[int]) -> list[Run]:
    """The axes after `axis` have the extent 1."""
    values, width, runs = peek_all(structure), structure.shape[axis], []
    spans = [range(-middle, n - middle) for n, middle in zip(structure.shape, centre, strict=True)]
    spans[axis] = spans[axis][:1]
    for count, first in enumerate(itertools.product(*spans)):
        line = [*values[count * width : (count + 1) * width], False, True]
        start = line.index(True)
        while start < width:
            stop = line.index(False, start)
            runs.append((moved(first, axis, start), stop - start))
            start = line.index(True, stop)
    return runs


def _offsets(runs: list[Run], axis: int) -> list[Offset]:
    return [moved(first, axis, step) for first, length in runs for step in range(length)]


def _any_in(image: Array, every: list[Run], axis: int, border: bool) -> Any:
    runs = [
        run for run in every if can_stay_inside(moved(run[0], axis, -run[0][axis]), image.shape)
    ]
    found: Any = np.full(image.shape, border and len(runs) < len(every))
    if not runs:
        return found
    if sum([length for _, length in runs]) <= _MOST_READ * len(runs):
        offsets = _offsets(runs, axis)
        around = Surroundings(image, offsets, border)
        for offset in offsets:
            found = found | around.at(offset)
        return found
    ends = [(moved(first, axis, -1), moved(first, axis, length - 1)) for first, length in runs]
    around = Surroundings(image, [end for pair in ends for end in pair], border)
    around.padded = np.cumsum(around.padded, axis, np.uint32)
    for before, last in ends:
        found = found | (around.at(before) != around.at(last))
    return found


class Element:
    """The neighbours that decide an element's erosion; or its dilation, if `is_mirrored`."""

    def __init__(
        self, structure: Like, origin: Any, ndim: int, axes: Any, is_mirrored: bool
    ) -> None:
        axes = axes_of(axes, ndim)
        given = None if structure is None else np.asarray(structure, bool)
        # CuPy takes a tuple for the shape of a box. With one axis it is SciPy's line of truths.
        if isinstance(structure, tuple) and len(axes) > 1 and np.ndim(structure) == 1:
            given = np.ones(structure, bool)
        if given is not None and (given.ndim != len(axes) or not 0 < given.size <= MOST_ELEMENTS):
            raise RuntimeError(
                f"a structure needs {len(axes)} axes and from 1 to {MOST_ELEMENTS} elements, "
                f"not the shape {given.shape}"
            )
        shape, centre = [1] * max(ndim, 1), [0] * max(ndim, 1)
        for place, axis in enumerate(sorted(axes)):
            shape[axis] = 3 if given is None else given.shape[place]
        # As in SciPy, the origins too are in the image's order, unless an axis is left out.
        ordered = sorted(axes) if len(axes) == ndim else axes
        for axis, shift in zip(ordered, for_each_axis(origin, len(axes)), strict=True):
            centre[axis] = shape[axis] // 2 + integer(shift)
            if not 0 <= centre[axis] < shape[axis]:
                raise ValueError(f"{shape[axis]} elements cannot have the origin {shift}")
        self.axis = max([0] + [axis for axis in axes if shape[axis] > 1])
        if given is None:
            middle = tuple([n // 2 - each for n, each in zip(shape, centre, strict=True)])
            arms = [moved(middle, a, step) for a in axes if a != self.axis for step in (-1, 1)]
            width = shape[self.axis]
            self.runs = [(moved(middle, self.axis, -(width // 2)), width)] + [(a, 1) for a in arms]
        else:
            self.runs = _find_runs(given.reshape(shape), self.axis, centre)
        if is_mirrored:
            self.runs = [
                (moved(tuple([-step for step in first]), self.axis, 1 - length), length)
                for first, length in self.runs
            ]
        self.shape, self.count = shape, sum([length for _, length in self.runs])

    def dilated(self, image: Array, border: bool) -> Any:
        """Whether any of each element's neighbours is set. A large box goes one axis at a time."""
        if self.count < math.prod(self.shape) or self.count <= 27:
            return _any_in(image, self.runs, self.axis, border)
        for axis, step in enumerate(min([first for first, _ in self.runs])):
            if self.shape[axis] > 1:
                run = moved((0,) * image.ndim, axis, step), self.shape[axis]
                image = _any_in(image, [run], axis, border)
        return image

    def _step(self, image: Array, mask: Array | None, border: bool) -> Any:
        grown = self.dilated(image, border)
        return grown if mask is None else np.where(mask, grown, image)

    def _links(self) -> list[Offset] | None:
        """The offsets, if dilation keeps what is set and spreads alike in both directions."""
        if self.count > _MOST_LINKED:
            return None
        offsets = _offsets(self.runs, self.axis)
        needed = [(0,) * len(self.shape)] + [tuple([-step for step in each]) for each in offsets]
        return offsets if set(needed) <= set(offsets) else None

    def repeated(self, image: Array, count: int, mask: Array | None, border: bool) -> Any:
        """Dilated so many times within the mask; for a count below 1, until nothing changes."""
        if count < 1 and (offsets := self._links()):
            parts, _ = components(np.ones(image.shape, bool) if mask is None else mask, offsets)
            seeds = self.dilated(image, border) & (parts > 0)
            reached = scatter(np.zeros(image.size + 1, bool), parts, True, only=seeds)
            return image | pick(reached, parts)
        done = 0
        while count < 1 or done < count:
            earlier, image, done = image, self._step(image, mask, border), done + 1
            if done % _UNCHECKED_STEPS == 0:
                compute(image, earlier)
                if not any_true(image != earlier):
                    break
        return image
