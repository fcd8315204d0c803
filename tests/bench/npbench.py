"""Times NPBench's CuPy programs, each sent unchanged as one request, beside a peer in process.

`--source` is a checkout of github.com/spcl/npbench, at commit f2d7f27. The peer is CuPy, or NumPy
with `--device cpu`; `--jax yes` adds the versions that NPBench's authors ported to JAX. Inputs are
on the device, a time is the best of a few runs after the first, and the client sleeps. The server
starts with an empty kernel cache.
"""

import json
import runpy
import signal
import statistics
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from generator import Server, Verdicts, parse_options

# Two of the CuPy versions lack the last line of their NumPy versions.
LOST_RETURNS = {"correlation": "corr", "adi": "u"}
CHAOTIC = {"nbody": 6}  # only so many of its first energies can be compared

Run = Callable[[], tuple[float, Callable[[], list[np.ndarray]]]]  # the seconds, and the results


class Program:
    def __init__(self, source: Path, description: Path, preset: str) -> None:
        self.name, self.about = description.stem, json.loads(description.read_text())["benchmark"]
        self.stem = source / "npbench/benchmarks" / self.about["relative_path"]
        self.stem /= self.about["module_name"]
        self.values = dict(self.about["parameters"][preset])

    def text(self, version: str) -> str:
        text = Path(f"{self.stem}_{version}.py").read_text()
        is_lost = self.name in LOST_RETURNS and "return" not in text
        return f"{text.rstrip()}\n    return {LOST_RETURNS[self.name]}\n" if is_lost else text

    def make_inputs(self) -> dict[str, Any]:
        if step := self.about.get("init"):
            initialize = runpy.run_path(f"{self.stem}.py")[step["func_name"]]
            made = initialize(*(self.values[name] for name in step["input_args"]))
            names = step["output_args"]
            self.values |= dict(zip(names, made if len(names) > 1 else [made], strict=True))
        return {name: self.values[name] for name in self.about["input_args"]}


def as_list(result: Any) -> list[Any]:
    return [] if result is None else list(result) if isinstance(result, tuple) else [result]


def in_process(program: Program, inputs: dict[str, Any], peer: str) -> Run:
    if peer == "jax":
        import jax

        jax.config.update("jax_enable_x64", True)
        upload, wait, download = jax.numpy.array, jax.block_until_ready, np.asarray
    elif peer == "cupy":
        import cupy

        upload, wait, download = (
            cupy.array,
            lambda _: cupy.cuda.Device().synchronize(),
            cupy.asnumpy,
        )
    else:
        upload, wait, download = np.array, id, np.asarray
    names: dict[str, Any] = {}
    exec(program.text(peer), names)
    return as_call(program, inputs, names[program.about["func_name"]], upload, wait, download)


def as_call(
    program: Program, inputs: dict[str, Any], function: Any, upload: Any, wait: Any, download: Any
) -> Run:
    arrays = program.about["array_args"]

    def run() -> tuple[float, Callable[[], list[np.ndarray]]]:
        given = {name: upload(v) if name in arrays else v for name, v in inputs.items()}
        wait(given)
        began = time.perf_counter()
        wait(result := function(*given.values()))
        parts = as_list(result) + [given[name] for name in inputs if name in arrays]
        return time.perf_counter() - began, lambda: [download(part) for part in parts]

    return run


def as_request(program: Program, inputs: dict[str, Any], server: Server) -> Run:
    """The reply names the results and the array arguments, which are stored on the device."""
    words = []
    for name, value in inputs.items():
        if isinstance(value, np.ndarray):
            server.upload(f"in_{name}", value)
        word = f"in_{name}" if isinstance(value, np.ndarray) else repr(np.asarray(value).item())
        words.append(f"arg_{name} = {word}\n")
    arrays = "".join(f"arg_{name}, " for name in inputs if name in program.about["array_args"])
    text = (
        f"{program.text('cupy')}\n{''.join(words)}"
        f"got = {program.about['func_name']}({', '.join(f'arg_{name}' for name in inputs)})\n"
        "got = () if got is None else got if isinstance(got, tuple) else (got,)\n"
        f"tuple([asarray(part) for part in got + ({arrays})])"
    )
    held: list[str] = []

    def run() -> tuple[float, Callable[[], list[np.ndarray]]]:
        if held:
            server.release(*held)
        began = time.perf_counter()
        reply = server.post(text, store=True, timeout_ms=20000)
        seconds = time.perf_counter() - began
        held[:] = [result["id"] for result in reply["results"]]
        return seconds, lambda: [server.download(name) for name in held]

    return run


