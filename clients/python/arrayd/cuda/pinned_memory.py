"""Host memory for transfers. The server has the pinned blocks, so this side's is ordinary."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np


class PinnedMemoryPointer(bytearray):
    """A buffer, such as numpy.frombuffer takes."""

    def size(self) -> int:
        return len(self)

    @property
    def ptr(self) -> int:
        return int(np.frombuffer(self, np.uint8).ctypes.data)


def alloc_pinned_memory(size: int) -> PinnedMemoryPointer:
    return PinnedMemoryPointer(size)


class PinnedMemoryPool:
    """It keeps no block: each is freed when Python drops it."""

    def __init__(self, allocator: Any = None) -> None:
        pass

    def malloc(self, size: int) -> PinnedMemoryPointer:
        return alloc_pinned_memory(size)

    def n_free_blocks(self) -> int:
        return 0

    def free_all_blocks(self) -> None:
        pass


_default = PinnedMemoryPool()


def get_default_pinned_memory_pool() -> PinnedMemoryPool:
    return _default


def set_pinned_memory_allocator(allocator: Callable[[int], Any] | None = None) -> None:
    """Transfers take no pinned memory on this side, so it is never called."""
