"""Starts arrayd on the two GPUs of tests/standin."""

from pathlib import Path

import pytest
from harness import BINARY, Server

FOLDER = Path(BINARY).parent / "tests"


def standin_server(*flags, launch_status=None):
    if not (FOLDER / "arrayd-standin").exists():
        pytest.skip("the binary under test has no stand-in beside it")
    return Server(
        *("--device", "cuda", "--cuda-path", FOLDER / "standin/nvrtc", *flags),
        binary=FOLDER / "arrayd-standin",
        environment={} if launch_status is None else {"STANDIN_LAUNCH_STATUS": str(launch_status)},
    )
