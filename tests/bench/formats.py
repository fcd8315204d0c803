"""Times CSV and JSON over loopback beside pandas and Python's json module, and checks the targets.

    python3 tests/bench/formats.py [--arrayd build/test/arrayd] [--device cpu]

arrayd's time is a whole request at the client; the peers work on bytes that they already have in
memory. Each figure is the best of several runs, and each result is checked before it is timed.
"""

import io
import json
import platform
import time

import numpy as np
import pandas as pd
from generator import Server, conclude, parse_options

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


def best_ms(work, runs=RUNS):
    samples = []
    for _ in range(runs):
        began = time.perf_counter()
        result = work()
        samples.append(time.perf_counter() - began)
        del result
    return 1000 * min(samples)


def time_upload(server, body, expected):
    def upload():
        return server.request("PUT", "/v1/arrays/x", body)

    upload()
    assert np.array_equal(server.download("x"), expected)
    return best_ms(upload)


def time_download(server, array, text):
    server.upload("x", array)
    room = bytearray(len(text) + 1000)

    def download():
        server.connection.request("GET", "/v1/arrays/x/data")
        return server.connection.getresponse().readinto(room)

    assert room[: download()].endswith(b'"data": ' + text + b"}\n")
    return best_ms(download)


def measure_csv(server, array):
    header = ",".join(f"c{column}" for column in range(COLUMNS)).encode() + b"\n"
    rows = "".join(",".join(map(repr, row)) + "\n" for row in array.tolist()).encode()
    body = header + rows
    assert np.allclose(pd.read_csv(io.BytesIO(body)).to_numpy(), array)
    return (
        time_upload(server, body, array),
        best_ms(lambda: pd.read_csv(io.BytesIO(body))),
        time_upload(server, header + rows * SCALE, np.tile(array, (SCALE, 1))),
    )


def measure_json(server, array):
    values, larger = array.tolist(), np.tile(array, SCALE)
    text = json.dumps(values).encode()
    longer = b"[" + b", ".join([text[1:-1]] * SCALE) + b"]"
    reading = (
        time_upload(server, text, array),
        best_ms(lambda: json.loads(text)),
        time_upload(server, longer, larger),
    )
    writing = (
        time_download(server, array, text),
        best_ms(lambda: json.dumps(values)),
        time_download(server, larger, longer),
    )
    return reading, writing


def main():
    options, verdicts = parse_options(__doc__), {}
    with Server("--device", options.device, binary=options.arrayd) as server:
        print(f"{server.devices()[0]['model']}, Python {platform.python_version()}", end=", ")
        print(f"pandas {pd.__version__}; {NUMBERS:,} numbers, times in ms\n")
        print(f"| Work | Numbers | arrayd | Peer | Speed-up | arrayd at {SCALE}x the size |")
        print("| --- " * 6 + "|")
        for kind, array in make_arrays().items():
            reading, writing = measure_json(server, array.ravel())
            for work, peer, least, (ours, theirs, larger) in (
                ("CSV in", "pandas.read_csv", 1, measure_csv(server, array)),
                ("JSON in", "json.loads", 3, reading),
                ("JSON out", "json.dumps", 3, writing),
            ):
                ratio, growth = theirs / ours, larger / ours
                cells = f"{ours:.1f} | {theirs:.1f} | {ratio:.1f} | {larger:.1f}"
                print(f"| {work} | {kind} | {cells} |", flush=True)
                text = f"{work}, {kind}: {ratio:.1f}x as fast as {peer} (at least {least})"
                verdicts[text] = ratio >= least
                text = f"{work}, {kind}: {growth:.1f}x the time at {SCALE}x the size"
                verdicts[f"{text} (at most {MOST_GROWTH:.0f})"] = growth <= MOST_GROWTH
    conclude(verdicts)


if __name__ == "__main__":
    main()
