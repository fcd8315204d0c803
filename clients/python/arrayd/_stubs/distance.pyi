# Written by tests/stubs.py from the server's table.
from typing import Any

def cdist(XA: Any, XB: Any, metric: Any = "euclidean", *, out: Any = None, p: Any = None) -> Any:
    """The distance from each row of XA to each row of XB, in float64. p is 2 unless it is
    given."""
