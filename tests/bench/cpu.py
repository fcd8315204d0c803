"""Times the CPU backend over loopback beside NumPy and numexpr in process, with equal threads.

NumPy has one thread, so arrayd has one beside it, and --threads beside numexpr. The arrays have
--shrink times fewer elements than on a GPU. Each result is compared with NumPy's in float64.
"""

import math
import re
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numexpr
import numpy as np
from generator import Server, Verdicts, parse_options
from workloads import PROGRAMS, SHAPES, as_function, inputs_of

TURNS = 7
GENERATOR = np.random.default_rng(0)
NUMPY = {**vars(np), "randn": GENERATOR.standard_normal}

# numexpr has one reduction, at the top, and no slices, random numbers or float32 constants.
NUMEXPR = {
    "mse": ("sum((x - y) ** 2)", {}),
    "gelu": (
        "half * x * (1 + tanh(scale * (x + cubic * x * x * x)))",
        {"half": "float32(0.5)", "scale": "float32(0.7978845608)", "cubic": "float32(0.044715)"},
    ),
    "stencil": (
        "quarter * (up + down + left + right)",
        {"quarter": "float32(0.25)", "up": "m[:-2, 1:-1]", "down": "m[2:, 1:-1]"}
        | {"left": "m[1:-1, :-2]", "right": "m[1:-1, 2:]"},
    ),
    "nearest": ("sum((e - q) ** 2, axis=1)", {}),
}


def shrunken(name: str, shrink: int) -> tuple[int, ...]:
    first, *rest = SHAPES[name]
    if name in ("m", "p"):
        side = first // math.isqrt(shrink)
        return (side, side if name == "m" else 3)
    return (first if name in ("q", "tiny") else first // shrink, *rest)


def best_ms(*runs: Callable[[], Any]) -> list[float]:
    """The best of each. They take turns, so that a busy spell of the machine meets them all."""
    best = [math.inf] * len(runs)
    for _ in range(TURNS):
        for place, run in enumerate(runs):
            began = time.perf_counter()
            run()
            best[place] = min(best[place], 1000 * (time.perf_counter() - began))
    return best


def checked_run(server: Server, text: str, arrays: dict[str, np.ndarray]) -> Callable[[], Any]:
    seeded = re.sub(r"(randn\(.*?)\)", r"\1, seed=0)", text)
    wide = {name: arrays[name].astype("float64") for name in inputs_of(text)}
    library = NUMPY | {"randn": lambda *_, **__: arrays["x"].astype("float64")}
    wanted = as_function(text, list(wide), library)(*wide.values())
    server.post(seeded, store="result")
    assert np.allclose(server.download("result"), wanted, 1e-5, 1e-6), text
    return lambda: server.post(text, store="result")


def store_data(server: Server, shrink: int) -> dict[str, np.ndarray]:
    names = [name for name in SHAPES if name not in ("a", "s")]
    for seed, name in enumerate(names):
        server.post(f"randn({shrunken(name, shrink)}, dtype='f4', seed={seed})", store=name)
    return {name: server.download(name) for name in names}


def beside_numpy(server: Server, shrink: int, verdicts: Verdicts) -> None:
    arrays, gains = store_data(server, shrink), []
    for name, (kind, text) in PROGRAMS.items():
        if kind not in ("single", "fused"):
            continue
        text = text.replace("2**28", str(2**28 // shrink))
        inputs = {each: arrays[each] for each in inputs_of(text)}
        function = as_function(text, list(inputs), NUMPY)
        peer = partial(function, *inputs.values())
        ours, theirs = best_ms(checked_run(server, text, arrays), peer)
        figures = f"{name} takes {ours:.1f} ms, {ours / theirs:.2f}x NumPy's time (at most 1.1)"
        verdicts.add(figures, ours <= 1.1 * theirs)
        gains += [theirs / ours] * (kind == "fused")
    mean = statistics.geometric_mean(gains)
    verdicts.add(f"fused programs are {mean:.2f}x as fast as NumPy (at least 3)", mean >= 3)


def beside_numexpr(server: Server, shrink: int, threads: int, verdicts: Verdicts) -> None:
    arrays = store_data(server, shrink)
    numexpr.set_num_threads(threads)
    for name, (formula, parts) in NUMEXPR.items():
        names = arrays | {part: eval(text, NUMPY | arrays) for part, text in parts.items()}
        peer = partial(numexpr.evaluate, formula, names)
        ours, theirs = best_ms(checked_run(server, PROGRAMS[name].text, arrays), peer)
        text = f"{name} on {threads} threads takes {ours / theirs:.2f}x numexpr's time (at most 1)"
        verdicts.add(text, ours <= theirs)


def main() -> None:
    options, verdicts = parse_options(__doc__, shrink="4", threads="2"), Verdicts()
    shrink, threads = int(options.shrink), int(options.threads)
    with Server("--device", "cpu", "--cpu-threads", "1", binary=options.arrayd) as server:
        print(server.devices()[0]["model"], "NumPy", np.__version__, "numexpr", numexpr.__version__)
        beside_numpy(server, shrink, verdicts)
    with Server("--device", "cpu", "--cpu-threads", str(threads), binary=options.arrayd) as server:
        beside_numexpr(server, shrink, threads, verdicts)
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
