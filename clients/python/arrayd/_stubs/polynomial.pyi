# Written by tests/stubs.py from the server's table.
from typing import Any

def polyval(x: Any, c: Any, tensor: Any = True) -> Any:
    """The series' values. With tensor, each of several is taken at every x."""

def polyvalfromroots(x: Any, r: Any, tensor: Any = True) -> Any:
    """The values of the product of x - r over the roots r."""

def polyvander(x: Any, deg: Any) -> Any:
    """The powers of each element from 0 to deg, along a further axis."""

def polycompanion(c: Any) -> Any:
    """A matrix whose eigenvalues are the series' roots."""
