"""Rewrites arrayd/_stubs from a server's table, for type checkers and editors.

build/venv/bin/python clients/python/tests/stubs.py
"""

import ast
import keyword
import subprocess
import sys
import textwrap
from pathlib import Path

CLIENT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(CLIENT), str(CLIENT.parents[1] / "tests/e2e")]

from harness import Server  # noqa: E402

from arrayd import _calls, _functions, _table  # noqa: E402

FOLDER = CLIENT / "arrayd/_stubs"
# By each table's prefix, the module that has its functions.
MODULES = {
    "": "__init__",
    "fft": "fft/__init__",
    "linalg": "linalg",
    "random": "random",
    "lib.stride_tricks": "lib/stride_tricks",
    "polynomial.polynomial": "polynomial/polynomial",
    "polynomial.polyutils": "polynomial/polyutils",
    "ndimage": "scipy/ndimage",
    "signal": "scipy/signal/__init__",
    "signal.windows": "scipy/signal/windows",
    "special": "scipy/special",
    "scipy.fft": "scipy/fft",
    "scipy.fftpack": "scipy/fftpack",
    "scipy.interpolate": "scipy/interpolate",
    "scipy.linalg": "scipy/linalg",
    "scipy.sparse": "scipy/sparse/__init__",
    "scipy.sparse.csgraph": "scipy/sparse/csgraph",
    "scipy.sparse.linalg": "scipy/sparse/linalg",
    "scipy.stats": "scipy/stats",
    "spatial": "scipy/spatial/__init__",
    "spatial.distance": "scipy/spatial/distance",
}
HEAD = "# Written by tests/stubs.py from the server's table.\nfrom typing import Any\n\n"
UFUNC_COUNTS = "    nin: int\n    nout: int\n    nargs: int\n"
# These give one array, whatever their arguments.
ARRAY_FAMILIES = ("Creation", "Products", "Fourier transforms", "Running totals", "Image filters")
ARRAY_NAMES = "reshape ravel flatten transpose T matrix_transpose squeeze swapaxes flip concatenate"
ARRAY_NAMES += " stack vstack hstack arange take repeat tile argsort sort expand_dims view diagonal"


def list_defined(*files):
    """The names that the client's own source gives a value."""
    names = set()
    for file in files:
        for node in ast.walk(ast.parse((CLIENT / f"arrayd/{file}.py").read_text())):
            if isinstance(node, ast.alias):
                names.add(node.asname or node.name)
            elif isinstance(node, ast.FunctionDef | ast.ClassDef):
                names.add(node.name)
            elif isinstance(node, ast.Assign):
                names.update(each.id for each in node.targets if isinstance(each, ast.Name))
    return names


def write_function(name, row, array, is_method=False):
    given = ast.parse(f"lambda {row.parameters}: 0", mode="eval").body.args
    given.defaults = [
        ast.Constant(...) if isinstance(each, ast.Name | ast.Attribute) else each
        for each in given.defaults
    ]
    parameters = [each for each in ast.walk(given) if isinstance(each, ast.arg)]
    for each in parameters:
        each.annotation = ast.Name("Any")
    if is_method == "instance":
        (given.posonlyargs or given.args)[0].arg = "self"
        (given.posonlyargs or given.args)[0].annotation = None
    elif is_method:
        (given.posonlyargs or given.args).insert(0, ast.arg("self"))
    short = row.name.removeprefix("ndarray.")
    is_array = (row.elementwise or row.reduces) and short not in ("where", "average")
    is_array = is_array or row.family in ARRAY_FAMILIES or short in ARRAY_NAMES.split()
    is_array = is_array and row.name not in ("ndarray.sort", "einsum_path")
    help = textwrap.fill(
        row.help.replace("\\", "\\\\").replace('"', "'"), 84, subsequent_indent="    "
    )
    return (
        f'def {name}({ast.unparse(given)}) -> {array if is_array else "Any"}:\n    """{help}"""\n'
    )


def list_rows(table, prefix, left_out):
    for full, row in table.items():
        owner, _, name = full.rpartition(".")
        is_wanted = owner == prefix and name not in left_out and not keyword.iskeyword(name)
        if is_wanted and (owner == "ndarray" or _functions._is_offered(full, row)):
            yield full, name, row


def write_class(title, table, prefix, left_out):
    members = []
    for _, name, row in list_rows(table, prefix, left_out):
        text = write_function(name, row, "Self", "instance")
        members.append("@property\n" * ("attribute" in row.traits) + text)
    return f"class {title}:\n" + textwrap.indent("\n".join(members), "    ")


def write_module(table, prefix):
    own = list_defined(MODULES[prefix], *["_numpys"] * (not prefix))
    parts = [] if prefix else [write_class("_Methods", table, "ufunc", ()) + UFUNC_COUNTS]
    for _, name, row in list_rows(table, prefix, own):
        if "subscripted" in row.traits:
            parts.append(f"{name}: Any\n")
        elif _calls.is_ufunc(row):
            method = textwrap.indent(write_function("__call__", row, "ndarray", True), "    ")
            parts.append(f"class _{name}(_Methods):\n{method}\n{name}: _{name}\n")
        else:
            parts.append(write_function(name, row, "ndarray"))
    text = "\n".join(parts)
    return text and HEAD + "from .._array import ndarray\n\n" * ("-> ndarray" in text) + text


def write_members(table):
    own = list_defined("_array", "_conversions") | {"strided"}
    return HEAD.replace("Any", "Any, Self") + write_class("Members", table, "ndarray", own)


def name_file(prefix):
    return (prefix.replace(".", "_") if "scipy" in prefix else prefix.rpartition(".")[2]) or "numpy"


def write_all(server):
    table = _table.read_table(server.get("/v1/ops")["ops"])
    texts = {name_file(prefix): write_module(table, prefix) for prefix in MODULES}
    return {**texts, "ndarray": write_members(table), "__init__": ""}


if __name__ == "__main__":
    with Server("--device", "cpu") as running:
        for module, text in write_all(running).items():
            (FOLDER / f"{module}.pyi").write_text(text)
    subprocess.run([sys.executable, "-m", "ruff", "format", "-q", "--no-cache", FOLDER], check=True)
