"""Compiles the modules that every operation goes through, where a C compiler works.

Otherwise, or with ARRAYD_PURE=1, the same source is installed as it is. The .pxd files give the
compiler types, and change no behaviour.
"""

import os
import tempfile
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Distribution, Extension, setup
from setuptools.errors import BaseError, CCompilerError

COMPILED = """
    _bodies _calls _graph _indexing _layout _operators _pieces _program _recording _rules _storage
    _views _workspace _writing
""".split()  # noqa: SIM905
DIRECTIVES = {"language_level": 3, "annotation_typing": False, "auto_pickle": False}
FLAGS = [] if os.name == "nt" else ["-O2", "-g0"]


def can_compile() -> bool:
    """The modules depend on each other's layouts, so it is all of them or none."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "trial.c")
        source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_trial(void) { return 0; }\n")
        trial = Distribution({"ext_modules": [Extension("trial", [str(source)])]})
        trial.get_option_dict("build_ext").update(build_lib=("", folder), build_temp=("", folder))
        try:
            trial.run_command("build_ext")
        except (BaseError, CCompilerError):
            return False
    return True


def list_extensions() -> list[Extension]:
    if os.environ.get("ARRAYD_PURE") == "1" or not can_compile():
        return []
    modules = [
        Extension(f"arrayd.{name}", [f"arrayd/{name}.py"], extra_compile_args=FLAGS)
        for name in COMPILED
    ]
    return cythonize(modules, build_dir="build/c", compiler_directives=DIRECTIVES, quiet=True)


setup(ext_modules=list_extensions(), options={"build_ext": {"parallel": os.cpu_count()}})
