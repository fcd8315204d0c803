"""What the benchmarks share: their options, the load generator, and how they end."""

import argparse
import json
import re
import statistics
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import ROOT as ROOT  # noqa: E402
from harness import Client as Client  # noqa: E402
from harness import Server as Server  # noqa: E402


def parse_options(description, **more):
    """`more` has further options, with their defaults."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--arrayd", default=str(ROOT / "build/test/arrayd"))
    parser.add_argument("--load", default=str(ROOT / "build/test/tests/load"))
    parser.add_argument("--device", default="cuda:0")
    for name, default in more.items():
        parser.add_argument(f"--{name}", default=default)
    return parser.parse_args()


def load(options, protocol, port, target, body, connections=1, seconds=1, mebibytes=0):
    words = [options.load, protocol, port, connections, seconds, target, body, mebibytes]
    return json.loads(subprocess.check_output([str(word) for word in words], timeout=120))


def round_trips_ms(options, requests, turns):
    """The median of each. A connection's cores matter, so they take turns on several."""
    runs = [
        [load(options, *each, seconds=0.1)["median_ms"] for each in requests] for _ in range(turns)
    ]
    return [statistics.median(times) for times in zip(*runs, strict=True)]


def host_mebibytes(server, field):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(rf"{field}:\s+(\d+) kB", status)[1]) / 1024


class Verdicts:
    def __init__(self):
        self.missed = 0

    def add(self, text, met):
        print("met   " if met else "MISSED", text, flush=True)
        self.missed += not met
