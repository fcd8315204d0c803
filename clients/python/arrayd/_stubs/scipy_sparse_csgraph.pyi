# Written by tests/stubs.py from the server's table.
from typing import Any

def connected_components(
    csgraph: Any, directed: Any = True, connection: Any = "weak", return_labels: Any = True
) -> Any:
    """The number of a graph's weak or strong components, and each node's, in the order of
    their first nodes. Each stored entry is an edge; of a dense matrix, each finite
    element but 0."""
