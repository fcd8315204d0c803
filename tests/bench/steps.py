"""Times loops over small arrays, and programs that the server has never seen. The client sleeps."""

import json
import statistics
import sys
import time
from argparse import Namespace

from generator import Server, Verdicts, load, parse_options

ITERATIONS = 1000
START = "v, w, m, s, t = tiny.copy(), tiny[::-1] * 2, square.copy(), tiny[0], 0.0\n"

# The statements of a loop over i, and whether the target counts it.
LOOPS = {
    "v = 0.99 * v + 0.01": True,
    "v = v * 0.5 + mean(v[1:])": True,
    "v[1:-1] = 0.5 * (v[2:] + v[:-2])": True,
    "v[i] = 0.5 * v[i - 1] + w[i]": True,
    "s += tanh(v[i])": True,
    "v[i] = (w[i] - m[i, :i] @ v[:i]) / 1000": True,
    "m[i] = m[i - 1] * v + w": True,
    "v += 0.01 * (w * t - v); t += 0.01": True,
    "e = exp(v - max(v)); v = e / sum(e)": True,
    "v[v > 0] *= 0.99": True,
    "v = 0.9 * v + randn(1000, dtype='float32')": True,
    # These cannot be replayed, and the last waits for the device each time.
    "v = v + [1.0, 2.0][i % 2]": False,
    "v = v / 2 if sum(v) > 9 else v + 1": False,
}

NOVEL = [
    "tanh(tiny * 1.5) + cos(tiny) ** 3",
    "sum(abs(square[:40, :40] - 2), axis=1) / 7",
    "var(square[:50, :60] * 3, axis=0)",
    "e = exp(square[:30, :30]); e / sum(e, axis=1, keepdims=True)",
    "cumsum(where(tiny > 0, tiny, 0.25))",
    "argmax(sin(tiny) + arange(1000) % 7)",
    "square[:30, :30] @ tiny[:30] + tiny[tiny > 0].sum()",
    "v = tiny.copy()\nfor i in range(100): v[i + 1] += sqrt(abs(v[i]))\nv",
]


def measure_loops(options: Namespace, server: Server, verdicts: Verdicts) -> None:
    for body, counts in LOOPS.items():
        program = f"{START}for i in range({ITERATIONS}):\n    {body}\nsum(v) + s + m[-1, -1]"
        request = ("POST /v1/eval", json.dumps({"expr": program}))
        server.post(program)
        time.sleep(1)  # the first run has begun to compile its steps in the background
        trip = load(options, "http", server.port, *request, seconds=0.2)["median_ms"]
        each = 1000 * trip / ITERATIONS / (1 + body.count(";"))
        if counts:
            verdicts.add(f"{each:5.2f} us a statement (at most 3): {body}", each <= 3)
        else:
            print(f"       {each:5.2f} us a statement: {body}")


def measure_novel(server: Server, verdicts: Verdicts) -> None:
    times = []
    for program in NOVEL:
        began = time.perf_counter()
        server.post(program, store="result")
        times.append(1000 * (time.perf_counter() - began))
    text = f"a new program takes {statistics.median(times):.2f} ms, and at most {max(times):.2f}"
    verdicts.add(f"{text} (under 5)", max(times) < 5)


def main() -> None:
    options, verdicts = parse_options(__doc__), Verdicts()
    with Server("--device", options.device, binary=options.arrayd) as server:
        server.post("randn(1000, dtype='float32', seed=1)", store="tiny")
        server.post("rand(1000, 1000, dtype='float32', seed=1)", store="square")
        measure_novel(server, verdicts)
        measure_loops(options, server, verdicts)
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
