"""The rows of the server's function table."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

# Whether these succeed depends on the data, and they fuse with nothing: they run when called.
_PROMPT_FAMILIES = (
    "Linear systems",
    "Decompositions",
    "SciPy's linear systems",
    "SciPy's decompositions",
)
_DEFAULTS = {"float": float, "int": int, "bool": bool, "inf": float("inf")}


class Row:
    def __init__(self, row: dict[str, Any]) -> None:
        self.name: str = row["name"]
        self.help: str = row["help"]
        self.parameters: str = row["parameters"]
        self.family: str = row["family"]
        self.dtype_rule: str = row["dtype_rule"]
        self.elementwise: bool = row["elementwise"]
        self.traits = frozenset(row.get("traits", ()))
        self.is_pythons = "python" in self.traits or row["family"] == "Python's own"
        self.prompt = row["family"] in _PROMPT_FAMILIES
        leading = self.parameters.partition("*")[0].split(", ")
        self.positional = [item.partition("=")[0] for item in leading if item not in ("", "/")]
        self.required = sum(item not in ("", "/") and "=" not in item for item in leading)
        self.reduces = (
            "reduction" in self.traits and self.required == 1 and "axis=None" in self.parameters
        )
        self.out_position = self.positional.index("out") if "out" in self.positional else None
        self.dtypes: dict[object, Any] = {}  # of its results, by the kinds of its operands
        # Without a seed, Sobol's points are not random.
        self.draws = "seed=" in self.parameters and self.name != "random.sobol"


def read_signature(parameters: str) -> inspect.Signature:
    """The table's text is parsed and never run."""
    import ast

    tree: Any = ast.parse(f"lambda {parameters}: 0", mode="eval").body
    given, kinds = tree.args, inspect.Parameter

    def make(name: Any, kind: Any, default: Any = None) -> inspect.Parameter:
        if default is None:
            return kinds(name.arg, kind)
        try:
            value = ast.literal_eval(default)
        except ValueError:
            value = _DEFAULTS.get(ast.unparse(default), ast.unparse(default))
        return kinds(name.arg, kind, default=value)

    leading = [(name, kinds.POSITIONAL_ONLY) for name in given.posonlyargs]
    leading += [(name, kinds.POSITIONAL_OR_KEYWORD) for name in given.args]  # type: ignore[misc]
    defaults = [None] * (len(leading) - len(given.defaults)) + given.defaults
    found = [make(*each, default) for each, default in zip(leading, defaults, strict=True)]
    found += [make(given.vararg, kinds.VAR_POSITIONAL)] if given.vararg else []
    for name, default in zip(given.kwonlyargs, given.kw_defaults, strict=True):
        found.append(make(name, kinds.KEYWORD_ONLY, default))
    found += [make(given.kwarg, kinds.VAR_KEYWORD)] if given.kwarg else []
    return inspect.Signature(found)


#: called with each table that is read
on_read: list[Callable[[dict[str, Row]], None]] = []


def read_table(rows: list[dict[str, Any]]) -> dict[str, Row]:
    """By every name that a row has."""
    table = {}
    for described in rows:
        row = Row(described)
        table.update(dict.fromkeys([row.name, *described["aliases"]], row))
    for listener in on_read:
        listener(table)
    return table
