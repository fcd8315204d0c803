"""What CuPy programs use of cupy.cuda. The server has the streams and the memory."""

from __future__ import annotations

from .. import _absent, _session
from .._errors import UnreachableError
from . import (
    compiler as compiler,
    cufft as cufft,
    device as device,
    driver as driver,
    memory as memory,
    nvtx as nvtx,
    pinned_memory as pinned_memory,
    profiler as profiler,
    runtime as runtime,
    stream as stream,
)
from .device import Device as Device, get_device_id as get_device_id
from .memory import (
    MemoryAsyncPool as MemoryAsyncPool,
    MemoryPool as MemoryPool,
    get_allocator as get_allocator,
    malloc_async as malloc_async,
    malloc_managed as malloc_managed,
    set_allocator as set_allocator,
    using_allocator as using_allocator,
)
from .pinned_memory import (
    PinnedMemoryPointer as PinnedMemoryPointer,
    PinnedMemoryPool as PinnedMemoryPool,
    alloc_pinned_memory as alloc_pinned_memory,
    set_pinned_memory_allocator as set_pinned_memory_allocator,
)
from .runtime import runtimeGetVersion as get_local_runtime_version  # noqa: F401
from .stream import (
    Event as Event,
    Stream as Stream,
    get_current_stream as get_current_stream,
    get_elapsed_time as get_elapsed_time,
)


def is_available() -> bool:
    """Whether a server answers."""
    try:
        _session.current().request("GET", "/v1/info")
    except UnreachableError:
        return False
    return True


def get_cuda_path() -> None:
    """This machine needs no CUDA."""


__getattr__ = _absent.refuse_names(
    __name__,
    "alloc BaseMemory Memory MemoryAsync ManagedMemory UnownedMemory MemoryPointer MemoryHook "
    "PythonFunctionAllocator CFunctionAllocator ExternalStream Graph get_cublas_handle",
)
