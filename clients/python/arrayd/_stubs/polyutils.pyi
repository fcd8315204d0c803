# Written by tests/stubs.py from the server's table.
from typing import Any

def trimseq(seq: Any) -> Any:
    """Without the zeros at its end, but with at least its first element."""

def as_series(alist: Any, trim: Any = True) -> Any:
    """Copies of the items as trimmed vectors of one floating or complex dtype."""

def trimcoef(c: Any, tol: Any = 0) -> Any:
    """Without the coefficients at its end that are no larger than tol."""
