"""The memory of this process's arrays, which the server allocates."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from .. import _absent, _device, _errors, _pieces, _recording
from .._errors import OutOfMemoryError as OutOfMemoryError
from .._graph import LARGE_BYTES, SMALL_BYTES


class MemoryPool:
    """This process's arrays on the current device. Every pool is that same one."""

    def __init__(self, allocator: Any = None) -> None:
        _check_allocator(allocator)

    def malloc(self, size: int) -> Any:
        raise _errors.no_equivalent("raw memory")

    def used_bytes(self) -> int:
        """In arrays that this process holds, whether or not they have been computed. One of up to
        4 KiB may lie on this side, and does not count then."""
        place = _device.find_place()
        _pieces.flush(place, everything=True)
        return _recording.count_pooled(place)

    def free_bytes(self) -> int:
        """In arrays that Python has dropped, and that the server has yet to be told of."""
        place = _device.find_place()
        return sum([each.nbytes for each in place.workspace.dropped if each.place is place])

    def n_free_blocks(self) -> int:
        place = _device.find_place()
        return sum([each.place is place for each in place.workspace.dropped])

    def total_bytes(self) -> int:
        return self.used_bytes() + self.free_bytes()

    def free_all_blocks(self, stream: Any = None) -> None:
        """Frees at once what Python has dropped."""
        place = _device.find_place()
        _pieces.flush(place, everything=True)
        place.workspace.release()

    def get_limit(self) -> int:
        """The one that was set, or else the server's for all of its clients."""
        place = _device.find_place()
        return int(place.pool_limit or place.capacity)

    def set_limit(self, size: int | None = None, fraction: float | None = None) -> None:
        """A new array that would take more raises OutOfMemoryError at its call. 0 is no limit."""
        if (size is None) == (fraction is None):
            raise ValueError("give either size or fraction")
        if (size or 0) < 0 or not 0 <= (fraction or 0) <= 1:
            raise ValueError("a size is not negative, and a fraction is from 0 to 1")
        place = _device.find_place()
        place.pool_limit = int(size or (fraction or 0) * place.capacity)
        place.watched_bytes = SMALL_BYTES if place.pool_limit else LARGE_BYTES


class MemoryAsyncPool(MemoryPool):
    def __init__(self, pool_handles: Any = "current") -> None:
        pass


def malloc_managed(size: int) -> Any:
    """Only as an allocator. The server moves idle arrays to its host when a device is full."""
    raise _errors.no_equivalent("raw memory")


def malloc_async(size: int) -> Any:
    """Only as an allocator. The server's is such a one."""
    raise _errors.no_equivalent("raw memory")


def _check_allocator(allocator: Any) -> None:
    is_pools = isinstance(getattr(allocator, "__self__", None), MemoryPool)
    if not is_pools and allocator not in (None, malloc_managed, malloc_async):
        raise _errors.no_equivalent("an allocator of this process")


_default = MemoryPool()
_allocator: list[Callable[[int], Any] | None] = [_default.malloc]


def get_default_memory_pool() -> MemoryPool:
    return _default


def set_allocator(allocator: Callable[[int], Any] | None = None) -> None:
    """Takes CuPy's own allocators, all of which stand for the server's."""
    _check_allocator(allocator)
    _allocator[0] = allocator


def get_allocator() -> Callable[[int], Any] | None:
    return _allocator[0]


@contextmanager
def using_allocator(allocator: Callable[[int], Any] | None = None) -> Iterator[None]:
    before = get_allocator()
    set_allocator(allocator)
    try:
        yield
    finally:
        set_allocator(before)


__getattr__ = _absent.refuse_names(
    __name__, "alloc BaseMemory Memory MemoryAsync ManagedMemory UnownedMemory MemoryPointer"
)