def agrees(name: str, found: list[np.ndarray], wanted: list[np.ndarray]) -> bool:
    if name in CHAOTIC:
        found, wanted = ([part[: CHAOTIC[name]] for part in parts[:2]] for parts in (found, wanted))
    return len(found) == len(wanted) and all(
        a.shape == b.shape
        and (
            np.allclose(a, b, 1e-5, 1e-8, equal_nan=True)
            or np.linalg.norm(a - b) < 1e-4 * np.linalg.norm(b)
        )
        for a, b in zip(found, wanted, strict=True)
    )


def repeat(run: Run, first: float) -> list[float]:
    """A run of over a second is not repeated."""
    times = [run()[0]] if first < 1 else [first]
    while len(times) < 5 and sum(times) < 0.3:
        times.append(run()[0])
    return times


def time_peer(run: Run, limit: int) -> tuple[float, Callable[[], list[np.ndarray]] | None]:
    """Infinite seconds for a peer that fails, or whose first run passes the limit."""
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.alarm(limit)
    try:
        first, results = run()
    except (KeyboardInterrupt, Exception) as error:
        print(f"       the peer gave {error!r}"[:120])
        return float("inf"), None
    finally:
        signal.alarm(0)
    return min([run()[0]] if 1 <= first < 3 else repeat(run, first)), results


def measure(options: Namespace, program: Program, server: Server, peer: str) -> dict[str, float]:
    inputs, limit = program.make_inputs(), int(options.limit)
    theirs, wanted = time_peer(in_process(program, inputs, peer), limit)
    run = as_request(program, inputs, server)
    first, found = run()
    is_wrong = wanted and not agrees(program.name, found(), wanted())
    times = repeat(run, 0)
    row = {"ours": min(times), "theirs": theirs, "extra": first - times[0], "jax": float("inf")}
    if options.jax:
        row["jax"] = time_peer(in_process(program, inputs, "jax"), limit)[0]
    server.release(*(array.get("name") or array["id"] for array in server.list()["arrays"]))
    figures = "".join(f"{1000 * seconds:11.2f}" for seconds in row.values())
    print(f"{program.name:26}{figures}{theirs / row['ours']:9.2f}", flush=True)
    return row | {"wrong": bool(is_wrong)}


def judge(rows: dict[str, dict[str, float]], peer: str) -> Verdicts:
    verdicts, finished = Verdicts(), {k: row for k, row in rows.items() if row["theirs"] < np.inf}
    wrong = [name for name, row in rows.items() if row["wrong"]]
    verdicts.add(f"results unlike the peer's: {wrong}", not wrong)
    gain = statistics.geometric_mean(row["theirs"] / row["ours"] for row in finished.values())
    least = 1 if peer == "numpy" else 6
    verdicts.add(f"{gain:.2f}x {peer} on {len(finished)} (at least {least})", gain >= least)
    if ported := [row for row in finished.values() if row["jax"] < np.inf]:
        ours, jax = (
            statistics.geometric_mean(row["theirs"] / row[who] for row in ported)
            for who in ("ours", "jax")
        )
        print(f"       on the {len(ported)} that JAX finishes: {ours:.2f}x, and JAX {jax:.2f}x")
    if peer == "cupy":
        slow = [k for k, row in finished.items() if row["ours"] > 1.1 * row["theirs"] + 2e-4]
        verdicts.add(f"above 1.1x CuPy's time plus 0.2 ms: {slow}", not slow)
        late = [k for k, row in rows.items() if row["extra"] > 2]
        verdicts.add(f"first runs more than 2 s above the second: {late}", not late)
    return verdicts


def list_programs(options: Namespace) -> Iterator[Program]:
    source = Path(options.source)
    for path in sorted(source.glob("bench_info/*")):
        program = Program(source, path, options.preset)
        is_chosen = not options.only or program.name in options.only.split(",")
        if is_chosen and Path(f"{program.stem}_cupy.py").exists():
            yield program


def main() -> None:
    options = parse_options(__doc__, source="npbench", preset="M", only="", limit="6", jax="")
    peer = "numpy" if options.device == "cpu" else "cupy"
    print(f"{'ms':26}{'arrayd':>11}{peer:>11}{'first run':>11}{'JAX':>11}{'gain':>9}")
    with tempfile.TemporaryDirectory() as empty:
        settings = {"ARRAYD_CACHE_DIR": empty, "CUDA_CACHE_DISABLE": "1"}
        flags = ("--device", options.device)
        with Server(*flags, binary=options.arrayd, environment=settings) as server:
            rows = {
                each.name: measure(options, each, server, peer) for each in list_programs(options)
            }
    sys.exit(judge(rows, peer).missed > 0)


if __name__ == "__main__":
    main()
