"""The part of cupyx.scipy.fftpack that makes plans, and its complex transforms."""

from __future__ import annotations

from typing import Any

from numpy.lib.array_utils import normalize_axis_tuple

from .. import fft as _numpys
from ..cuda.cufft import Plan, Plan1d, PlanNd


def get_fft_plan(a: Any, shape: Any = None, axes: Any = None, value_type: str = "C2C") -> Plan:
    """Describes the transform of such an array, for `plan=` or `with`."""
    if value_type not in ("C2C", "R2C", "C2R"):
        raise ValueError(f"value_type is 'C2C', 'R2C' or 'C2R', not {value_type!r}")
    lengths = (
        None if shape is None else tuple(shape) if isinstance(shape, tuple | list) else (shape,)
    )
    if axes is None:
        axes = range(-len(lengths) if lengths else -a.ndim, 0)
    axes = normalize_axis_tuple(axes, a.ndim)
    if lengths is not None and len(lengths) != len(axes):
        raise ValueError("shape and axes have different lengths")
    kind = Plan1d if len(axes) == 1 else PlanNd
    return kind(lengths or tuple(a.shape[axis] for axis in axes), axes, value_type)


def _transform(name: str) -> Any:
    def transform(
        x: Any, *args: Any, overwrite_x: bool = False, plan: Any = None, **kwargs: Any
    ) -> Any:
        if "shape" in kwargs:
            kwargs["s"] = kwargs.pop("shape")
        return getattr(_numpys, name)(x, *args[:2], **kwargs)

    transform.__name__ = transform.__qualname__ = name
    transform.__doc__ = f"fft.{name}, with the arguments of scipy.fftpack."
    return transform


fft, fft2, fftn = map(_transform, ("fft", "fft2", "fftn"))
ifft, ifft2, ifftn = map(_transform, ("ifft", "ifft2", "ifftn"))
