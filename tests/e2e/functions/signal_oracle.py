"""Judges many calls of scipy.signal in one program."""

import numpy as np
from oracle import numpy_run

ERRORS = (TypeError, ValueError, IndexError, NotImplementedError, RuntimeError, ArithmeticError)
PRELUDE = """
from scipy.signal import windows
def leaves(y):
    if isinstance(y, dict):
        return [*[ord(c) for key in y for c in key[::4]], *leaves(list(y.values()))]
    if isinstance(y, (tuple, list)):
        return [len(y), *[leaf for item in y for leaf in leaves(item)]]
    return [y]
"""


def assert_close(actual, expected, units, label):
    """Floats may differ by that many units in the last place of the largest element."""
    expected = np.asarray(expected)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), (
        f"{label} is {actual.dtype}{actual.shape}, not {expected.dtype}{expected.shape}"
    )
    if expected.dtype.kind not in "fc":
        np.testing.assert_array_equal(actual, expected, label)
        return
    largest = float(np.max(abs(expected), initial=0, where=np.isfinite(expected)))
    allowed = units * float(np.finfo(expected.dtype).eps) * largest
    np.testing.assert_allclose(actual, expected, 0, allowed, err_msg=label)


def agree(server, calls, units=64, **inputs):
    """Each call gives what SciPy's does, or raises the same class of exception."""
    lines, wanted = [PRELUDE, "found = {}"], {}
    for i, call in enumerate(calls.strip().splitlines() if isinstance(calls, str) else calls):
        call = call.strip()
        try:
            parts = numpy_run(f"{PRELUDE}leaves(({call}))", **inputs)
            lines.append(f"for k, leaf in enumerate(leaves(({call}))): found[f'{i} {{k}}'] = leaf")
        except ERRORS as error:
            kind = next(kind.__name__ for kind in ERRORS if isinstance(error, kind))
            lines.append(f"try: {call}; found['{i} 0'] = False")
            lines.append(f"except {kind}: found['{i} 0'] = True")
            parts, call = [True], f"whether {call} raises {error!r}"
        wanted |= {f"{i} {k}": (part, f"{call}, part {k}") for k, part in enumerate(parts)}
    found = server.run("\n".join([*lines, "found"]), **inputs)
    for key, (part, label) in wanted.items():
        assert_close(found[key], part, units, label)
