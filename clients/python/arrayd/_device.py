"""A server's devices, by their positions in its list."""

from __future__ import annotations

import operator
from contextvars import ContextVar
from typing import Any, Self

from . import _program, _session
from ._errors import DeviceError
from ._workspace import Place, Workspace

# The device in use comes last. It is empty until one is chosen, and starts so in each thread.
_entered: ContextVar[tuple[int, ...]] = ContextVar("arrayd devices", default=())


def chosen_index() -> int | None:
    entered = _entered.get()
    return entered[-1] if entered else None


def current_index() -> int:
    return chosen_index() or 0


def find_place(index: int | None = None, workspace: Workspace | None = None) -> Place:
    """By default, the current device of the current session."""
    index = current_index() if index is None else index
    if workspace is None:
        return _session.current().place(index)
    if index >= len(workspace.places):
        raise DeviceError(f"there is no device {index} at {workspace.link.url}")
    return workspace.places[index]


def index_of(place: Place) -> int:
    return place.index if place.name else current_index()


def as_index(device: Any) -> int:
    """Of a Device, a position, or a name that the server gives, such as 'cuda:1'."""
    if isinstance(device, Device):
        return device.id
    session = _session.current()
    if not isinstance(device, str):
        session.place(operator.index(device))
        return operator.index(device)
    names: list[str] = session.info["devices"]
    for index, name in enumerate(names):
        if device in (name, name.partition(":")[0]):
            return index
    raise DeviceError(f"there is no device {device!r}: {session.url} has {', '.join(names)}")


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
        for workspace in _session.list_workspaces():
            for place in workspace.places[self.id : self.id + 1]:
                _program.synchronize(place)

    def describe(self) -> dict[str, Any]:
        """Its entry in the server's /v1/devices, once what Python has dropped is freed."""
        session = _session.current()
        session.place(self.id)
        session.workspace.release()
        return dict(session.request("GET", "/v1/devices")["devices"][self.id])

    @property
    def compute_capability(self) -> str:
        """Such as '90', or '00' for a CPU."""
        return str(self.describe()["compute_capability"] or "0.0").replace(".", "")

    @property
    def attributes(self) -> dict[str, int]:
        """Some of CUDA's, by CuPy's names. A CPU has only its count of threads."""
        about = self.describe()
        found = {"MultiProcessorCount": about["processors"]}
        if about["compute_capability"]:
            major, minor = map(int, about["compute_capability"].split("."))
            found |= {"ComputeCapabilityMajor": major, "ComputeCapabilityMinor": minor}
            found |= {
                "WarpSize": 32,
                "MaxThreadsPerBlock": 1024,
                "MaxSharedMemoryPerBlock": 48 << 10,
            }
        return found

    @property
    def mem_info(self) -> tuple[int, int]:
        """The free and total bytes within the server's limit."""
        about = self.describe()
        return about["memory_limit"] - about["memory_used"], about["memory_limit"]
