"""Times everyday calls from every family beside CuPy, at three sizes. The client sleeps.

`--only` takes a regular expression for the calls, and `--sizes` the numbers of elements.
"""

import json
import math
import re
import statistics
import sys
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import cupyx.scipy.ndimage
import cupyx.scipy.special
import peers
from generator import Client, Server, Verdicts, load, parse_options

NAMES = {**peers.CUPY, "ndimage": cupyx.scipy.ndimage, "special": cupyx.scipy.special}

# Each has about n elements. The stacks are well conditioned, and symmetric.
DATA = {
    "x": "randn({n}, dtype='float32')",
    "y": "randn({n}, dtype='float32')",
    "holes": "where(y > 2, nan, x)",
    "k": "random.randint(0, 1000, {n}, dtype='int32')",
    "places": "random.randint(0, {n}, {n})",
    "grid": "linspace(-6, 6, 1000, dtype='float32')",
    "taps": "rand(9, dtype='float32')",
    "window": "rand(3, 3, dtype='float32')",
    "m": "randn({side}, {side}, dtype='float32')",
    "v": "randn({side}, dtype='float32')",
    "table": "randn({n} // 20, 20, dtype='float32')",
    "s3": "a = rand({n} // 9, 3, 3, dtype='float32'); a + a.mT + 6 * eye(3, dtype='float32')",
    "s16": "a = rand({n} // 256, 16, 16, dtype='f4'); a + a.mT + 32 * eye(16, dtype='f4')",
}

# With the most elements at which a call is timed; beyond that either side takes seconds.
ANY = 10**8
CALLS = {
    "x + y": ANY,
    "exp(x)": ANY,
    "where(x > 0, x, y)": ANY,
    "clip(x, -1, 1)": ANY,
    "x.astype('float64')": ANY,
    "special.erf(x)": ANY,
    "isclose(x, y)": ANY,
    "nan_to_num(holes)": ANY,
    "polyval(taps, x)": ANY,
    "ones_like(x)": ANY,
    "linspace(0, 1, x.size)": ANY,
    "random.rand(x.size)": ANY,
    "random.randint(0, 100, x.size)": ANY,
    "random.permutation(x.size)": ANY,
    "sum(x)": ANY,
    "max(m, axis=0)": ANY,
    "std(m, axis=1)": ANY,
    "argmin(x)": ANY,
    "count_nonzero(k)": ANY,
    "nanmean(holes)": ANY,
    "nanmax(holes)": ANY,
    "linalg.norm(x)": ANY,
    "cumsum(k)": ANY,
    "cumsum(m, axis=0)": ANY,
    "diff(x)": ANY,
    "median(x)": ANY,
    "median(m, axis=1)": ANY,
    "percentile(x, 95)": ANY,
    "histogram(x, 100)[0]": ANY,
    "bincount(k)": ANY,
    "corrcoef(table.T)": ANY,
    "sort(x)": ANY,
    "argsort(x)": ANY,
    "sort(table, axis=1)": ANY,
    "partition(x, 100)[100]": ANY,
    "unique(k)": ANY,
    "isin(k, k[:100])": ANY,
    "searchsorted(grid, x)": ANY,
    "interp(x, grid, grid * grid)": ANY,
    "x[places]": ANY,
    "x[x > 0]": ANY,
    "nonzero(m > 1)[1]": ANY,
    "concatenate((x, y))": ANY,
    "m.T.copy()": ANY,
    "roll(m, 5, axis=1)": ANY,
    "pad(m, 2)": ANY,
    "repeat(x, 2)": ANY,
    "tile(v, (v.size, 1))": ANY,
    "triu(m)": ANY,
    "dot(x, y)": ANY,
    "m @ v": ANY,
    "m @ m": ANY,
    "outer(v, v)": ANY,
    "einsum('ij,ij->i', m, m)": ANY,
    "linalg.solve(m + v.size * eye(v.size, dtype='float32'), v)": ANY,
    "s3 @ s3": ANY,
    "linalg.solve(s3, s3[..., :1])": ANY,
    "linalg.solve(s16, s16[..., :1])": ANY,
    "linalg.inv(s3)": ANY,
    "linalg.det(s3)": ANY,
    "linalg.cholesky(s16)": ANY,
    "linalg.eigvalsh(s3)": 10**6,
    "linalg.eigvalsh(s16)": 10**6,
    "linalg.svd(s3, compute_uv=False)": 10**6,
    "fft.rfft(x)": ANY,
    "fft.fft2(m)": ANY,
    "fft.irfft(fft.rfft(x) * fft.rfft(y))": ANY,
    "convolve(x, taps, 'same')": ANY,
    "ndimage.correlate(m, window)": ANY,
    "ndimage.gaussian_filter(m, 2)": ANY,
    "ndimage.maximum_filter(m, 3)": ANY,
}


