"""The package's modules import each other in one direction, and its stubs are up to date."""

import ast
import graphlib
import os
import re

import stubs

from arrayd import _graph

PACKAGE = stubs.CLIENT / "arrayd"


def find_imports(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.ImportFrom) and node.level:
            place = file.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for alias in node.names:
                choices = [
                    (each.with_suffix(".py"), each / "__init__.py")
                    for each in (place / alias.name, place)
                ]
                yield from [each for pair in choices for each in pair if each.is_file()][:1]


def test_no_import_cycle():
    graph = {file: set(find_imports(file)) for file in PACKAGE.rglob("*.py")}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(graph)
    assert PACKAGE / "_storage.py" in graph[PACKAGE / "_array.py"]


def test_the_stubs_are_those_of_the_table(server):
    def read(text):
        return re.sub(r"\s|\\n", "", ast.dump(ast.parse(text))).split("FunctionDef")

    for module, text in stubs.write_all(server).items():
        assert read((stubs.FOLDER / f"{module}.pyi").read_text()) == read(text), stubs.__doc__


def test_the_client_is_compiled_just_where_that_was_asked_for():
    assert ("TEST_CLIENT" in os.environ) == _graph.IS_COMPILED
