"""cupy.cuda.runtime's questions, asked of the server. Its devices count even if they are CPUs."""

from __future__ import annotations

from typing import Any

from .. import _session
from .._device import Device


def _version(field: str) -> int:
    major, _, minor = (_session.current().info[field] or "0.0").partition(".")
    return 1000 * int(major) + 10 * int(minor)


def runtimeGetVersion() -> int:
    """Such as 13000, or 0 for a server without CUDA."""
    return _version("cuda_runtime")


def driverGetVersion() -> int:
    return _version("cuda_driver")


def getDeviceCount() -> int:
    return len(_session.current().info["devices"])


def getDevice() -> int:
    return Device().id


def setDevice(device: int) -> None:
    Device(device).use()


def deviceSynchronize() -> None:
    Device().synchronize()


def memGetInfo() -> tuple[int, int]:
    return Device().mem_info


def getDeviceProperties(device: int) -> dict[str, Any]:
    about = Device(device).describe()
    major, minor = map(int, (about["compute_capability"] or "0.0").split("."))
    name, memory = about["model"].encode(), about["memory_total"]
    return {"name": name, "totalGlobalMem": memory, "major": major, "minor": minor}
