"""Starts arrayd on the GPUs of tests/standin, and finds the real NVRTCs that tests/run fetches."""

from pathlib import Path

import pytest
from harness import BINARY, ROOT, Server

FOLDER = Path(BINARY).parent / "tests"


def require_binary(name):
    if not (FOLDER / name).exists():
        pytest.skip(f"the binary under test has no {name} beside it")
    return FOLDER / name


def require_nvrtc(major):
    folder = ROOT / f"build/nvrtc-{major}/lib"
    if not folder.exists():
        pytest.skip(f"there is no NVRTC {major}; tests/run fetches it")
    return folder


def standin_server(*flags, launch_status=None, environment=None, tape="auto"):
    environment = {"ARRAYD_CACHE_DIR": "off", "STANDIN_REMEMBERS": "1", **(environment or {})}
    if launch_status is not None:
        environment["STANDIN_LAUNCH_STATUS"] = str(launch_status)
    binary = require_binary("arrayd-standin")
    return Server(
        "--device", "cuda", "--cuda-tape", tape, *flags, binary=binary, environment=environment
    )
