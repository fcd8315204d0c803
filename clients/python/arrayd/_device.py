"""A server's devices, by their positions in its list."""

from __future__ import annotations

import operator
from contextvars import ContextVar
from typing import Any, Self

from . import _program, _session

# The device in use comes last. It is empty until one is chosen, and starts so in each thread.
_entered: ContextVar[tuple[int, ...]] = ContextVar("arrayd devices", default=())


def chosen_index() -> int | None:
    entered = _entered.get()
    return entered[-1] if entered else None


def current_index() -> int:
    return chosen_index() or 0


def as_index(device: Any) -> int:
    """Of a Device, a position, or a name that the server gives, such as 'cuda:1'."""
    if isinstance(device, Device):
        return device.id
    session = _session.current()
    if not isinstance(device, str):
        session.device_name(operator.index(device))
        return operator.index(device)
    names: list[str] = session.info["devices"]
    for index, name in enumerate(names):
        if device in (name, name.partition(":")[0]):
            return index
    raise ValueError(f"there is no device {device!r}: {session.url} has {', '.join(names)}")


class Device:
    """Within `with Device(1):`, new arrays are made on the server's second device."""

    __slots__ = ("id",)

    def __init__(self, device: Device | int | str | None = None) -> None:
        self.id: int
        if isinstance(device, Device | str):
            self.id = as_index(device)
        else:
            self.id = current_index() if device is None else operator.index(device)

    def __repr__(self) -> str:
        return f"<arrayd Device {self.id}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and other.id == self.id

    def __hash__(self) -> int:
        return hash(self.id)

    def __int__(self) -> int:
        return self.id

    def __enter__(self) -> Self:
        _entered.set((*_entered.get(), as_index(self.id)))
        return self

    def __exit__(self, *_: object) -> None:
        _entered.set(_entered.get()[:-1])

    def use(self) -> Self:
        """Makes it this thread's device."""
        _entered.set((*_entered.get()[:-1], as_index(self.id)))
        return self

    def synchronize(self) -> None:
        """Computes the arrays on it that this process holds."""
        _program.synchronize(self.id)

    def describe(self) -> dict[str, Any]:
        """Its entry in the server's /v1/devices, once what Python has dropped is freed."""
        session = _session.current()
        session.device_name(self.id)
        session.keeper.release()
        return dict(session.request("GET", "/v1/devices")["devices"][self.id])

    @property
    def compute_capability(self) -> str:
        """Such as '90', or empty for a CPU."""
        return str(self.describe()["compute_capability"] or "").replace(".", "")

    @property
    def mem_info(self) -> tuple[int, int]:
        """The free and total bytes within the server's limit."""
        about = self.describe()
        return about["memory_limit"] - about["memory_used"], about["memory_limit"]
