"""scipy.fft, from the server's table. It is also a backend: scipy.fft.set_backend(this module)."""

from __future__ import annotations

from typing import Any

from .. import fft as _numpys
from .fftpack import get_fft_plan as get_fft_plan

__ua_domain__ = "numpy.scipy.fft"
_HINTS = ("overwrite_x", "workers", "plan")  # which change no result


def __getattr__(name: str) -> Any:
    function = getattr(_numpys, name)
    if name.startswith("_") or not name.endswith(("fft", "fft2", "fftn")):
        return function

    def transform(x: Any, *args: Any, **kwargs: Any) -> Any:
        return function(x, *args[:3], **{k: v for k, v in kwargs.items() if k not in _HINTS})

    transform.__name__ = transform.__qualname__ = name
    transform.__doc__ = function.__doc__
    globals()[name] = transform
    return transform


def __dir__() -> list[str]:
    return dir(_numpys)


def __ua_function__(method: Any, args: Any, kwargs: Any) -> Any:
    if not hasattr(_numpys, method.__name__):
        return NotImplemented
    return __getattr__(method.__name__)(*args, **kwargs)
