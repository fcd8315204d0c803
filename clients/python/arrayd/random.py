"""numpy.random, from the server's table. The numbers for a seed are arrayd's own."""

from __future__ import annotations

import functools as _functools
from typing import TYPE_CHECKING, Any

import numpy as _np

from . import _calls, _functions, _session, _streams


def _root(seed: Any) -> int:
    if isinstance(seed, int | _np.integer) and 0 <= seed < 2**64:
        return int(seed)
    if not isinstance(seed, _np.random.SeedSequence):
        seed = _np.random.SeedSequence(seed)
    return int(seed.generate_state(1, _np.uint64)[0])


def seed(seed: Any = None) -> None:
    """Restarts the draws of this module's functions, in every thread."""
    _streams.reseed(None if seed is None else _root(seed))


class Philox:
    """A generator's state: its seed, and how many draws it has made."""

    def __init__(self, seed: Any = None) -> None:
        seed = _streams.entropy() if seed is None else seed
        is_sequence = isinstance(seed, _np.random.SeedSequence)
        # Dask spawns a generator for each chunk from this attribute.
        self._seed_seq = seed if is_sequence else _np.random.SeedSequence(seed)
        self._stream = _streams.Stream(_root(seed))

    def spawn(self, n_children: int) -> list[Philox]:
        return [Philox(child) for child in self._seed_seq.spawn(n_children)]


class Generator:
    """Has this module's distributions as methods, on a stream of its own."""

    def __init__(self, bit_generator: Philox) -> None:
        self.bit_generator = bit_generator

    def spawn(self, n_children: int) -> list[Generator]:
        return [Generator(child) for child in self.bit_generator.spawn(n_children)]

    def _draw(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        if name == "random.choice":
            kwargs.pop("shuffle", None)  # it only allows the order to be less random
        out = kwargs.pop("out", None)
        if out is not None and not args and kwargs.get("size") is None:
            kwargs["size"] = out.shape
        drawn = _calls.call(name, *args, **{**kwargs, "seed": self.bit_generator._stream.next()})
        if out is None:
            return drawn
        out[...] = drawn
        return out

    def __getattr__(self, name: str) -> Any:
        row = None if name.startswith("_") else _session.current().table.get(f"random.{name}")
        if row is None or not row.draws:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return _functools.partial(self._draw, f"random.{name}")

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *_functions.names_under("random.")})


class RandomState(Generator):
    def __init__(self, seed: Any = None) -> None:
        self.seed(seed)

    def seed(self, seed: Any = None) -> None:
        self.bit_generator = Philox(seed)


def default_rng(seed: Any = None) -> Generator:
    if isinstance(seed, Generator):
        return seed
    return Generator(seed if isinstance(seed, Philox) else Philox(seed))


if TYPE_CHECKING:
    from ._stubs.random import *  # noqa: F403
else:
    __getattr__, __dir__ = _functions.expose(__name__, "random.")
