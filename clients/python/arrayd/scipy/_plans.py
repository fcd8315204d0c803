"""CuPy's plans of transforms, which are accepted and left on this side."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from numpy.lib.array_utils import normalize_axis_tuple

from .._functions import Function, expose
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


class Transform(Function):
    __doc__ = vars(Function)["__doc__"]  # a class does not inherit it

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if isinstance(kwargs.get("plan"), Plan | None):
            kwargs.pop("plan", None)
        return super().__call__(*args, **kwargs)


def expose_with_plans(
    module: str, prefix: str
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    find, public = expose(module, prefix)

    def find_transform(name: str) -> Any:
        found = find(name)
        if name.endswith(("fft", "fft2", "fftn")):
            found = vars(sys.modules[module])[name] = Transform(prefix + name)
        return found

    return find_transform, public
