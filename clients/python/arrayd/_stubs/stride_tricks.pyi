# Written by tests/stubs.py from the server's table.
from typing import Any

def as_strided(x: Any, shape: Any = None, strides: Any = None, *, writeable: Any = True) -> Any:
    """A view by steps in bytes, within the array's memory; read-only if they may meet."""

def sliding_window_view(x: Any, window_shape: Any, axis: Any = None) -> Any:
    """A view of every window, along further axes."""
