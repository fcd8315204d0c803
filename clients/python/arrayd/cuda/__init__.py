"""What CuPy programs use of cupy.cuda. The server has the streams and the memory pool."""

from __future__ import annotations

import time
from typing import Any, ClassVar, Self

from .. import _session
from .._device import Device
from .._errors import UnreachableError
from . import runtime

__all__ = ["Device", "Event", "Stream", "get_current_stream", "get_elapsed_time", "runtime"]


def is_available() -> bool:
    """Whether a server answers."""
    try:
        _session.current().request("GET", "/v1/info")
    except UnreachableError:
        return False
    return True


class Event:
    """A moment by this machine's clock, once all earlier work is done."""

    def __init__(self, block: bool = False, disable_timing: bool = False) -> None:
        self.time: float | None = None

    def record(self, stream: Stream | None = None) -> None:
        Device().synchronize()
        self.time = time.perf_counter()

    def synchronize(self) -> None:
        """Recording has waited already."""


def get_elapsed_time(start_event: Event, end_event: Event) -> float:
    """In milliseconds."""
    if start_event.time is None or end_event.time is None:
        raise ValueError("both events must have been recorded")
    return 1000 * (end_event.time - start_event.time)


class Stream:
    """All streams are one: an array is computed after those that it reads."""

    null: ClassVar[Stream]

    def __init__(self, null: bool = False, non_blocking: bool = False) -> None:
        pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def use(self) -> Self:
        return self

    def synchronize(self) -> None:
        Device().synchronize()

    def record(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record()
        return event


Stream.null = Stream()


def get_current_stream() -> Stream:
    return Stream.null


class MemoryPool:
    """The current device's memory, for all of the server's clients."""

    def used_bytes(self) -> int:
        return int(Device().describe()["memory_used"])

    def total_bytes(self) -> int:
        return int(Device().describe()["memory_reserved"])

    def get_limit(self) -> int:
        return int(Device().describe()["memory_limit"])

    def free_all_blocks(self) -> None:
        """Frees at once what Python has dropped."""
        _session.current().keeper.release()


def get_default_memory_pool() -> MemoryPool:
    return MemoryPool()


def fuse(function: Any = None, *, kernel_name: str | None = None) -> Any:
    """Gives the function back, since every chain of operations is fused."""
    return fuse if function is None else function
