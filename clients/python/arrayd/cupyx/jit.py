"""cupyx.jit is left out. Its decorator can be applied, so that a library can still be imported."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn


class _LeftOutError(NotImplementedError, AttributeError):
    def __init__(self, what: str) -> None:
        super().__init__(
            f"{what} needs cupyx.jit, which arrayd leaves out; write it with vectorize or "
            "ElementwiseKernel"
        )


class _Kernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = function.__name__

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise _LeftOutError(f"the kernel {self._name!r}")

    def __getitem__(self, launch: Any) -> _Kernel:
        return self


def rawkernel(*, mode: str = "cuda", device: bool = False) -> type[_Kernel]:
    """Running what it decorates raises NotImplementedError."""
    return _Kernel


def __getattr__(name: str) -> NoReturn:
    raise _LeftOutError(f"jit.{name}")
