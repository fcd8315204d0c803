"""numpy.random, from the server's table. The numbers for a seed are arrayd's own."""

from __future__ import annotations

import builtins as _builtins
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


class BitGenerator:
    """A generator's state: its seed, and how many draws it has made."""

    def __init__(self, seed: Any = None) -> None:
        seed = _streams.entropy() if seed is None else seed
        seed = int(seed) if isinstance(seed, _np.bool) else seed
        is_sequence = isinstance(seed, _np.random.SeedSequence)
        # Dask spawns a generator for each chunk from this attribute.
        self._seed_seq = seed if is_sequence else _np.random.SeedSequence(seed)
        self._stream = _streams.Stream(_root(seed))

    def spawn(self, n_children: int) -> list[BitGenerator]:
        return [BitGenerator(child) for child in self._seed_seq.spawn(n_children)]

    @property
    def state(self) -> dict[str, Any]:
        return {"bit_generator": "Philox", "state": tuple(self._stream.position())}

    @state.setter
    def state(self, state: dict[str, Any]) -> None:
        if state["bit_generator"] != "Philox":
            raise ValueError("the state is not that of one of arrayd's generators")
        self._stream = _streams.Stream(*state["state"])

    def random_raw(self, size: Any = None) -> Any:
        """Words of 64 random bits."""
        return Generator(self).integers(0, 2**64 - 1, size, _np.uint64, True)


# The server draws from Philox, whichever is named.
Philox = Philox4x3210 = XORWOW = MRG32k3a = BitGenerator


class Generator:
    """Has this module's distributions as methods, on a stream of its own."""

    def __init__(self, bit_generator: BitGenerator) -> None:
        self.bit_generator = bit_generator

    def spawn(self, n_children: int) -> list[Generator]:
        return [Generator(child) for child in self.bit_generator.spawn(n_children)]

    def _draw(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        return _calls.call(name, *args, **{**kwargs, "seed": self.bit_generator._stream.next()})

    def bytes(self, length: int) -> _builtins.bytes:
        """Random bytes, which are downloaded."""
        return _builtins.bytes(self.integers(0, 256, (length,), _np.uint8))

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
        self.bit_generator = seed if isinstance(seed, BitGenerator) else BitGenerator(seed)

    def get_state(self, legacy: bool = True) -> dict[str, Any]:
        return self.bit_generator.state

    def set_state(self, state: dict[str, Any]) -> None:
        self.bit_generator.state = state


class _SharedBits(BitGenerator):
    """That of this module's functions."""

    def __init__(self) -> None:
        """It has no state of its own."""

    @_functools.cached_property
    def _seed_seq(self) -> Any:  # type: ignore[override]
        """Made late, since numpy.random takes a third as long to import as this package."""
        return _np.random.SeedSequence(_streams.shared().root)

    _stream = property(lambda _: _streams.shared(), lambda _, stream: _streams.share(stream))


class _SharedState(RandomState):
    def __init__(self) -> None:
        self.bit_generator = _SharedBits()

    seed = staticmethod(seed)


_shared = _SharedState()
bytes, get_state, set_state = _shared.bytes, _shared.get_state, _shared.set_state


def get_random_state() -> RandomState:
    """The generator of this module's functions."""
    return _shared


def set_random_state(rs: RandomState) -> None:
    """Makes this module's functions go on with a generator's draws."""
    if not isinstance(rs, RandomState):
        raise TypeError(f"a RandomState is needed, not a {type(rs).__name__}")
    _streams.share(rs.bit_generator._stream)


def default_rng(seed: Any = None) -> Generator:
    if isinstance(seed, Generator):
        return seed
    return Generator(seed if isinstance(seed, BitGenerator) else BitGenerator(seed))


if TYPE_CHECKING:
    from ._stubs.random import *  # noqa: F403
else:
    __getattr__, __dir__ = _functions.expose(__name__, "random.")
