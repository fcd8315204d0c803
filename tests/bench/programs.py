"""Times arrayd over loopback beside CuPy and PyTorch in process, and checks the targets.

    python3 tests/bench/programs.py [--arrayd build/test/arrayd] [--load build/test/tests/load]

Each result is compared with a float64 reference before it is timed.
"""

import io
import json
import platform
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import cupy
import numpy as np
import torch
from generator import Server, Verdicts, host_mebibytes, load, parse_options, round_trips_ms

SHAPES = {"x": (2**28,), "y": (2**28,), "m": (16384, 16384), "tiny": (1000,)}
SECONDS = 0.25
CLIENTS = {"polling": "polling", "sleeping": "http"}  # and the load generator's name for each

# name: the program, and the target as (peer, the least peer's time over arrayd's)
TORCH = ("torch", 1 / 1.15)
PROGRAMS = {
    "sum": ("sum(x)", TORCH),
    "mean": ("mean(x)", TORCH),
    "var": ("var(x)", TORCH),
    "sum_axis0": ("sum(m, axis=0)", TORCH),
    "sum_axis1": ("sum(m, axis=1)", TORCH),
    "add": ("x + y", TORCH),
    "randn": ("randn(2**28, dtype='float32')", TORCH),
    "mse": ("mean((x - y) ** 2)", ("cupy", 3.5)),
    "gelu": ("0.5 * x * (1 + tanh(0.7978845608 * (x + 0.044715 * x * x * x)))", ("cupy", 12)),
    "monte_carlo": (
        "mean(maximum(100 * exp(0.03 + 0.2 * randn(2**28, dtype='float32')) - 105, 0))",
        ("cupy", 14),
    ),
    "tiny_sum": ("sum(tiny)", None),
}

CUPY = {**vars(cupy), "randn": cupy.random.randn}
PYTORCH = {
    **vars(torch),
    "var": lambda a: torch.var(a, correction=0),
    "maximum": torch.clamp_min,
    "randn": lambda size, dtype: torch.randn(size, dtype=getattr(torch, dtype), device="cuda"),
}


def time_peer(program, names):
    """Median ms until a scalar is on the host, or an array is complete on the device."""
    code, samples = compile(program, "program", "eval"), []
    synchronize = cupy.cuda.runtime.deviceSynchronize
    end = time.perf_counter() + 2 * SECONDS
    while len(samples) < 8 or (time.perf_counter() < end and len(samples) < 1000):
        began = time.perf_counter()
        result = eval(code, names)
        result.item() if result.ndim == 0 else synchronize()
        samples.append(time.perf_counter() - began)
        del result
    return 1000 * statistics.median(samples[3:])


def fetch(server, program):
    about = server.post(program, dry_run=True)
    data = server.request("POST", "/v1/eval?format=raw", program)
    return cupy.asarray(np.frombuffer(data, about["dtype"]).reshape(about["shape"]))


def check_result(server, program, arrays):
    seeded = program.replace("dtype='float32')", "dtype='float32', seed=7)")
    drawn = re.search(r"randn\(.*?\)", seeded)
    names = {name: array.astype("float64") for name, array in arrays.items()}
    if drawn:
        normals = fetch(server, drawn[0]).astype("float64")
        assert abs(normals.mean()) < 4e-4 and abs((normals**2).mean() - 1) < 4e-4
        names["randn"] = lambda *_, **__: normals
    assert cupy.allclose(fetch(server, seeded), eval(seeded, CUPY | names), 1e-5, 1e-6), program


def judge(target, milliseconds, times, stats):
    if target == TORCH:
        ratio = milliseconds / times["torch"]
        return f"takes {ratio:.3f}x PyTorch's time (at most 1.15)", ratio <= 1.15
    if target:
        ratio = times["cupy"] / milliseconds
        text = f"is {ratio:.1f}x as fast as CuPy (at least {target[1]}), in one kernel"
        return text, ratio >= target[1] and stats["kernels"] == 1
    return f"takes {1000 * milliseconds:.1f} us (at most 80)", milliseconds <= 0.08


def measure_programs(options, server, verdicts):
    arrays = {}
    for seed, (name, shape) in enumerate(SHAPES.items()):
        server.post(f"randn({shape}, dtype='float32', seed={seed})", store=name)
        arrays[name] = fetch(server, name)
    tensors = {name: torch.from_dlpack(array) for name, array in arrays.items()}
    for name, (program, target) in PROGRAMS.items():
        check_result(server, program, arrays)
        body = {"expr": program}
        if server.post(program, dry_run=True)["shape"]:
            body["store"] = "result"
        request = (server.port, "POST /v1/eval", json.dumps(body))
        trips = round_trips_ms(options, [(how, *request) for how in CLIENTS.values()], 5)
        ours = dict(zip(CLIENTS, trips, strict=True))
        runs = [server.post(stats=True, **body)["stats"] for _ in range(9)]
        stats = sorted(runs, key=lambda run: run["device_ms"])[4]
        times = {
            "cupy": time_peer(program, CUPY | arrays),
            "torch": time_peer(program, PYTORCH | tensors),
        }
        figures = ours | times | {"kernel": stats["device_ms"]}
        print(f"{name}, ms:", ", ".join(f"{who} {ms:.3f}" for who, ms in figures.items()))
        for client, milliseconds in ours.items():
            text, met = judge(target, milliseconds, times, stats)
            verdicts.add(f"{name} at a {client} client {text}", met)
        if name == "monte_carlo":
            peak = stats["peak_bytes"]
            verdicts.add(f"{name} peaks at {peak} bytes (under 16 MiB)", peak < 16 << 20)


def measure_throughput(options, server, verdicts):
    ours = load(options, "http", server.port, "POST /v1/eval", '{"expr": "sum(tiny)"}', 32, 2)[
        "per_second"
    ]
    script = Path(__file__).with_name("cupy_service.py")
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as peer:
        try:
            port = int(peer.stdout.readline())
            theirs = load(options, "http", port, "POST /sum", '{"ref": "tiny"}', 32, 2)[
                "per_second"
            ]
        finally:
            peer.kill()
    text = f"tiny_sum at 32 connections: {ours}/s, {ours / theirs:.1f}x aiohttp + CuPy's {theirs}/s"
    verdicts.add(f"{text} (at least 5)", ours >= 5 * theirs)


def measure_upload(options, verdicts):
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


def main():
    options, verdicts = parse_options(__doc__), Verdicts()
    print(f"{torch.cuda.get_device_name()}, Linux {platform.release()}", end=", ")
    print(f"CuPy {cupy.__version__}, PyTorch {torch.__version__}\n")
    with Server("--device", options.device, binary=options.arrayd) as server:
        measure_programs(options, server, verdicts)
        measure_throughput(options, server, verdicts)
    measure_upload(options, verdicts)
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
