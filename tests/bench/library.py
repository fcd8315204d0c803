"""Times what calling a function of library/ costs the host, in dry runs of loops.

Each row has the call, the same work written out in the program, and their difference, in
microseconds. The first call of a request finds cold caches, so it is timed apart. With
`--other`, the last column is the call in another build.

The second table is of formulas that are written in C: each one's time, and that of the shortest
definition in the language, which checks no argument and has no options.
"""

import json
import operator
import sys

from generator import Server, Verdicts, load, parse_options

STEPS, TURNS = 300, 15
CALLS = {
    "flipud(m)": "np.asarray(m)[::-1]",
    "vdot(v, v)": "np.vecdot(np.reshape(v, -1), np.reshape(v, -1))",
    "outer(v, v)": "np.multiply(np.reshape(v, (-1, 1)), np.reshape(v, -1))",
    "trace(m)": "np.sum(np.diagonal(m), -1)",
    "append(v, v)": "np.concatenate((v, v), None)",
    "diff(v)": "v[1:] - v[:-1]",
    "linalg.norm(v)": "np.sqrt(np.sum(v * v))",
    "roll(v, 1)": "np.concatenate((v[-1:], v[:-1]))",
    "random.normal(1, 2, 8)": "1 + 2 * np.random.standard_normal(8)",
    "special.softmax(v)": "(w := np.exp(v - np.max(v))) / np.sum(w)",
}
IN_C = {
    "mean(v)": "def mean(a): return np.sum(a) / a.size",
    "var(v)": "def var(a): return np.mean(np.square(a - np.mean(a)))",
    "clip(v, 0, 1)": "def clip(a, low, high): return np.minimum(np.maximum(a, low), high)",
    "sinc(v)": "def sinc(x): y = np.pi * np.where(x == 0, 1e-20, x); return np.sin(y) / y",
    "zeros_like(v)": "def zeros_like(a): return np.zeros(a.shape, a.dtype)",
    "eye(8)": "def eye(n): k = np.arange(n); return (k[:, None] == k).astype(float)",
    "expand_dims(v, 0)": "def expand_dims(a, k): return a.reshape(*a.shape[:k], 1, *a.shape[k:])",
    "flip(m, 1)": "def flip(a, k): return a[(slice(None),) * k + (slice(None, None, -1),)]",
    "stack((v, v))": "def stack(arrays): return np.concatenate([a[None] for a in arrays])",
    "tensordot(m, m, 1)": """def tensordot(a, b, n):
    k = math.prod(b.shape[:n])
    return (a.reshape(-1, k) @ b.reshape(k, -1)).reshape(a.shape[:-n] + b.shape[n:])""",
    "einsum('ij,jk->ik', m, m)": """def einsum(text, a, b):
    left, right = text.split('->')[0].split(',')
    shared = [c for c in left if c in right]
    return np.tensordot(a, b, ([left.find(c) for c in shared], [right.find(c) for c in shared]))""",
    "searchsorted(v, v)": """def searchsorted(a, x):
    found = 0
    for step in (8, 4, 2, 1):
        place = np.minimum(found + step - 1, a.size - 1)
        found = np.where(a[place] < x, place + 1, found)
    return found""",
    "finfo(float32)": """def finfo(t):
    return t(2**-23), t(2**-24), t(3.4e38), t(-3.4e38), t(2**-126), t(2**-149), t(1e-6), 32, 6""",
    "fft.fft2(m)": "def fft2(a): return np.fft.fft(np.fft.fft(a), axis=-2)",
}


def microseconds(options, server, *programs):
    """The best of many short turns, since the machine's speed drifts by more than is measured."""

    def turn(program):
        body = json.dumps({"expr": program, "dry_run": True})
        return load(options, "http", server.port, "POST /v1/eval", body, seconds=0.02)["median_ms"]

    turns = [[turn(program) * 1000 for program in programs] for _ in range(TURNS)]
    return [min(times) for times in zip(*turns, strict=True)]


def per_step(options, server, *calls, setup=""):
    loops = [f"{setup}\nfor i in range({STEPS}): y = {call}\n0" for call in ("v", *calls)]
    empty, *times = microseconds(options, server, *loops)
    return [(time - empty) / STEPS for time in times]


def prepare(server):
    server.post("rand(8, 8)", store="m")
    server.post("rand(8)", store="v")


def main():
    options, verdicts = parse_options(__doc__, other=""), Verdicts()
    with (
        Server("--device", "cpu", binary=options.arrayd) as server,
        Server("--device", "cpu", binary=options.other or options.arrayd) as other,
    ):
        prepare(server), prepare(other)
        print(f"{'':26}{'call':>8}{'written':>8}{'added':>8}{'at first':>9}{'other':>8}")
        worst = 0
        for call, written in CALLS.items():
            called, plain = per_step(options, server, call, written)
            first = operator.sub(*microseconds(options, server, call, written))
            last = f"{per_step(options, other, call)[0]:8.1f}" if options.other else ""
            print(f"{call:26}{called:8.1f}{plain:8.1f}{called - plain:8.1f}{first:9.1f}{last}")
            worst = max(worst, called - plain, first)
        print(f"\n{'':26}{'in C':>8}{'shortest':>10}")
        for call, definition in IN_C.items():
            own = definition[4 : definition.index("(")] + call[call.index("(") :]
            built_in, defined = per_step(options, server, f"np.{call}", own, setup=definition)
            print(f"{call:26}{built_in:8.1f}{defined:10.1f}")
    verdicts.add(f"a call adds up to {worst:.1f} microseconds (at most 10)", worst <= 10)
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
