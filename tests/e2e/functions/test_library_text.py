"""What the library's files must keep to, beyond being Python."""

import ast
from pathlib import Path

LIBRARY = Path(__file__).parents[3] / "library"


def test_each_statement_at_the_top_defines_names():
    """A request evaluates only the definition of a name, so any other statement would be lost."""
    paths = list(LIBRARY.rglob("*.py"))
    kinds = (
        ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef | ast.AnnAssign | ast.Assign
    )
    for path in paths:
        for node in ast.parse(path.read_text()).body[1:]:
            targets = {type(each) for each in getattr(node, "targets", ())}
            assert isinstance(node, kinds) and targets <= {ast.Name, ast.Tuple}, (path, node.lineno)
    assert paths
