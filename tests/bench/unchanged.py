"""Times NPBench's CuPy programs through the Python client, beside CuPy in the same process.

    pip install ./clients/python; python3 tests/bench/unchanged.py --source npbench

Each runs with `cupy` standing for the client, then under `arrayd.remote`, and then as the one
request of npbench.py, which has the rest of the method. A wait is a request for a value.
"""

import runpy
import statistics
import sys
import tempfile
from argparse import Namespace
from pathlib import Path
from typing import Any

import arrayd
import numpy as np
from generator import Server, Verdicts, parse_options
from npbench import (
    Program,
    Run,
    agrees,
    as_call,
    as_request,
    in_process,
    list_programs,
    repeat,
    time_peer,
)

WAYS = ("client", "remote", "request")


def through_client(program: Program, inputs: dict[str, Any], folder: str) -> dict[str, Run]:
    path = Path(folder, f"{program.name}.py")
    path.write_text(program.text("cupy").replace("import cupy", "import arrayd"))
    kernel = runpy.run_path(str(path))[program.about["func_name"]]
    helpers = arrayd.array, lambda _: arrayd.cuda.Device().synchronize(), arrayd.asnumpy
    return {
        "client": as_call(program, inputs, kernel, *helpers),
        "remote": as_call(program, inputs, arrayd.remote(kernel), *helpers),
    }


def measure(options: Namespace, program: Program, server: Server, peer: str) -> dict[str, float]:
    """Nothing for a program that the peer does not finish."""
    inputs = program.make_inputs()
    theirs, results = time_peer(in_process(program, inputs, peer), int(options.limit))
    if not results:
        return {}
    wanted, row = results(), {"theirs": theirs, "wrong": 0.0}
    session = arrayd.connect(f"127.0.0.1:{server.port}")
    with tempfile.TemporaryDirectory() as folder:
        runs = through_client(program, inputs, folder)
        for way in options.ways.split(","):
            run = runs.get(way) or as_request(program, inputs, server)
            first, found = run()
            row.setdefault("waits", session.counts["programs"])
            row["wrong"] += not agrees(program.name, found(), wanted)
            del found
            row[way] = min(repeat(run, first / 3))
    session.close()
    server.release(*(array.get("name") or array["id"] for array in server.list()["arrays"]))
    figures = "".join(f"{1000 * row.get(who, np.nan):11.2f}" for who in ("theirs", *WAYS))
    print(f"{program.name:26}{figures}{row['waits']:8}{theirs / row['client']:8.2f}", flush=True)
    return row


def judge(rows: dict[str, dict[str, float]], options: Namespace, peer: str) -> Verdicts:
    verdicts = Verdicts()
    wrong = [name for name, row in rows.items() if row["wrong"]]
    verdicts.add(f"results unlike the peer's: {wrong}", not wrong)
    gains = {
        way: statistics.geometric_mean(row["theirs"] / row[way] for row in rows.values())
        for way in options.ways.split(",")
    }
    print(f"       on {len(rows)}:", ", ".join(f"{w} {g:.2f}x {peer}" for w, g in gains.items()))
    if peer == "cupy":
        verdicts.add("the client is at least 2x CuPy", gains["client"] >= 2)
        slow = [
            name
            for name, row in rows.items()
            if row["client"] > 1.5 * row["theirs"] + 2e-4 + 1e-4 * row["waits"]
        ]
        verdicts.add(f"above 1.5x CuPy's time, plus 0.2 ms and 0.1 ms a wait: {slow}", not slow)
    if gains.keys() >= {"remote", "request"}:
        slow = [name for name, row in rows.items() if row["remote"] > 1.2 * row["request"]]
        ratio = gains["request"] / gains["remote"]
        verdicts.add(f"remote takes {ratio:.2f}x a request's time in geometric mean", ratio <= 1.2)
        print(f"       above 1.2x by themselves: {slow}")
    return verdicts


def main() -> None:
    options = parse_options(
        __doc__, source="npbench", preset="M", only="", limit="6", ways=",".join(WAYS)
    )
    peer = "numpy" if options.device == "cpu" else "cupy"
    print(f"{'ms':26}{''.join(f'{who:>11}' for who in (peer, *WAYS))}{'waits':>8}{'gain':>8}")
    with Server("--device", options.device, binary=options.arrayd) as server:
        rows = {each.name: measure(options, each, server, peer) for each in list_programs(options)}
    sys.exit(judge({name: row for name, row in rows.items() if row}, options, peer).missed > 0)


if __name__ == "__main__":
    main()
