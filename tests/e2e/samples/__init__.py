"""A call of every row of the function table. test_matrix.py defines the names in them.

Each module here has up to three sets of calls, in which a bare name stands for name(x).

JUDGED     NumPy or SciPy judges them in every dtype and layout.
AGREED     By the file that judges them. In float64 they agree with NumPy or SciPy, which is checked
           through the client too.
ELSEWHERE  By the file that judges them, since NumPy lacks them or leaves their results open.
"""

import ast
import importlib
import pkgutil

CLASSES = {"x": "ndarray", "v": "ndarray", "l": "list", "d": "dict", "g": "Generator"}


def parse(text):
    """Each call under the name of its function."""
    calls = {}
    for call in (part.strip() for line in text.strip().splitlines() for part in line.split(";")):
        node = ast.parse(call, mode="eval").body
        function = getattr(node, "func", node.value if isinstance(node, ast.Subscript) else node)
        name = ast.unparse(function)
        if name[0] in CLASSES and name[1] in ".[":
            calls[f"{CLASSES[name[0]]}.{function.attr}"] = call
        else:
            calls[name] = f"{call}(x)" if node is function else call
    return calls


def _by_file(kind):
    calls = {}
    for module in _MODULES:
        for file, text in getattr(module, kind, {}).items():
            calls.setdefault(file, {}).update(parse(text))
    return calls


_MODULES = [importlib.import_module(f".{m.name}", __name__) for m in pkgutil.iter_modules(__path__)]
JUDGED = parse("\n".join(m.JUDGED.strip() for m in _MODULES if hasattr(m, "JUDGED")))
AGREED, ELSEWHERE = _by_file("AGREED"), _by_file("ELSEWHERE")
