"""Times arrayd over loopback beside CuPy and PyTorch in process, and checks the targets.

    python3 tests/bench/run.py [--arrayd build/test/arrayd] [--load build/test/tests/load]

Each result is compared with a float64 reference before it is timed.
"""

import argparse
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

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import ROOT, Server  # noqa: E402

SHAPES = {"x": (2**28,), "y": (2**28,), "m": (16384, 16384), "tiny": (1000,)}
SECONDS = 0.5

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


def load(options, port, path, body, connections, seconds, waiting="sleep"):
    command = [options.load, port, path, json.dumps(body), connections, seconds, waiting]
    return json.loads(subprocess.check_output([str(word) for word in command]))


def time_arrayd(options, server, body, waiting):
    """Median ms of a round trip. Each connection lands on other cores, so several are tried."""
    runs = [load(options, server.port, "/v1/eval", body, 1, SECONDS / 5, waiting) for _ in range(5)]
    return statistics.median(run["median_ms"] for run in runs)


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


def measure_programs(options, server, verdicts):
    arrays = {}
    for seed, (name, shape) in enumerate(SHAPES.items()):
        server.post(f"randn({shape}, dtype='float32', seed={seed})", store=name)
        arrays[name] = fetch(server, name)
    tensors = {name: torch.from_dlpack(array) for name, array in arrays.items()}
    print("| Program | arrayd | polling client | kernel | CuPy | PyTorch | kernels | peak bytes |")
    print("| --- " * 8 + "|")
    for name, (program, target) in PROGRAMS.items():
        check_result(server, program, arrays)
        body = {"expr": program}
        if server.post(program, dry_run=True)["shape"]:
            body["store"] = "result"
        times = {"arrayd": time_arrayd(options, server, body, "sleep")}
        runs = [server.post(stats=True, **body)["stats"] for _ in range(9)]
        stats = sorted(runs, key=lambda run: run["device_ms"])[4]
        polling = time_arrayd(options, server, body, "poll")
        times["cupy"] = time_peer(program, CUPY | arrays)
        times["torch"] = time_peer(program, PYTORCH | tensors)
        print(
            f"| {name} | {times['arrayd']:.3f} | {polling:.3f} "
            f"| {stats['device_ms']:.3f} | {times['cupy']:.3f} "
            f"| {times['torch']:.3f} | {stats['kernels']} | {stats['peak_bytes']} |",
            flush=True,
        )
        if target == TORCH:
            ratio = times["arrayd"] / times["torch"]
            verdicts[f"{name} takes {ratio:.3f}x PyTorch's time (at most 1.15)"] = ratio <= 1.15
        elif target:
            ratio = times["cupy"] / times["arrayd"]
            text = f"{name} is {ratio:.1f}x as fast as CuPy (at least {target[1]}), in one kernel"
            verdicts[text] = ratio >= target[1] and stats["kernels"] == 1
        else:
            micro = 1000 * times["arrayd"]
            verdicts[f"{name} takes {micro:.1f} us (at most 80)"] = micro <= 80
        if name == "monte_carlo":
            peak = stats["peak_bytes"]
            verdicts[f"{name} peaks at {peak} bytes (under 16 MiB)"] = peak < 16 << 20


def measure_throughput(options, server, verdicts):
    ours = load(options, server.port, "/v1/eval", {"expr": "sum(tiny)"}, 32, 3)["per_second"]
    script = Path(__file__).with_name("cupy_service.py")
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as peer:
        try:
            port = int(peer.stdout.readline())
            theirs = load(options, port, "/sum", {"ref": "tiny"}, 32, 3)["per_second"]
        finally:
            peer.kill()
    text = f"tiny_sum at 32 connections: {ours}/s, {ours / theirs:.1f}x aiohttp + CuPy's {theirs}/s"
    verdicts[f"{text} (at least 5)"] = ours >= 5 * theirs


def host_memory(server, field):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(rf"{field}:\s+(\d+) kB", status)[1]) / 1024


def measure_upload(options, verdicts):
    piece, pieces = np.random.default_rng(0).integers(0, 100, 2**22, dtype="int32"), 256
    header = io.BytesIO()
    description = {"descr": "<i4", "fortran_order": False, "shape": (pieces * piece.size,)}
    np.lib.format.write_array_header_1_0(header, description)
    body = [header.getvalue(), *[piece.tobytes()] * pieces]
    with Server("--device", "cuda:0", binary=options.arrayd) as server:
        before, began = host_memory(server, "VmRSS"), time.perf_counter()
        server.request("PUT", "/v1/arrays/big", body, {"Content-Length": sum(map(len, body))})
        rate = 4.295 / (time.perf_counter() - began)
        growth = host_memory(server, "VmHWM") - before
        assert server.post("sum(big)")["data"] == pieces * int(piece.sum())
    text = f"a 4 GiB .npy upload, at {rate:.1f} GB/s, grows host memory by {growth:.0f} MiB"
    verdicts[f"{text} (under 256)"] = growth < 256


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arrayd", default=str(ROOT / "build/test/arrayd"))
    parser.add_argument("--load", default=str(ROOT / "build/test/tests/load"))
    options, verdicts = parser.parse_args(), {}
    print(f"{torch.cuda.get_device_name()}, Linux {platform.release()}", end=", ")
    print(f"CuPy {cupy.__version__}, PyTorch {torch.__version__}\n")
    with Server("--device", "cuda:0", binary=options.arrayd) as server:
        measure_programs(options, server, verdicts)
        measure_throughput(options, server, verdicts)
    measure_upload(options, verdicts)
    print()
    for text, met in verdicts.items():
        print("met   " if met else "MISSED", text)
    return not all(verdicts.values())


if __name__ == "__main__":
    sys.exit(main())
