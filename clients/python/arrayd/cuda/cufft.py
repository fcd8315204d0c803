"""Plans of Fourier transforms. The server makes and caches the real ones."""

from __future__ import annotations

from typing import Any, Self

from .. import _errors


class CuFFTError(_errors.ServerError):
    pass


class Plan:
    """Describes a transform. Each finds its plan by itself, so using one changes nothing."""

    def __init__(self, shape: tuple[int, ...], axes: tuple[int, ...], value_type: str) -> None:
        self.shape, self.axes, self.value_type = shape, axes, value_type

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def fft(self, *args: Any) -> None:
        raise _errors.NoEquivalentError("a plan cannot run by itself in arrayd; call fft.fftn")


class Plan1d(Plan):
    pass


class PlanNd(Plan):
    pass
