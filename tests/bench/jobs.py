"""Times the whole jobs and library calls of tests/cases/speed.json beside the same text in CuPy."""

import json
import sys
from argparse import Namespace
from typing import Any

import cupy
import peers
from generator import ROOT, Server, Verdicts, load, parse_options
from workloads import as_function

GAINS = {"heat": 4, "kmeans": 8, "nbody": 8, "bootstrap": 8}

# Both run in float32. k-means moves a few points between clusters for one rounding, and the
# bootstrap draws other numbers.
TOLERANCES = {"kmeans": 0.02, "bootstrap": 0.02}


def measure(options: Namespace, server: Server, case: dict[str, Any], verdicts: Verdicts) -> None:
    name, text, arrays = case["name"], case["expr"], {}
    for stored, program in case["stored"].items():
        server.post(program, store=stored)
        arrays[stored] = peers.fetch(server, stored)
    wide = [a.astype("float64") if name == "cumsum" else a for a in arrays.values()]
    wanted = cupy.asarray(as_function(text, list(arrays), peers.CUPY)(*wide)).ravel()
    stats = server.post(text, store="result", stats=True)["stats"]
    step = 61 if wanted.size > 2**20 else 1
    error = peers.relative_error(peers.fetch(server, f"result.ravel()[::{step}]"), wanted[::step])
    assert error < TOLERANCES.get(name, 1e-4), (name, error)

    body = json.dumps({"expr": text, "store": "result"})
    ours = load(options, "http", server.port, "POST /v1/eval", body, seconds=0.4)["median_ms"]
    theirs = peers.median_ms(peers.with_cupy(text, arrays), 0.4)
    figures = f"{name} takes {ours:.2f} ms, and {theirs:.2f} in CuPy"
    if case["kind"] == "library":
        limit = 1.1 * theirs + 0.05
        verdicts.add(f"{figures} (at most {limit:.2f})", ours <= limit)
        return
    verdicts.add(
        f"{figures}: {theirs / ours:.1f}x (at least {GAINS[name]})", theirs >= GAINS[name] * ours
    )
    peak = stats["peak_bytes"] + sum(array.nbytes for array in arrays.values())
    verdicts.add(f"{name} holds {peak / 2**20:.0f} MiB with its data (under 1,024)", peak < 2**30)


def main() -> None:
    options, verdicts = parse_options(__doc__), Verdicts()
    print(peers.describe())
    with Server("--device", options.device, binary=options.arrayd) as server:
        for case in json.loads((ROOT / "tests/cases/speed.json").read_text()):
            measure(options, server, case, verdicts)
            peers.free_pools()
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