def sample(call: str) -> str:
    """Some thousands of the result's elements; of random draws, their moments."""
    if call.startswith("random"):
        return f"stack([mean(r := {call}), std(r)])"
    return f"ravel(r := {call})[:: 1 + 2 * (r.size // 10000)] * 1"


def is_right(port: int, call: str, arrays: dict[str, Any]) -> bool:
    client = Client(port)
    client.post(call, store=True, ttl_s=1)
    found = peers.fetch(client, sample(call)).astype("complex128")
    wanted = eval(sample(call), NAMES | arrays).astype("complex128")
    error = peers.relative_error(found, wanted) if wanted.any() else float(abs(found).max())
    # CuPy adds float32 in float32, and puts a number on a bin's edge on either side.
    return error < (0.1 if call.startswith("random") else 1e-3)


def time_request(options: Namespace, server: Server, call: str) -> float:
    is_scalar = server.post(call, dry_run=True).get("shape") == []
    body = json.dumps({"expr": call} | ({} if is_scalar else {"store": "result"}))
    return load(options, "http", server.port, "POST /v1/eval", body, seconds=0.05)["median_ms"]


def measure(options: Namespace, server: Server, call: str, arrays: dict[str, Any]) -> list[float]:
    ours, code, names = (
        time_request(options, server, call),
        compile(call, "call", "eval"),
        NAMES | arrays,
    )
    return [ours, peers.median_ms(peers.completing(lambda: eval(code, names), []), 0.05)]


def measure_nearest(options: Namespace, server: Server, verdicts: Verdicts) -> None:
    server.post("randn(10**6, 256, dtype='float32')", store="vectors", seed=1)
    server.post("randn(256, dtype='float32')", store="query", seed=2)
    distances = "sum((vectors - query) ** 2, axis=1)"
    call = f"topk({distances}, 10, largest=False)[1]"
    is_found = server.post(call)["data"] == server.post(f"argsort({distances})[:10]")["data"]
    server.post("sum(vectors)")
    reading = min(server.stats("sum(vectors)")["device_ms"] for _ in range(9))
    ours = time_request(options, server, call)
    verdicts.add(
        f"the 10 nearest of 10**6 vectors take {ours:.3f} ms, and reading them {reading:.3f}",
        is_found and ours <= 1.25 * reading + 0.1,
    )
    server.release("vectors", "query")


def sweep(options: Namespace, server: Server, n: int, verdicts: Verdicts) -> list[float]:
    arrays = {}
    for seed, (name, program) in enumerate(DATA.items()):
        server.post(program.format(n=n, side=math.isqrt(n)), store=name, seed=seed)
        arrays[name] = peers.fetch(server, name)
    calls = [call for call, most in CALLS.items() if n <= most and re.search(options.only, call)]
    with ThreadPoolExecutor(6) as pool:  # which has both sides compile side by side
        checks = {call: pool.submit(is_right, server.port, call, arrays) for call in calls}
    wrong = {call: c.exception() for call, c in checks.items() if c.exception() or not c.result()}
    verdicts.add(f"at {n} elements, failed or unlike CuPy's results: {wrong}", not wrong)
    calls = [call for call in calls if not wrong.get(call)]
    peers.free_pools()
    gains, slow = [], []
    for call in calls:
        ours, theirs = measure(options, server, call, arrays)
        gains.append(theirs / ours)
        slow += [call] * (ours > 1.2 * theirs + 0.15)
        print(f"{n:9} {call:60}{ours:9.3f}{theirs:9.3f}{'  slow' * (call in slow)}", flush=True)
    verdicts.add(f"at {n} elements, above 1.2x CuPy's time plus 0.15 ms: {slow}", not slow)
    return gains


def main() -> None:
    options = parse_options(__doc__, only="", sizes="1e3,1e6,1e8")
    verdicts = Verdicts()
    print(peers.describe(), "\nThe columns are arrayd's and CuPy's median milliseconds.")
    with Server("--device", options.device, binary=options.arrayd) as server:
        measure_nearest(options, server, verdicts)
        for n in sorted(options.sizes.split(","), key=float):
            gain = statistics.geometric_mean(sweep(options, server, int(float(n)), verdicts))
            print(f"       {gain:.2f}x CuPy's speed in geometric mean")
    verdicts.add(f"at the largest size that is {gain:.2f}x (at least 1.3)", gain >= 1.3)
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
