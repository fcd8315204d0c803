"""Runs a CuPy program on an arrayd server, which ARRAYD_URL names.

usage: python -m arrayd SCRIPT [ARGUMENT...]
       python -m arrayd -m MODULE [ARGUMENT...]
       python -m arrayd -c CODE [ARGUMENT...]
"""

from __future__ import annotations

import os
import runpy
import sys
from types import ModuleType

from ._dropin import install_as_cupy


def main(arguments: list[str]) -> None:
    first = arguments[0] if arguments else ""
    if first in ("-h", "--help"):
        print(__doc__, end="")
        return
    if not first or (first.startswith("-") and not (first in ("-m", "-c") and arguments[1:])):
        print(__doc__, end="", file=sys.stderr)
        raise SystemExit(2)
    install_as_cupy()
    if first == "-m":
        sys.argv[:] = arguments[1:]
        runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
    elif first == "-c":
        sys.argv[:] = ["-c", *arguments[2:]]
        module = sys.modules["__main__"] = ModuleType("__main__")
        exec(compile(arguments[1], "<string>", "exec"), vars(module))
    elif os.path.exists(first):
        sys.argv[:] = arguments
        if not sys.flags.safe_path:  # as for `python SCRIPT`
            sys.path[0] = os.path.dirname(os.path.realpath(first))
        runpy.run_path(first, run_name="__main__")
    else:
        print(f"python -m arrayd: there is no file {first!r}", file=sys.stderr)
        raise SystemExit(2)


if __name__ == "__main__":
    main(sys.argv[1:])
