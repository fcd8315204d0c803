"""Times common SciPy calls through the client, and the pipelines of docs/examples.md, beside CuPy.

    pip install ./clients/python; python3 tests/bench/scipy_calls.py [--only label,zoom]

A call's result is first compared with the peer's in float64. A time is the best of up to five warm
runs, until the result is complete on the device. A pipeline is one request. With --device cpu, the
peer is SciPy, the arrays are smaller, and the speed is not judged.
"""

import importlib
import re
import statistics
import sys
import time

import arrayd
import numpy as np
from generator import ROOT, Server, Verdicts, parse_options
from workloads import as_function

MODULES = ("ndimage", "signal", "fft", "special", "linalg", "interpolate", "stats")
CALLS = {
    "gaussian_filter": "ndimage.gaussian_filter(image, 3)",
    "uniform_filter": "ndimage.uniform_filter(volume, 5)",
    "sobel": "ndimage.sobel(image)",
    "convolve": "ndimage.convolve(image, image[:5, :5])",
    "median_filter": "ndimage.median_filter(image, 3)",
    "median_filter_7": "ndimage.median_filter(image, 7)",
    "maximum_filter": "ndimage.maximum_filter(image, 9)",
    "zoom": "ndimage.zoom(image, 1.5)",
    "rotate": "ndimage.rotate(image, 30, reshape=False, mode='mirror')",
    "shift": "ndimage.shift(volume, 1.5, order=1)",
    "map_coordinates": "ndimage.map_coordinates(image, points, order=1)",
    "label": "ndimage.label(mask)[0]",
    "binary_erosion": "ndimage.binary_erosion(mask)",
    "binary_fill_holes": "ndimage.binary_fill_holes(mask)",
    "distance_transform_edt": "ndimage.distance_transform_edt(mask)",
    "sum_labels": "ndimage.sum_labels(image, labels, arange(1000))",
    "sosfilt": "signal.sosfilt(sos, samples)",
    "lfilter": "signal.lfilter(sos[0, :3], sos[0, 3:], samples)",
    "resample_poly": "signal.resample_poly(samples, 2, 3)",
    "fftconvolve": "signal.fftconvolve(samples, samples[:1001])",
    "convolve2d": "signal.convolve2d(image, image[:5, :5], 'same')",
    "stft": "signal.stft(samples, nperseg=1024)[2]",
    "welch": "signal.welch(samples, nperseg=1024)[1]",
    "hilbert": "signal.hilbert(samples)",
    "detrend": "signal.detrend(image)",
    "dctn": "fft.dctn(image)",
    "gammaln": "special.gammaln(abs(samples) + 0.5)",
    "j0": "special.j0(samples)",
    "logsumexp": "special.logsumexp(image, axis=1)",
    "solve_triangular": "linalg.solve_triangular(triangle, image[: len(triangle)])",
    "cubic_spline": "interpolate.CubicSpline(linspace(-7, 7, 1000), samples[:1000])(samples)",
    "zscore": "stats.zscore(image)",
}
PIPELINES = ("Segmenting a volume", "A radio receiver", "Filtered back-projection")
SMALLER = {"256": "32", "2**24": "2**14", "360": "12", "1024": "64"}


