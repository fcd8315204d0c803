"""Times two builds in turn on the same programs, to show what a change costs.

`--other` is the binary to compare with. Install both or neither, since the search for libraries is
a part of start-up. `--only` takes the names of rows, with commas between them.

Times are median milliseconds at a sleeping client. The ratio is the median of those of single
turns. A row takes turns until that ratio's standard error is 0.3%, or for up to `--seconds`.
"""

import functools
import json
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from generator import ROOT, Server, Verdicts, load, parse_options
from workloads import FURTHER, PROGRAMS, SHAPES, inputs_of

# The cores that they get move their times by several percent, so they may take longer.
NOISY = {"start-up": 7, "tiny_sum": 7, "bootstrap": 2}


def standard_error(ratios):
    """Of their median, from their median deviation."""
    middle = statistics.median(ratios)
    return 1.86 * statistics.median(abs(ratio - middle) for ratio in ratios) / len(ratios) ** 0.5


def compare(options, name, ours, theirs):
    """`ours` and `theirs` each time one turn. They go first by turns."""
    end = time.monotonic() + float(options.seconds) * NOISY.get(name, 1)
    pairs, ratios = [], []
    while len(pairs) < 4 or (
        time.monotonic() < end and (len(pairs) < 10 or standard_error(ratios) > 0.003)
    ):
        pairs.append((ours(), theirs()) if len(pairs) % 2 else (theirs(), ours())[::-1])
        ratios.append(pairs[-1][0] / pairs[-1][1])
    times = "".join(f"{statistics.median(each):10.4f}" for each in zip(*pairs, strict=True))
    ratio = statistics.median(ratios)
    print(f"{name:20}{times}{ratio:7.3f}{standard_error(ratios):7.3f}{len(pairs):6}", flush=True)
    return ratio


def start_ms(binary):
    began = time.perf_counter()
    subprocess.run([binary, "eval", "--device", "cpu", "1"], check=True, capture_output=True)
    return (time.perf_counter() - began) * 1000


def list_cases():
    cases = []
    for name, text in ({name: each.text for name, each in PROGRAMS.items()} | FURTHER).items():
        shapes = {array: SHAPES[array] for array in inputs_of(text)}
        stored = {a: f"randn({s}, dtype='f4', seed={len(s)})" for a, s in shapes.items()}
        cases.append({"name": name, "expr": text, "stored": stored})
    return cases + json.loads((ROOT / "tests/cases/speed.json").read_text())


def prepare(options, case, server):
    """Stores the data and compiles the kernels. Gives the function that times one turn."""
    for name, program in case["stored"].items():
        server.post(program, store=name)
    body = {"expr": case["expr"]}
    if server.post(**body, dry_run=True).get("shape") != []:
        body["store"] = "result"
    server.post(**body)
    request = (server.port, "POST /v1/eval", json.dumps(body))
    if case["name"] == "tiny_sum":  # its kernel is interpreted until it has run often
        load(options, "http", *request, seconds=2)
    return lambda: load(options, "http", *request, seconds=0.008)["median_ms"]


def main():
    options, verdicts = parse_options(__doc__, other="", only="", seconds="0.5"), Verdicts()
    binaries, only = (options.arrayd, options.other), options.only.split(",")
    print(f"{'':20}{'arrayd':>10}{'other':>10}{'ratio':>7}{'error':>7}{'turns':>6}")
    ratios = []
    if not options.only or "start-up" in only:
        starts = [functools.partial(start_ms, binary) for binary in binaries]
        ratios.append(("start-up", compare(options, "start-up", *starts)))
    flags = ("--device", options.device, "--memory-limit", "36GiB")
    with (
        Server(*flags, binary=binaries[0]) as ours,
        Server(*flags, binary=binaries[1]) as theirs,
        ThreadPoolExecutor() as pool,
    ):
        for case in list_cases():
            if not options.only or case["name"] in only:
                turns = pool.map(functools.partial(prepare, options, case), (ours, theirs))
                ratios.append((case["name"], compare(options, case["name"], *turns)))
    slower = [name for name, ratio in ratios if ratio > 1.03]
    verdicts.add(f"more than 3% slower: {', '.join(slower) or 'none'}", not slower)
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
