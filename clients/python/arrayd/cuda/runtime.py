"""cupy.cuda.runtime's questions, asked of the server. Its devices count even if they are CPUs."""

from __future__ import annotations

from typing import Any

from .. import _absent, _session
from .._device import Device, as_index
from .._errors import CUDARuntimeError as CUDARuntimeError

is_hip = False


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
    about, attributes = Device(device).describe(), Device(device).attributes
    major, minor = map(int, (about["compute_capability"] or "0.0").split("."))
    found = {name[0].lower() + name[1:]: value for name, value in attributes.items()}
    if "MaxSharedMemoryPerBlock" in attributes:
        found["sharedMemPerBlock"] = attributes["MaxSharedMemoryPerBlock"]
    name, memory = about["model"].encode(), about["memory_total"]
    return {"name": name, "totalGlobalMem": memory, "major": major, "minor": minor, **found}


def deviceCanAccessPeer(device: int, peerDevice: int) -> int:
    """1 for two devices: the server copies an operand to where it is needed."""
    return int(as_index(device) != as_index(peerDevice))


def deviceEnablePeerAccess(peerDevice: int) -> None:
    """It is always on."""
    as_index(peerDevice)


def profilerStart() -> None:
    """A profiler must run on the server, so this only waits for the work so far."""
    deviceSynchronize()


profilerStop = profilerStart

__getattr__ = _absent.refuse_names(
    __name__,
    "malloc mallocManaged mallocAsync free freeAsync hostAlloc hostRegister hostUnregister "
    "freeHost memcpy memcpyAsync memcpyPeer memcpyPeerAsync memcpy2D memset memsetAsync "
    "memPrefetchAsync memAdvise pointerGetAttributes ipcGetMemHandle ipcOpenMemHandle "
    "ipcCloseMemHandle streamCreate streamSynchronize deviceSetLimit "
    "deviceGetLimit deviceGetPCIBusId",
)
