"""Many bad calls in one program."""

import numpy as np
import pytest
from oracle import numpy_run


def assert_refused_alike(server, setup, calls, **inputs):
    """Each of the calls, split at ; and lines, raises what `except` catches SciPy's error by."""
    calls, program = [call.strip() for call in calls.replace("\n", ";").split(";")], ""
    for call in calls:
        with pytest.raises(Exception) as error:  # noqa: PT011
            numpy_run(f"{setup}\n{call}", **inputs)
        kind = "np.linalg." * (error.type is np.linalg.LinAlgError) + error.type.__name__
        program += f"try:\n {call}\n caught.append(0)\nexcept {kind}:\n caught.append(1)\n"
    caught = server.run(f"{setup}\ncaught = []\n{program}caught", **inputs)
    assert [call for call, is_caught in zip(calls, caught, strict=True) if not is_caught] == []
