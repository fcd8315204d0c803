"""Times CSV and JSON over loopback beside pandas and Python's json module, and checks the targets.

    python3 tests/bench/formats.py [--arrayd build/test/arrayd] [--device cpu]

arrayd's time is a whole request at the client; the peers work on bytes that they already have in
memory. Each figure is the best of several runs, and each result is checked before it is timed.
"""

import io
import json
import platform
import sys
import time

import numpy as np
import pandas as pd
from generator import Server, Verdicts, parse_options

NUMBERS, COLUMNS, SCALE = 500_000, 10, 10
RUNS = 5
MOST_GROWTH = 1.5 * SCALE  # of the time, for SCALE times the size


def make_arrays():
    random = np.random.default_rng(0)
    shape = (NUMBERS // COLUMNS, COLUMNS)
    return {
        "17-digit floats": random.standard_normal(shape),
        "prices": random.uniform(0, 1000, shape).round(2),
        "integers": random.integers(-(10**6), 10**6, shape),
    }


def best_ms(works):
    """They take turns, so that a busy spell of the machine falls on all alike."""
    best = [float("inf")] * len(works)
    for _ in range(RUNS):
        for place, work in enumerate(works):
            began = time.perf_counter()
            result = work()
            best[place] = min(best[place], 1000 * (time.perf_counter() - began))
            del result
    return best


def checked_upload(server, name, body, expected):
    def upload():
        return server.request("PUT", f"/v1/arrays/{name}", body)

    upload()
    assert np.array_equal(server.download(name), expected)
    return upload


def checked_download(server, name, array, text):
    server.upload(name, array)
    room = bytearray(len(text) + 1000)

    def download():
        server.connection.request("GET", f"/v1/arrays/{name}/data")
        return server.connection.getresponse().readinto(room)

    assert room[: download()].endswith(b'"data": ' + text + b"}\n")
    return download


def prepare_csv(server, array):
    header = ",".join(f"c{column}" for column in range(COLUMNS)).encode() + b"\n"
    rows = "".join(",".join(map(repr, row)) + "\n" for row in array.tolist()).encode()
    body = header + rows
    assert np.allclose(pd.read_csv(io.BytesIO(body)).to_numpy(), array)
    return (
        checked_upload(server, "small", body, array),
        lambda: pd.read_csv(io.BytesIO(body)),
        checked_upload(server, "large", header + rows * SCALE, np.tile(array, (SCALE, 1))),
    )


def measure(server, array):
    """Each work, its peer, its target, and the times of arrayd, the peer and the larger size."""
    yield "CSV in", "pandas.read_csv", 1, best_ms(prepare_csv(server, array))
    flat = array.ravel()
    values, larger = flat.tolist(), np.tile(flat, SCALE)
    text = json.dumps(values).encode()
    longer = b"[" + b", ".join([text[1:-1]] * SCALE) + b"]"
    reading = (
        checked_upload(server, "small", text, flat),
        lambda: json.loads(text),
        checked_upload(server, "large", longer, larger),
    )
    yield "JSON in", "json.loads", 3, best_ms(reading)
    writing = (
        checked_download(server, "small", flat, text),
        lambda: json.dumps(values),
        checked_download(server, "large", larger, longer),
    )
    yield "JSON out", "json.dumps", 3, best_ms(writing)


def main():
    options, verdicts = parse_options(__doc__), Verdicts()
    with Server("--device", options.device, binary=options.arrayd) as server:
        print(f"{server.devices()[0]['model']}, Python {platform.python_version()}", end=", ")
        print(f"pandas {pd.__version__}; {NUMBERS:,} numbers, times in ms\n")
        arrays = make_arrays().items()
        rows = [(kind, *row) for kind, array in arrays for row in measure(server, array)]
    print(f"| Work | Numbers | arrayd | Peer | arrayd at {SCALE}x the size |")
    print("| --- " * 5 + "|")
    for kind, work, _, _, times in rows:
        print(f"| {work} | {kind} | {' | '.join(f'{ms:.1f}' for ms in times)} |")
    print()
    for kind, work, peer, least, (ours, theirs, larger) in rows:
        ratio, growth = theirs / ours, larger / ours
        text = f"{work}, {kind}: {ratio:.1f}x as fast as {peer} (at least {least})"
        verdicts.add(text, ratio >= least)
        text = f"{work}, {kind}: {growth:.1f}x the time at {SCALE}x the size"
        verdicts.add(f"{text} (at most {MOST_GROWTH:.0f})", growth <= MOST_GROWTH)
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
