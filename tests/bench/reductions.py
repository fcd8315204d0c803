"""Looks for cliffs: reduces 1 GiB in many shapes, and compares the bytes moved with a plain copy.

Some of each reduction's results are compared with PyTorch's in float64 before it is timed.
"""

import json
import statistics
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import peers
import torch
from generator import Client, Server, Verdicts, parse_options

FUNCTIONS = {
    "float32": ("sum", "max", "var", "argmax"),
    "float64": ("sum", "max", "var", "argmax"),
    "float16": ("sum", "max"),
    "uint8": ("sum", "max"),
}


class Case(NamedTuple):
    dtype: str
    function: str
    view: str  # of the one-axis array that is named after the dtype
    axis: int

    def program(self) -> str:
        return f"{self.function}(x_{self.dtype}{self.view}, axis={self.axis})"


def count_elements(dtype: str) -> int:
    return 2**30 // np.dtype(dtype).itemsize


def list_views(count: int) -> Iterator[str]:
    for k in range(0, count.bit_length(), 2):
        yield f".reshape({2**k}, -1)"
    for columns in (3, 7, 9, 33, 101, 127, 255, 1001, 16385, count // 101 | 1, count // 3 - 2 | 1):
        yield f"[:{count // columns * columns}].reshape(-1, {columns})"
    yield f"[1:{count - 4095}].reshape(-1, 4096)"
    yield ".reshape(-1, 4096)[:, 1:]"
    for columns in (16, 16384):
        yield f".reshape(-1, {columns}).T"


CASES = [
    Case(dtype, function, view, axis)
    for dtype, functions in FUNCTIONS.items()
    for view in list_views(count_elements(dtype))
    for function in functions
    for axis in (0, 1)
]


def store_data(server: Server) -> None:
    for dtype in FUNCTIONS:
        draw = "random.integers(256, size={}" if dtype == "uint8" else "randn({}"
        server.post(f"{draw.format(count_elements(dtype))}, dtype='{dtype}')", store=f"x_{dtype}")


def compile_all(server: Server) -> None:
    def run(case: Case) -> None:
        client = Client(server.port)
        client.delete(client.post(case.program(), store=True)["id"])

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(run, CASES))


def check_result(server: Server, case: Case, data: torch.Tensor) -> None:
    rows = eval(f"data{case.view}").movedim(case.axis, 1)
    step = len(rows) // 50 | 1
    rows, options = rows[::step].double(), {"correction": 0} if case.function == "var" else {}
    wanted = getattr(torch, case.function.replace("max", "amax", case.function == "max"))(
        rows, 1, **options
    )
    server.post(case.program(), store="result")
    found = server.run(f"result[::{step}]")
    with np.errstate(over="ignore"):
        wanted = wanted.cpu().numpy().astype(found.dtype)
    eps = np.finfo(found.dtype).eps if found.dtype.kind == "f" else 0
    assert np.allclose(found, wanted, max(2 * eps, 1e-12), 1e-10), case


def measure_bandwidth(server: Server, case: Case) -> float:
    """Bytes read and written in a millisecond."""
    replies = [server.post(case.program(), store="result", stats=True) for _ in range(4)]
    size = np.dtype(case.dtype).itemsize
    read = eval(f"torch.empty({2**30 // size}, device='meta'){case.view}").numel() * size
    return (read + replies[0]["nbytes"]) / statistics.median(
        reply["stats"]["device_ms"] for reply in replies[1:]
    )


def measure_copy() -> float:
    source = torch.randn(2**28, device="cuda")
    target, times = torch.empty_like(source), []
    for _ in range(20):
        began, ended = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        began.record()
        target.copy_(source)
        ended.record()
        ended.synchronize()
        times.append(began.elapsed_time(ended))
    return 2 * 2**30 / statistics.median(times)


def main() -> None:
    options, verdicts = parse_options(__doc__, save=""), Verdicts()
    copy, shares = measure_copy(), {}
    print(f"{peers.describe()}; a copy moves {copy / 1e9:.2f} TB/s")
    with Server("--device", options.device, binary=options.arrayd) as server:
        store_data(server)
        compile_all(server)
        data = {name: torch.from_dlpack(peers.fetch(server, f"x_{name}")) for name in FUNCTIONS}
        for case in CASES:
            check_result(server, case, data[case.dtype])
            shares[case.program()] = measure_bandwidth(server, case) / copy
    if options.save:
        Path(options.save).write_text(json.dumps(shares))
    slow = sorted((share, program) for program, share in shares.items() if share < 0.75)
    for share, program in slow:
        print(f"{share:4.0%} {program}")
    lowest, median = min(shares.values()), statistics.median(shares.values())
    text = f"{len(slow)} of {len(shares)} are under 75% of the copy, the lowest at {lowest:.0%}"
    verdicts.add(text, not slow)
    verdicts.add(f"their median is {median:.0%} (at least 90%)", median >= 0.9)
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
