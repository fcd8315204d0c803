# Written by tests/stubs.py from the server's table.
from typing import Any

def fftconvolve(in1: Any, in2: Any, mode: Any = "full", axes: Any = None) -> Any:
    """The convolution over any axes, by Fourier transforms."""
