"""CuPy's names that need the GPU to be in this process. They can be imported, but not used."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from ._errors import no_equivalent


def refuse_names(module: str, names: str) -> Callable[[str], Any]:
    """A module's __getattr__. Each name is a class, so that annotations and isinstance work."""

    @functools.cache
    def find(name: str) -> Any:
        if name not in names.split():
            raise AttributeError(f"module {module!r} has no attribute {name!r}")

        def create(cls: type, *args: Any, **kwargs: Any) -> Any:
            raise no_equivalent(f"{module.replace('arrayd', 'cupy')}.{name}")

        return type(name, (), {"__new__": create, "__module__": module})

    return find
