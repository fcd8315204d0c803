"""Times the pictures of a 16384 x 16384 float32 array, from the request until the PNG has arrived.

    python3 tests/bench/preview.py [--arrayd build/test/arrayd] [--device cuda:0]

The first time of each includes compiling its kernels, with no disk cache. The console shows such an
array as the heat map.
"""

import statistics
import time

from generator import Server, Verdicts, parse_options
from pictures import Png

REPEATS = 5
TARGET_MS = 1000

# The array and the picture's options. An odd side leaves short blocks at two edges.
PICTURES = {
    "heat map": ("m", {}),
    "heat map of m[1:, 1:]": ("m", {"index": "1:,1:"}),
    "histogram": ("m", {"plot": "hist"}),
    "line through all elements": ("flat", {}),
}


def main():
    options, verdicts = parse_options(__doc__), Verdicts()
    with Server("--device", options.device, "--cache-dir", "off", binary=options.arrayd) as server:
        server.post("randn(16384, 16384, dtype='float32', seed=1)", store="m")
        server.post("m.ravel()", store="flat")
        for name, (array, query) in PICTURES.items():
            times = []
            for _ in range(1 + REPEATS):
                began = time.perf_counter()
                data = server.fetch_file(array, format="png", **query)
                times.append((time.perf_counter() - began) * 1000)
            png, later = Png(data), statistics.median(times[1:])
            assert -7 < png.range[0] < 0 < png.range[1] < 7, png.range
            verdicts.add(
                f"{name}: {times[0]:.0f} ms the first time, then {later:.1f} ms; "
                f"{png.size[0]} x {png.size[1]} pixels in {len(data) / 1024:.0f} KiB",
                max(times[0], later) < TARGET_MS,
            )
    raise SystemExit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
