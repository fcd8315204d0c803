"""Measures what a request costs beside its kernels: round trips, compiles, memory."""

import io
import json
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from generator import Server, Verdicts, host_mebibytes, load, parse_options, round_trips_ms
from workloads import PROGRAMS

TINY = ("POST /v1/eval", '{"expr": "sum(tiny)"}')

# One for each way to lay a kernel over a GPU, with a size and a constant.
NOVEL = {
    "map": "tanh(m[:{size}] * {constant}) + 1",
    "tiles": "m[:{size}, :{size}].T * {constant} + m[:{size}, :{size}]",
    "rows": "sum(abs(m[:{size}] - {constant}), axis=1)",
    "columns": "var(m[:{size}] * {constant}, axis=0)",
    "short rows": "max(m[:{size}].reshape(-1, 4) + {constant}, axis=1)",
    "rows kept on chip": "w = exp(m[:{size}] / {constant}); w / sum(w, axis=1, keepdims=True)",
    "scan of rows": "cumsum(m[:{size}].reshape(-1, 1024) - {constant}, axis=1)",
    "scan of columns": "cumsum(m[:{size}] - {constant}, axis=0)",
    "chained scan": "cumsum(m[:{size}] - {constant})",
    "draws": "mean(randn({size}**2, dtype='float32') > {constant})",
}


def measure_latency(options: Namespace, server: Server, verdicts: Verdicts) -> None:
    requests = [(client, server.port, *TINY) for client in ("http", "polling")]
    sleeping, polling = (1000 * ms for ms in round_trips_ms(options, requests, 9))
    text = f"tiny_sum takes {sleeping:.1f} us, or {polling:.1f} at a polling client (at most 55)"
    verdicts.add(text, sleeping <= 55)
    with ThreadPoolExecutor() as pool:
        large = ("POST /v1/eval", '{"expr": "sum(m)"}')
        other = pool.submit(load, options, "http", server.port, *large, seconds=1.4)
        time.sleep(0.2)
        slow = load(options, "http", server.port, *TINY)["p99_ms"]
        busy = other.result()["per_second"]
    text = f"beside {busy} sums of 1 GiB a second, its 99th percentile is {slow:.3f} ms (under 2)"
    verdicts.add(text, slow < 2)


def measure_waking(options: Namespace, server: Server) -> None:
    """What a client pays for sleeping, by a program that runs no kernel and takes about as long."""
    request = (server.port, "POST /v1/eval")
    for steps in (0, 1000, 2000):
        body = json.dumps({"expr": f"n = 0\nfor i in range({steps}): n += i\nn"})
        clients = [(client, *request, body) for client in ("http", "polling")]
        sleeping, polling = (1000 * ms for ms in round_trips_ms(options, clients, 5))
        print(f"       without the GPU: {polling:.0f} us polling, {sleeping:.0f} us sleeping")


def measure_throughput(options: Namespace, server: Server, verdicts: Verdicts) -> None:
    ours = load(options, "http", server.port, *TINY, 32, 2)["per_second"]
    verdicts.add(f"tiny_sum at 32 connections: {ours}/s (at least 100,000)", ours >= 100_000)
    script = Path(__file__).with_name("cupy_service.py")
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as peer:
        try:
            port = int(peer.stdout.readline())
            theirs = load(options, "http", port, "POST /sum", '{"ref": "tiny"}', 32)["per_second"]
        finally:
            peer.kill()
    text = f"that is {ours / theirs:.1f}x aiohttp + CuPy's {theirs}/s (at least 5)"
    verdicts.add(text, ours >= 5 * theirs)


def measure_compiles(server: Server, verdicts: Verdicts) -> None:
    for name, form in NOVEL.items():
        times, counts = [], []
        for size, constant in ((4096, 1.5), (4096, 2.25), (5120, 2.25)):
            began = time.perf_counter()
            reply = server.post(form.format(size=size, constant=constant), store="r", stats=True)
            times.append(1000 * (time.perf_counter() - began))
            counts.append(reply["stats"]["compiled"])
        text = f"{name}: first run {times[0]:.0f} ms (at most 150); compiles {counts} (1, 0, 0)"
        verdicts.add(text, times[0] <= 150 and counts == [1, 0, 0])


def measure_pairs(server: Server, verdicts: Verdicts) -> None:
    server.post("randn(200_000, 3, dtype='float32', seed=1)", store="p")
    program = PROGRAMS["pair_potential"].text
    stats = server.post(program, store="r", stats=True)["stats"]
    points, found = server.download("p").astype("float64"), server.download("r")[::9973]
    wanted = [(1 / np.sqrt(((points - p) ** 2).sum(1) + 0.01)).sum() for p in points[::9973]]
    assert np.allclose(found, wanted, 1e-6)
    peak = stats["peak_bytes"] / 2**20
    text = f"200,000 points pair up in {stats['device_ms']:.0f} ms and {peak:.1f} MiB (under 64)"
    verdicts.add(text, peak < 64)


def measure_upload(options: Namespace, verdicts: Verdicts) -> None:
    piece, pieces = np.random.default_rng(0).integers(0, 100, 2**22, dtype="int32"), 256
    header = io.BytesIO()
    description = {"descr": "<i4", "fortran_order": False, "shape": (pieces * piece.size,)}
    np.lib.format.write_array_header_1_0(header, description)
    body = [header.getvalue(), *[piece.tobytes()] * pieces]
    with Server("--device", options.device, binary=options.arrayd) as server:
        before, began = host_mebibytes(server, "VmRSS"), time.perf_counter()
        server.request("PUT", "/v1/arrays/big", body, {"Content-Length": sum(map(len, body))})
        rate = 4.295 / (time.perf_counter() - began)
        growth = host_mebibytes(server, "VmHWM") - before
        assert server.post("sum(big)")["data"] == pieces * int(piece.sum())
    text = f"a 4 GiB .npy upload, at {rate:.1f} GB/s, grows host memory by {growth:.0f} MiB"
    verdicts.add(f"{text} (under 256)", growth < 256)


def main() -> None:
    options, verdicts = parse_options(__doc__), Verdicts()
    with (
        tempfile.TemporaryDirectory() as empty,
        Server(
            *("--device", options.device),
            binary=options.arrayd,
            environment={"ARRAYD_CACHE_DIR": empty, "CUDA_CACHE_DISABLE": "1"},
        ) as server,
    ):
        server.post("randn(1000, dtype='float32', seed=1)", store="tiny")
        server.post("randn(16384, 16384, dtype='float32', seed=1)", store="m")
        measure_latency(options, server, verdicts)
        measure_waking(options, server)
        measure_throughput(options, server, verdicts)
        measure_compiles(server, verdicts)
        measure_pairs(server, verdicts)
    measure_upload(options, verdicts)
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
