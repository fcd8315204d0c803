"""Streams and events. All streams are one: an array is computed after those that it reads."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, ClassVar, Self

from .. import _absent, _errors
from .._device import Device, current_index

_entered: ContextVar[tuple[Stream, ...]] = ContextVar("arrayd streams", default=())


class Event:
    """A moment by this machine's clock, once all earlier work is done."""

    done = True  # since recording waits

    def __init__(
        self, block: bool = False, disable_timing: bool = False, interprocess: bool = False
    ) -> None:
        if interprocess:
            raise _errors.no_equivalent("an event between processes")
        self.time: float | None = None
        self.device_id = current_index()

    def record(self, stream: Stream | None = None) -> None:
        Device().synchronize()
        self.time = time.perf_counter()

    def synchronize(self) -> None:
        """Recording has waited already."""


def get_elapsed_time(start_event: Event, end_event: Event) -> float:
    """In milliseconds."""
    if start_event.time is None or end_event.time is None:
        raise _errors.DeviceError("both events must have been recorded")
    return 1000 * (end_event.time - start_event.time)


class Stream:
    """The work on a device, which runs in the order of the calls."""

    null: ClassVar[Stream]
    ptds: ClassVar[Stream]

    def __init__(
        self,
        null: bool = False,
        non_blocking: bool = False,
        ptds: bool = False,
        priority: int | None = None,
    ) -> None:
        self.device_id = -1 if null or ptds else current_index()
        self.is_non_blocking, self.priority = non_blocking, priority or 0

    def __enter__(self) -> Self:
        _entered.set((*_entered.get(), self))
        return self

    def __exit__(self, *_: object) -> None:
        _entered.set(_entered.get()[:-1])

    def use(self) -> Self:
        """Makes it this thread's stream."""
        _entered.set((*_entered.get()[:-1], self))
        return self

    @property
    def ptr(self) -> int:
        raise _errors.no_equivalent("a stream's pointer")

    @property
    def done(self) -> bool:
        """True, once it has waited for the work."""
        self.synchronize()
        return True

    def synchronize(self) -> None:
        Device(None if self.device_id < 0 else self.device_id).synchronize()

    def record(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record(self)
        return event

    def wait_event(self, event: Event) -> None:
        """All that came before the event is done already."""

    def launch_host_func(self, callback: Callable[[Any], object], arg: Any) -> None:
        """Calls it once the work so far is done."""
        self.synchronize()
        callback(arg)

    def add_callback(self, callback: Callable[[Stream, int, Any], object], arg: Any) -> None:
        self.launch_host_func(lambda given: callback(self, 0, given), arg)

    def is_capturing(self) -> bool:
        return False

    def begin_capture(self, mode: Any = None) -> None:
        raise _errors.NoEquivalentError(
            "a stream cannot be captured in arrayd; @arrayd.remote runs a loop without Python"
        )


Stream.null, Stream.ptds = Stream(null=True), Stream(ptds=True)


def get_current_stream(device_id: int = -1) -> Stream:
    return (_entered.get() or (Stream.null,))[-1]


__getattr__ = _absent.refuse_names(__name__, "ExternalStream")
