"""A Python function's definition as a program's text, with the names that it takes from outside."""

from __future__ import annotations

import ast
import copy
import functools
import linecache
import symtable
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

Definition = ast.FunctionDef | ast.Lambda
NAME = "_arrayd_function"  # that a lambda is given


class Source(NamedTuple):
    lines: list[str]  # indented, and escaped for str.format; `name_default` names its defaults
    origins: list[int]  # for each, its line in the file
    name: str
    outside: dict[str, int]  # the names that it does not define, with a line that reads each


def name_default(position: int) -> str:
    return f"_arrayd_default{position}"


def refuse(code: CodeType, line: int, problem: str) -> TypeError:
    return TypeError(f'File "{code.co_filename}", line {line}: {problem}')


class _Trimmer(ast.NodeTransformer):
    """Takes out annotations, whose names need not travel."""

    def __init__(self, code: CodeType) -> None:
        self._code = code

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        if ast.get_docstring(node) is not None:
            node.body[0] = ast.copy_location(ast.Pass(), node.body[0])
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.annotation = ast.copy_location(ast.Constant(None), node)
        return self.generic_visit(node)

    def visit_Global(self, node: ast.Global) -> ast.AST:
        raise refuse(self._code, node.lineno, "a remote function cannot assign global variables")

    def visit_Import(self, node: ast.Import) -> ast.AST:
        for alias in node.names:
            if alias.name == "arrayd":
                alias.name, alias.asname = "cupy", alias.asname or "arrayd"
        return node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        top, dot, rest = (node.module or "").partition(".")
        if top == "arrayd":
            node.module = rest if rest.startswith("scipy") else f"cupy{dot}{rest}"
        return node


@functools.lru_cache(maxsize=8)
def _parse(text: str) -> ast.Module:
    return ast.parse(text)


def _find_definition(code: CodeType, module: dict[str, Any]) -> Definition:
    text = "".join(linecache.getlines(code.co_filename, module))
    found: list[Definition] = []
    for node in ast.walk(_parse(text)):
        if isinstance(node, ast.Lambda) and code.co_name == "<lambda>":
            found += [node] * (node.lineno == code.co_firstlineno)
        elif isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first = min([node.lineno, *[each.lineno for each in node.decorator_list]])
            found += [node] * (first == code.co_firstlineno)
    if len(found) > 1:  # lambdas on one line: the innermost that holds all of the code
        spans = [(a, c) for a, _, c, d in code.co_positions() if a and c is not None and d]
        start = min(spans, default=(0, 0))
        lambdas = [each for each in found if isinstance(each, ast.Lambda)]
        bodies = {(each.body.lineno, each.body.col_offset): each for each in lambdas}
        found = [bodies[at] for at in sorted(bodies) if at <= start]
        del found[:-1]
    if not found:
        problem = f"the source of {code.co_name} cannot be found, or it is not a plain function"
        raise refuse(code, code.co_firstlineno, problem)
    return copy.deepcopy(found[0])


def _list_globals(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (
        each.get_name() for each in table.get_symbols() if each.is_global() and each.is_referenced()
    )
    for child in table.get_children():
        yield from _list_globals(child)


def read(code: CodeType, module: dict[str, Any]) -> Source:
    definition = _Trimmer(code).visit(_find_definition(code, module))
    given, count = definition.args, len(definition.args.defaults)
    given.defaults = [ast.Name(name_default(i)) for i in range(count)]
    given.kw_defaults = [
        default and ast.Name(name_default(count + i)) for i, default in enumerate(given.kw_defaults)
    ]
    if isinstance(definition, ast.Lambda):
        name, tree = NAME, ast.copy_location(ast.Assign([ast.Name(NAME)], definition), definition)
    else:
        name, tree, definition.decorator_list = definition.name, definition, []
    text = ast.unparse(tree)
    try:
        tables = symtable.symtable(text, code.co_filename, "exec").get_children()
    except SyntaxError:
        line = next(each.lineno for each in ast.walk(tree) if isinstance(each, ast.Nonlocal))
        raise refuse(
            code, line, "a remote function cannot assign the variables around it"
        ) from None
    names = {each for table in tables for each in _list_globals(table)}
    lines = ["    " + line for line in text.replace("{", "{{").replace("}", "}}").split("\n")]
    origins = [0] * len(lines)
    outside: dict[str, int] = {}
    for old, new in zip(ast.walk(tree), ast.walk(ast.parse(text).body[0]), strict=False):
        if isinstance(old, ast.stmt) and isinstance(new, ast.stmt):
            origins[new.lineno - 1] = old.lineno
        elif isinstance(old, ast.Name) and old.id in names:
            outside[old.id] = min(outside.get(old.id, old.lineno), old.lineno)
    for i in range(1, len(origins)):  # such as `else:`
        origins[i] = origins[i] or origins[i - 1]
    return Source(lines, origins, name, outside)
