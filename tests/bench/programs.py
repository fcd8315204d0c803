"""Times the 25 programs over loopback, beside the peers in process, and checks the targets.

Each result is compared with a float64 reference before it is timed. `--sizes odd` gives the same
programs data of odd shapes.
"""

import json
import math
import re
import statistics
import sys
from argparse import Namespace
from pathlib import Path

import cupy
import peers
from generator import Server, Verdicts, parse_options, round_trips_ms
from workloads import ODD_SHAPES, PROGRAMS, SHAPES, Program, as_function, inputs_of

CLIENTS = {"polling": "polling", "sleeping": "http"}  # and the load generator's name for each
NEAR_PYTORCH = ("sum", "mean", "var", "sum_axis0", "sum_axis1", "add", "randn")
ALL_PAIRS = ("pair_potential", "distances", "kernel_density", "nearest_centre")
BEYOND_CUPY = {"mse": 3.5, "gelu": 12, "monte_carlo": 14}

Times = dict[str, float]


def store_data(server: Server, shapes: dict[str, tuple[int, ...]]) -> peers.Arrays:
    """All but y and q begin with the same numbers, so only those are fetched."""
    seeds = {name: {"y": 1, "q": 2}.get(name, 0) for name in shapes}
    for name, shape in shapes.items():
        server.post(f"randn({shape}, dtype='float32', seed={seeds[name]})", store=name)
    drawn = [peers.fetch(server, name) for name in ("x", "y", "q")]
    return {
        name: drawn[seeds[name]][: math.prod(shape)].reshape(shape)
        for name, shape in shapes.items()
    }


def check_result(server: Server, program: Program, arrays: peers.Arrays) -> None:
    """A large result is compared at every 61st element."""
    wide = {name: arrays[name].astype("float64") for name in [*inputs_of(program.text), "x"]}
    normals = wide["x"]
    assert abs(normals.mean()) < 4e-4 and abs((normals**2).mean() - 1) < 4e-4
    library = peers.CUPY | {"randn": lambda size, **_: normals[:size]}
    wanted = as_function(program.text, list(wide), library)(*wide.values()).ravel()
    server.post(re.sub(r"(randn\(.*?)\)", r"\1, seed=0)", program.text), store="result")
    step = 61 if wanted.size > 2**20 else 1
    found = peers.fetch(server, f"result.ravel()[::{step}]")
    if "@" in program.text:
        assert peers.relative_error(found, wanted[::step]) < 1e-5, program
    else:
        assert cupy.allclose(found, wanted[::step], 1e-5, 1e-6), program


def measure(options: Namespace, server: Server, text: str, arrays: peers.Arrays) -> Times:
    body = {"expr": text}
    if server.post(text, dry_run=True)["shape"]:
        body["store"] = "result"
    request = (server.port, "POST /v1/eval", json.dumps(body))
    trips = round_trips_ms(options, [(how, *request) for how in CLIENTS.values()], 3)
    times = dict(zip(CLIENTS, trips, strict=True))
    runs = [server.post(stats=True, **body)["stats"] for _ in range(9)]
    times["device"] = statistics.median(run["device_ms"] for run in runs)
    times["kernels"] = runs[0]["kernels"]
    times["peak_bytes"] = runs[0]["peak_bytes"]
    inputs = {name: arrays[name] for name in inputs_of(text)}
    for peer in options.peers.split(","):
        times[peer] = peers.median_ms(peers.PEERS[peer](text, inputs))
        peers.free_pools()
    return times


def best_peer(times: Times) -> float:
    return min(times[peer] for peer in peers.PEERS if peer in times)


def judge_each(table: dict[str, Times], client: str, verdicts: Verdicts) -> None:
    print(f"\nAt a {client} client")
    for name, times in table.items():
        ours, best = times[client], best_peer(times)
        limit = 1.5 * best if name in ALL_PAIRS else 1.15 * best + 0.08
        verdicts.add(f"{name} takes {ours:.3f} ms (at most {limit:.3f})", ours <= limit)


def judge(table: dict[str, Times], client: str, verdicts: Verdicts) -> None:
    judge_each(table, client, verdicts)
    for name in NEAR_PYTORCH:
        ratio = table[name][client] / table[name]["pytorch"]
        verdicts.add(f"{name} takes {ratio:.3f}x PyTorch's time (at most 1.15)", ratio <= 1.15)
    gains = {name: times["cupy"] / times[client] for name, times in table.items()}
    for name, least in BEYOND_CUPY.items():
        text = f"{name} is {gains[name]:.1f}x as fast as CuPy (at least {least}), in one kernel"
        verdicts.add(text, gains[name] >= least and table[name]["kernels"] == 1)
    large = [times for name, times in table.items() if PROGRAMS[name].kind != "latency"]
    mean = statistics.geometric_mean(times[client] / best_peer(times) for times in large)
    verdicts.add(f"the mean time is {mean:.3f}x the fastest peer's (at most 1)", mean <= 1)
    mean = statistics.geometric_mean(gains[n] for n in table if PROGRAMS[n].kind == "fused")
    verdicts.add(f"fused programs are {mean:.2f}x as fast as CuPy (at least 8.5)", mean >= 8.5)


def measure_all(
    options: Namespace, programs: dict[str, Program], shapes: dict[str, tuple[int, ...]]
) -> dict[str, Times]:
    print(peers.describe())
    table = {}
    with Server("--device", options.device, binary=options.arrayd) as server:
        arrays = store_data(server, shapes)
        for name, program in programs.items():
            check_result(server, program, arrays)
            table[name] = measure(options, server, program.text, arrays)
            print(name, ", ".join(f"{what} {n:.4g}" for what, n in table[name].items()), flush=True)
    return table


def main() -> None:
    options = parse_options(__doc__, peers=",".join(peers.PEERS), sizes="round", save="")
    verdicts = Verdicts()
    table = measure_all(options, PROGRAMS, {"round": SHAPES, "odd": ODD_SHAPES}[options.sizes])
    if options.save:
        Path(options.save).write_text(json.dumps(table))
    for client in CLIENTS:
        judge(table, client, verdicts)
    peak = table["monte_carlo"]["peak_bytes"]
    verdicts.add(f"monte_carlo peaks at {peak} bytes (under 16 MiB)", peak < 16 << 20)
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
