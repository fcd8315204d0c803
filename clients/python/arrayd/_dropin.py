"""Makes `import cupy` and `import cupyx` give this package."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

CUPY_VERSION = "14.0.0"  # whose names these are

# The longest names come first.
_ALIASES = {
    "cupy_backends.cuda.api": "arrayd.cuda",
    "cupy_backends.cuda": "arrayd.cuda",
    "cupy_backends": "arrayd",
    "cupyx.scipy": "arrayd.scipy",
    "cupyx": "arrayd.cupyx",
    "cupy": "arrayd",
}


def _translate(name: str) -> str | None:
    for theirs, ours in _ALIASES.items():
        if name == theirs or name.startswith(f"{theirs}."):
            return ours + name.removeprefix(theirs)
    return None


class _Importer:
    """Gives one module under both names, so that there is one class of arrays."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if (ours := _translate(name)) is None:
            return None
        try:
            importlib.import_module(ours)
        except ModuleNotFoundError as error:
            if error.name != ours:
                raise
            message = f"No module named {name!r}: arrayd stands in for CuPy here, and lacks it"
            raise ModuleNotFoundError(message, name=name) from None
        loader: Any = self
        return ModuleSpec(name, loader)

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = sys.modules[_translate(module.__name__) or ""]

    def __reduce__(self) -> tuple[Any, ...]:
        return install_as_cupy, ()


def _pass_to_children(importer: _Importer) -> None:
    """A process that multiprocessing spawns imports the main module anew, and so CuPy."""
    from multiprocessing import spawn

    prepare = spawn.get_preparation_data
    vars(spawn)["get_preparation_data"] = lambda name: {"arrayd": importer, **prepare(name)}


def install_as_cupy() -> None:
    """From now on, `import cupy` and `import cupyx` give arrayd, in libraries too.

    `__version__` then is that of the CuPy which it stands in for, since libraries check that.
    """
    package = sys.modules["arrayd"]
    for name in ("cupy", "cupyx"):
        module = sys.modules.get(name)
        if module is not None and module.__name__ != _translate(name):
            raise RuntimeError(
                f"the real {name} is already imported, from {getattr(module, '__file__', None)}; "
                "call arrayd.install_as_cupy() before anything imports it, or run the program "
                "with `python -m arrayd`"
            )
    if not any(isinstance(each, _Importer) for each in sys.meta_path):
        sys.meta_path.insert(0, importer := _Importer())
        _pass_to_children(importer)
    vars(package)["__version__"] = CUPY_VERSION
    sys.modules["cupy"] = package
