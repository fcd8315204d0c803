"""cupyx.profiler, by this machine's clock."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from .._device import Device


class _PerfCaseResult:
    """In seconds: `cpu_times` until each call returned, and for each device `gpu_times` until its
    work was done."""

    def __init__(self, name: str, times: np.ndarray[Any, Any], devices: Sequence[int]) -> None:
        self.name, self.cpu_times, self.gpu_times = name, times[0], times[1:]
        self._devices = devices

    def to_str(self, show_gpu: bool = False) -> str:
        rows = {"CPU": self.cpu_times}
        if show_gpu:
            rows |= {f"GPU-{i}": row for i, row in zip(self._devices, self.gpu_times, strict=True)}
        figures = [
            f"{name}: {us.mean():9.3f} us +/- {us.std():.3f} "
            f"(min: {us.min():.3f} / max: {us.max():.3f}) us"
            for name, us in ((name, 1e6 * row) for name, row in rows.items())
        ]
        return f"{self.name:<20}: {'    '.join(figures)}"

    def __str__(self) -> str:
        return self.to_str(show_gpu=True)

    __repr__ = __str__


def benchmark(
    func: Callable[..., Any],
    args: tuple[Any, ...] = (),
    kwargs: dict[str, Any] | None = None,
    n_repeat: int = 10000,
    *,
    name: str | None = None,
    n_warmup: int = 10,
    max_duration: float = math.inf,
    devices: tuple[int, ...] | None = None,
) -> _PerfCaseResult:
    """Times calls of a function. Each result is held until it has been computed."""
    if not callable(func) or not isinstance(args, tuple) or n_repeat < 1:
        raise ValueError("benchmark takes a function, a tuple of arguments and n_repeat above 0")
    devices = (Device().id,) if devices is None else devices

    def measure() -> list[float]:
        began = time.perf_counter()
        result = func(*args, **kwargs or {})
        times = [time.perf_counter() - began]
        for index in devices:
            Device(index).synchronize()
            times.append(time.perf_counter() - began)
        del result
        return times

    for _ in range(n_warmup):
        measure()
    rows: list[list[float]] = []
    end = time.perf_counter() + max_duration
    while len(rows) < n_repeat and not (rows and time.perf_counter() > end):
        rows.append(measure())
    return _PerfCaseResult(name or str(getattr(func, "__name__", func)), np.array(rows).T, devices)


@contextmanager
def time_range(
    message: str | None = None,
    color_id: int | None = None,
    argb_color: int | None = None,
    sync: bool = False,
) -> Iterator[None]:
    """A context or a decorator. Nothing records the range; `sync` waits at both of its ends."""
    if sync:
        Device().synchronize()
    yield
    if sync:
        Device().synchronize()


def profile() -> Any:
    """A profiler must run on the server, so this only waits for the work at both ends."""
    return time_range(sync=True)
