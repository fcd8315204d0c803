"""cupy.cuda.device."""

from __future__ import annotations

from .. import _absent
from .._device import Device as Device, current_index


def get_device_id() -> int:
    """The position of the current device."""
    return current_index()


def get_compute_capability() -> str:
    """Of the current device."""
    return Device().compute_capability


__getattr__ = _absent.refuse_names(
    __name__, "get_cublas_handle get_cusolver_handle get_cusparse_handle"
)
