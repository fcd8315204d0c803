"""SciPy's modules, as cupyx.scipy has them."""

import importlib
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any

from .._queries import get_array_module as _get_module
from . import fft, fftpack, interpolate, linalg, ndimage, signal, spatial, special, stats

__all__ = [
    "fft",
    "fftpack",
    "get_array_module",
    "interpolate",
    "linalg",
    "ndimage",
    "signal",
    "sparse",
    "spatial",
    "special",
    "stats",
]


def get_array_module(*args: Any) -> ModuleType:
    """This module if any argument is an arrayd array or sparse matrix, and else SciPy."""
    ours = _get_module(*args).__name__ == "arrayd"
    return sys.modules[__name__] if ours else importlib.import_module("scipy")


if TYPE_CHECKING:
    from . import sparse
else:

    def __getattr__(name: str) -> ModuleType:
        """sparse has code of its own, which is imported only when it is wanted."""
        if name != "sparse":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return importlib.import_module(".sparse", __name__)