def make_inputs(side):
    from scipy import ndimage, signal

    rng = np.random.default_rng(0)
    image = rng.standard_normal((side, side), "float32")
    blobs = ndimage.uniform_filter(image, 15)
    return {
        "image": image,
        "volume": rng.standard_normal((round(side ** (2 / 3)),) * 3, "float32"),
        "mask": blobs > 0.02,
        "labels": rng.integers(0, 1000, (side, side), "int32"),
        "points": rng.random((2, side * side), "float32") * (side - 1),
        "samples": rng.standard_normal(side * side, "float32"),
        "sos": signal.butter(8, 0.2, output="sos"),
        "triangle": np.triu(image[: side // 2, : side // 2]) / side + np.eye(side // 2, dtype="f4"),
    }


def list_names(xp, scipy):
    """Those that the texts use, with SciPy's modules from a package."""
    modules = {name: importlib.import_module(f"{scipy}.{name}") for name in MODULES}
    texts = " ".join([*CALLS.values(), *read_pipelines().values()])
    used = set(re.findall(r"(?<![.\w])\w+", texts)) & set(np.__all__)
    return {name: getattr(xp, name) for name in used if hasattr(xp, name)} | modules


def read_pipelines():
    page = (ROOT / "docs/examples.md").read_text()
    jobs = dict(re.findall(r"## ([^\n]*).*?```python3\n(.*?)\n```", page, re.DOTALL))
    return {title: jobs[title] for title in PIPELINES}


def best_ms(run, wait):
    times = []
    while len(times) < 5 and sum(times) < 0.3:
        began = time.perf_counter()
        result = run()
        wait()
        times.append(time.perf_counter() - began)
        del result
    return 1000 * min(times)


def measure_error(peer, found, wanted):
    assert found.shape == wanted.shape
    found, wanted = (peer.asarray(each) + 0.0 for each in (found, wanted))
    return float(peer.linalg.norm((found - wanted).ravel()) / peer.linalg.norm(wanted.ravel()))


class Peer:
    def __init__(self, on_gpu):
        self.xp = importlib.import_module("cupy" if on_gpu else "numpy")
        self.names = list_names(self.xp, "cupyx.scipy" if on_gpu else "scipy")
        self.wait = self.xp.cuda.runtime.deviceSynchronize if on_gpu else lambda: None

    def measure_bytes(self, run):
        """What an empty pool of CuPy's takes for one run."""
        if self.xp is np:
            return np.nan
        pool = self.xp.cuda.MemoryPool()
        with self.xp.cuda.using_allocator(pool.malloc):
            run()
        return pool.total_bytes()


def measure_calls(chosen, peer, side, verdicts):
    inputs, names = make_inputs(side), list_names(arrayd, "arrayd.scipy")
    ours, theirs = (
        scope | {name: xp.asarray(each) for name, each in inputs.items()}
        for xp, scope in ((arrayd, names), (peer.xp, peer.names))
    )
    floats = [name for name, each in inputs.items() if each.dtype == np.float32]
    exact = theirs | {name: theirs[name].astype(np.float64) for name in floats}
    rows = {}
    for name in chosen:
        code = compile(CALLS[name], name, "eval")
        error = measure_error(peer.xp, eval(code, ours).get(), eval(code, exact))
        eval(code, theirs)
        if not error < 1e-4:
            verdicts.add(f"{name} differs from the peer's by {error:.1e}", False)
        mine = best_ms(lambda code=code: eval(code, ours), arrayd.cuda.runtime.deviceSynchronize)
        other = best_ms(lambda code=code: eval(code, theirs), peer.wait)
        rows[name] = mine, other
        print(f"{name:26}{mine:10.2f}{other:10.2f}{other / mine:8.2f}", flush=True)
    if rows and peer.xp is not np:
        gain = statistics.geometric_mean(other / mine for mine, other in rows.values())
        verdicts.add(f"{gain:.2f}x CuPy's speed in geometric mean (at least 1.5)", gain >= 1.5)
        slow = [name for name, (mine, other) in rows.items() if mine > 1.25 * other + 0.1]
        verdicts.add(f"above 1.25x CuPy's time plus 0.1 ms: {slow}", not slow)


def measure_pipeline(title, text, peer, server, verdicts):
    if peer.xp is np:
        text = re.sub("|".join(map(re.escape, SMALLER)), lambda size: SMALLER[size[0]], text)
    first, rest = text.split("\n", 1)
    name, source = first.split(" = ")
    server.post(source, store=name)
    given, program = peer.xp.asarray(server.download(name)), as_function(rest, [name], peer.names)
    held = server.post(rest, store="result", stats=True)["stats"]["peak_bytes"]
    error = measure_error(peer.xp, server.download("result"), program(given))
    mine = best_ms(lambda: server.post(rest, store="result"), lambda: None)
    other, pooled = (
        best_ms(lambda: program(given), peer.wait),
        peer.measure_bytes(lambda: program(given)),
    )
    sizes = f"{held / 2**20:.0f} MiB against {pooled / 2**20:.0f}"
    print(f"{title:26}{mine:10.2f}{other:10.2f}{other / mine:8.2f}  {sizes}", flush=True)
    # A voxel at the threshold may fall on either side.
    verdicts.add(f"it differs from the peer's by {error:.1e}", error < 1e-2)
    if peer.xp is not np:
        verdicts.add(
            "at least 2.5x CuPy's speed, in less memory", other >= 2.5 * mine and held < pooled
        )


def main():
    options, verdicts = parse_options(__doc__, only=""), Verdicts()
    on_gpu = options.device.startswith("cuda")
    peer, only = Peer(on_gpu), options.only.split(",")
    print(f"{'ms':26}{'arrayd':>10}{peer.xp.__name__:>10}{'gain':>8}")
    with Server("--device", options.device, binary=options.arrayd) as server:
        session = arrayd.connect(f"127.0.0.1:{server.port}")
        chosen = [name for name in CALLS if name in only or not options.only]
        measure_calls(chosen, peer, 4096 if on_gpu else 128, verdicts)
        session.close()
        for title, text in read_pipelines().items():
            if title in only or not options.only:
                measure_pipeline(title, text, peer, server, verdicts)
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
