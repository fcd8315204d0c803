"""Judges results whose errors are relative to the whole array, as a library's are."""

import numpy as np
import pytest
from oracle import assert_same, check, numpy_run

INEXACT = ["float32", "float64", "complex64", "complex128"]
# Views of a (..., 6, 6) array. Some suit BLAS as they are, and some need a copy.
LAYOUTS = [
    "{}",
    "{}.mT",
    "{}[..., ::-1, :]",
    "{}[..., ::-1]",
    "{}[..., 1:-1, 2:]",
    "{}[..., 2:, :-2].mT",
    "{}[..., ::2, ::2]",
]


def assert_close(actual, expected, ulps, label=""):
    """NumPy's dtypes and shapes, and values within `ulps` of the largest one."""
    if isinstance(expected, tuple):
        assert isinstance(actual, tuple) and len(actual) == len(expected), label
        for part, wanted in zip(actual, expected, strict=True):
            assert_close(part, wanted, ulps, label)
        return
    expected = np.asarray(expected)
    allowed = 0
    if expected.dtype.kind in "fc":
        largest = abs(expected[np.isfinite(expected)]).max(initial=0)
        allowed = ulps * float(np.finfo(expected.dtype).eps) * float(largest)
    assert_same(actual, expected, atol=allowed, label=label)


def check_close(server, programs, ulps, **inputs):
    """Runs the expressions in one request; a dry run gives the same dtypes and shapes."""
    items, labels, expected = [], [], []
    for text in programs:
        wanted = numpy_run(text, **inputs)
        parts = wanted if isinstance(wanted, tuple) else [wanted]
        items.append(f"*{text}," if isinstance(wanted, tuple) else f"{text},")
        labels += [text] * len(parts)
        expected += parts
    program = f"({' '.join(items)})"
    results = server.run(program, **inputs)
    described = {name: {"dtype": x.dtype.name, "shape": x.shape} for name, x in inputs.items()}
    dry = server.post(program, inputs=described, dry_run=True)["results"]
    for label, actual, wanted, foreseen in zip(labels, results, expected, dry, strict=True):
        assert_close(actual, wanted, ulps, label)
        assert foreseen["dtype"] == actual.dtype.name, label
        # Only the residuals of lstsq have a shape that depends on data.
        assert foreseen["shape"] == list(actual.shape) or "lstsq" in label, label


def check_refused(server, programs):
    """NumPy raises for each, and so does the server, with that exception."""
    for program in programs:
        with pytest.raises((TypeError, ValueError, IndexError, ArithmeticError)):
            numpy_run(program)
        check(server, program)
