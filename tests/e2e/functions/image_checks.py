"""What the tests of ndimage's filters and of its interpolation share."""

import pytest
from harness import ApiError
from oracle import assert_same, numpy_run


def check_all(server, calls, ulps=0, atol=0, setup="", **inputs):
    """The calls run as one program, and each gives SciPy's result."""
    program = f"{setup}\n" + "".join(f"ndimage.{call}, " for call in calls)
    results, expected = server.run(program, **inputs), numpy_run(program, **inputs)
    for call, result, wanted in zip(calls, results, expected, strict=True):
        assert_same(result, wanted, ulps, atol, call)


def assert_refused(server, program, text):
    """With the type of SciPy's exception."""
    with pytest.raises(ApiError, match=f"^400.*{text}") as refusal:
        server.run(program)
    with pytest.raises((RuntimeError, TypeError, ValueError)) as error:
        numpy_run(program)
    assert refusal.value.type == error.type.__name__, program
