"""SciPy's modules, as cupyx.scipy has them."""

import importlib
import sys
from types import ModuleType
from typing import Any

from .._array import ndarray
from . import fft, fftpack, interpolate, linalg, ndimage, signal, spatial, special, stats

__all__ = [
    "fft",
    "fftpack",
    "get_array_module",
    "interpolate",
    "linalg",
    "ndimage",
    "signal",
    "spatial",
    "special",
    "stats",
]


def get_array_module(*args: Any) -> ModuleType:
    """This module if any argument is an arrayd array, and else SciPy."""
    ours = any(isinstance(arg, ndarray) for arg in args)
    return sys.modules[__name__] if ours else importlib.import_module("scipy")
