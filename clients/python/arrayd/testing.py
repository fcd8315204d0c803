"""numpy.testing's assertions, which download the arrays that they compare."""

from __future__ import annotations

from typing import Any

from ._array import ndarray as _ndarray


def __getattr__(name: str) -> Any:
    if not name.startswith("assert_"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import numpy.testing

    check = getattr(numpy.testing, name)

    def on_host(*args: Any, **kwargs: Any) -> Any:
        return check(*[arg.get() if isinstance(arg, _ndarray) else arg for arg in args], **kwargs)

    return on_host
