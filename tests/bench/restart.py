"""Times a program's first and second run after a restart, with its kernels in the disk cache.

    python3 tests/bench/restart.py [--arrayd build/test/arrayd] [--device cuda:0]

Each program is the first that its server runs, on an array that was just uploaded.
"""

import statistics
import tempfile
import time

import numpy as np
from generator import Server, Verdicts, parse_options

RESTARTS = 3
TARGET_MS = 10
X = np.random.default_rng(0).standard_normal((2048, 1024), "float32")

# The program, and NumPy's result.
PROGRAMS = {
    "mean(x * x)": np.mean(X * X, dtype="float64"),
    "w = exp(x - max(x, axis=1, keepdims=True)); sum(w / sum(w, axis=1, keepdims=True))": len(X),
    "max(cumsum(sort(abs(x), axis=1), axis=1)[:, -1]) + var(x[::2].T)": (
        abs(X).sum(axis=1).max() + X[::2].var(dtype="float64")
    ),
}


def first_two_runs(options, folder, program):
    """Their times in ms, and the number of kernels that the first compiled."""
    times, replies = [], []
    with Server("--device", options.device, "--cache-dir", folder, binary=options.arrayd) as server:
        server.upload("x", X)
        for _ in range(2):
            began = time.perf_counter()
            replies.append(server.post(program, stats=True))
            times.append((time.perf_counter() - began) * 1000)
    np.testing.assert_allclose([reply["data"] for reply in replies], PROGRAMS[program], rtol=1e-4)
    return *times, replies[0]["stats"]["compiled"]


def main():
    options, verdicts = parse_options(__doc__), Verdicts()
    for program in PROGRAMS:
        with tempfile.TemporaryDirectory() as folder:
            cold, _, kernels = first_two_runs(options, folder, program)
            runs = [first_two_runs(options, folder, program) for _ in range(RESTARTS)]
        firsts, seconds, compiled = zip(*runs, strict=True)
        first, second = statistics.median(firsts), statistics.median(seconds)
        verdicts.add(
            f"{program}: {cold:.0f} ms to compile {kernels} kernels; after a restart "
            f"{first:.2f} ms (at most {max(firsts):.2f}), then {second:.2f} ms",
            first - second < TARGET_MS and not any(compiled),
        )
    raise SystemExit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
