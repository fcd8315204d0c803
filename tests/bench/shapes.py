"""Scans, softmax and transposes of 1 GiB of float32 in many shapes, as shares of a copy's speed.

Some of each result is compared with PyTorch's in float64 before it is timed. There is no target.
"""

import statistics
from collections.abc import Callable
from typing import NamedTuple

import peers
import torch
from generator import Server, parse_options
from reductions import measure_copy

COUNT = 2**28
COLUMNS = (3, 4, 10, 33, 256, 1001, 4094, 16381, 16384, 50257)


class Form(NamedTuple):
    text: str
    reference: Callable[[torch.Tensor], torch.Tensor]


FORMS = {
    "cumsum along rows": Form("cumsum(m, axis=1)", lambda m: m.cumsum(1)),
    # PyTorch would give each column one thread.
    "cumsum down columns": Form("cumsum(m, axis=0)", lambda m: m.T.contiguous().cumsum(1).T),
    "softmax": Form(
        "w = exp(m - max(m, axis=1, keepdims=True)); w / sum(w, axis=1, keepdims=True)",
        lambda m: m.softmax(1),
    ),
    "transpose": Form("m.T.copy()", lambda m: m.T),
}


def measure(server: Server, form: Form, data: torch.Tensor, columns: int) -> float:
    """Bytes read and written in a millisecond."""
    count = COUNT // columns * columns
    program = f"m = x[:{count}].reshape(-1, {columns}); {form.text}"
    server.post(program, store="result")
    found = torch.from_dlpack(peers.fetch(server, "result.ravel()[::997]"))
    wanted = form.reference(data[:count].reshape(-1, columns).double()).ravel()[::997]
    assert torch.allclose(found.double(), wanted, 1e-5, 1e-7), program
    runs = [server.post(program, store="result", stats=True)["stats"] for _ in range(5)]
    return 8 * count / statistics.median(run["device_ms"] for run in runs)


def main() -> None:
    options, copy = parse_options(__doc__), measure_copy()
    print(f"{peers.describe()}; a copy moves {copy / 1e9:.2f} TB/s")
    print(f"{'columns':20}", *(f"{columns:6}" for columns in COLUMNS))
    with Server("--device", options.device, binary=options.arrayd) as server:
        server.post(f"randn({COUNT}, dtype='float32', seed=0)", store="x")
        data = torch.from_dlpack(peers.fetch(server, "x"))
        for name, form in FORMS.items():
            shares = [measure(server, form, data, columns) / copy for columns in COLUMNS]
            print(f"{name:20}", *(f"{share:6.0%}" for share in shares), flush=True)


if __name__ == "__main__":
    main()
