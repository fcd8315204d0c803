# Written by tests/stubs.py from the server's table.
from typing import Any

def distance_matrix(x: Any, y: Any, p: Any = 2.0, threshold: Any = 1000000) -> Any:
    """Minkowski's distance from each row of x to each row of y."""

def KDTree(
    data: Any,
    leafsize: Any = 10,
    compact_nodes: Any = True,
    copy_data: Any = False,
    balanced_tree: Any = True,
    boxsize: Any = None,
) -> Any:
    """An index of the rows of a matrix, for finding those near a point."""

def cKDTree(
    data: Any,
    leafsize: Any = 10,
    compact_nodes: Any = True,
    copy_data: Any = False,
    balanced_tree: Any = True,
    boxsize: Any = None,
) -> Any:
    """An index of the rows of a matrix, for finding those near a point."""
