"""Gives each draw its seed when it is written, so that it has the same numbers whenever it runs."""

from __future__ import annotations

import itertools
import os
from typing import Any, NamedTuple

_ODD = 0x9E3779B97F4A7C15  # so that neighbouring roots lie far apart


class Seed(NamedTuple):
    root: int
    draw: int


class Stream:
    def __init__(self, root: int, drawn: int = 0) -> None:
        self.root = root
        self._counter = itertools.count(drawn)  # which threads can share
        self._drawn = drawn

    def next(self) -> Seed:
        draw = next(self._counter)
        self._drawn = max(self._drawn, draw + 1)
        return Seed(self.root, draw)

    def position(self) -> Seed:
        """That of the next draw."""
        return Seed(self.root, self._drawn)

    def __reduce__(self) -> tuple[Any, ...]:
        return Stream, (self.root, self._drawn)


def mix(seed: Seed) -> int:
    """One number for both, as the seed of a whole program."""
    return (seed.root * _ODD + seed.draw) % 2**64


def entropy() -> int:
    return int.from_bytes(os.urandom(8))


_shared = Stream(entropy())
_seeded = False


def shared() -> Stream:
    return _shared


def share(stream: Stream, is_seeded: bool = True) -> None:
    global _shared, _seeded
    _shared, _seeded = stream, is_seeded


def reseed(root: int | None) -> None:
    share(Stream(entropy() if root is None else root), root is not None)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: None if _seeded else reseed(None))
