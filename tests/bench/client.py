"""Times the same Python under the client and under CuPy, and the client's import and transfers.

    python3 tests/bench/client.py [--arrayd build/test/arrayd]

The client is the one that is installed. Each result is compared with the peer's in float64 before
it is timed. With --device cpu, the peer is NumPy, the arrays are smaller, and the speed is not
judged.
"""

import functools
import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from types import SimpleNamespace

import arrayd
import numpy as np
from delay import delayed
from generator import Server, Verdicts, parse_options
from workloads import PROGRAMS, as_function, inputs_of

SECONDS = 0.3


def as_program(name):
    """A function of a module and of an object that has the arrays and `randn`."""
    text = PROGRAMS[name].text
    inputs = inputs_of(text)
    text = text.replace("randn(2**28,", "randn(size,")
    names = compile(text, name, "exec").co_names

    @functools.cache
    def build(xp):
        library = {each: getattr(xp, each) for each in names if hasattr(np, each)}
        return as_function(text, ["randn", "size", *inputs], library)

    def program(xp, a):
        return build(xp)(a.randn, a.size, *(getattr(a, each) for each in inputs))

    program.__name__ = name
    return program


def make_shapes(side):
    size = side * side
    shapes = {"x": (size,), "y": (size,), "m": (side, side), "r": (size // 4096, 4096)}
    return shapes | {"p": (side, 3), "e": (size // 256, 256), "q": (256,)}


def time_ms(program, xp, arrays):
    """The median until a scalar is on the host, or an array is complete on the device."""
    samples, end = [], time.perf_counter() + SECONDS
    while len(samples) < 8 or time.perf_counter() < end:
        began = time.perf_counter()
        result = program(xp, arrays)
        if result.ndim == 0:
            result.item()
        elif xp is not np:
            xp.cuda.runtime.deviceSynchronize()
        del result
        samples.append(time.perf_counter() - began)
    return 1000 * statistics.median(samples[3:])


def check(program, peer, ours, theirs):
    def widened(name):
        return lambda _: getattr(theirs, name).astype("float64")

    def same_normals(*args, **kwargs):
        arrayd.random.seed(7)
        normals = peer.asarray(ours.randn(*args, **kwargs).get()).astype("float64")
        assert max(abs(normals.mean()), abs((normals**2).mean() - 1)) < 7 / normals.size**0.5
        return normals

    members = {name: property(widened(name)) for name in vars(theirs)}
    exact = type(
        "Exact", (), {**members, "randn": staticmethod(same_normals), "size": theirs.size}
    )()
    arrayd.random.seed(7)
    found = peer.asarray(program(arrayd, ours).get())
    wanted = program(peer, exact)
    assert found.shape == wanted.shape, program.__name__
    assert peer.allclose(found, wanted, 1e-5, 1e-6), program.__name__


def measure_programs(peer, side):
    ours = SimpleNamespace(randn=arrayd.random.randn)
    theirs = SimpleNamespace(
        randn=np.random.default_rng().standard_normal if peer is np else peer.random.randn
    )
    for seed, (name, shape) in enumerate(make_shapes(side).items()):
        array = arrayd.random.default_rng(seed).standard_normal(shape, dtype="float32")
        setattr(ours, name, array)
        setattr(theirs, name, peer.asarray(array.get()))
    ratios = []
    ours.size = theirs.size = side * side
    for program in (as_program(name) for name in PROGRAMS if PROGRAMS[name].kind == "fused"):
        check(program, peer, ours, theirs)
        client, other = time_ms(program, arrayd, ours), time_ms(program, peer, theirs)
        ratios.append(other / client)
        figures = f"arrayd {client:.3f}, {peer.__name__} {other:.3f}: {ratios[-1]:.1f}x"
        print(f"{program.__name__}, ms: {figures}", flush=True)
    return statistics.geometric_mean(ratios)


def measure_overheads(side):
    tiny = arrayd.ones(1000)
    arrayd.evaluate(tiny)
    trip = time_ms(lambda xp, a: xp.sum(a), arrayd, tiny)
    began = time.perf_counter()
    for _ in range(10_000):
        tiny * 2.0
    writing = (time.perf_counter() - began) / 10_000
    print(f"writing an operation takes {1e6 * writing:.1f} us, and sum(tiny) {1000 * trip:.0f} us")
    host, rates = np.ones(side * side, "float32"), []
    for _ in range(3):
        began = time.perf_counter()
        array = arrayd.asarray(host)
        middle = time.perf_counter()
        array.get(out=host)
        rates.append(
            [host.nbytes / 1e9 / t for t in (middle - began, time.perf_counter() - middle)]
        )
    up, down = np.median(rates, axis=0)
    print(f"{host.nbytes >> 20} MiB go up at {up:.1f} GB/s and come down at {down:.1f} GB/s")


def measure_element_writes(verdicts):
    def write_and_read(_, array):
        array[5] = 1
        return array[5]

    arrays = [arrayd.zeros(size // 8) for size in (10**6, 10**9)]
    arrayd.evaluate(*arrays)
    small, large = (1000 * time_ms(write_and_read, arrayd, array) for array in arrays)
    text = f"writing and reading an element takes {small:.0f} us of 1 MB and {large:.0f} us of 1 GB"
    verdicts.add(f"{text} (within 2x)", large <= 2 * small)


def time_loop(port):
    """Seconds for 10,000 small steps, from the first call to the result. Best of three."""
    session, times = arrayd.connect(f"127.0.0.1:{port}"), []
    for _ in range(3):
        began = time.perf_counter()
        a = arrayd.ones((100, 100))
        for i in range(100):
            for j in range(100):
                a[i, :j] += 0.5
        assert a.sum() == 10_000 + 100 * 0.5 * 4950
        times.append(time.perf_counter() - began)
    session.close()
    return min(times)


def measure_delay(server, verdicts):
    near = time_loop(server.port)
    with delayed(server.port, 0.02) as port:
        far = time_loop(port)
    text = f"10,000 small steps take {near:.3f} s, and {far:.3f} s with 20 ms of delay each way"
    verdicts.add(f"{text} (at most 0.2 s more)", far <= near + 0.2)


def import_ms():
    """With bytecode cached, as pip leaves it. The first run writes that."""
    script = (
        "import numpy, time; t = time.perf_counter(); import arrayd; print(time.perf_counter() - t)"
    )
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        command = [sys.executable, "-c", script]
        runs = [float(subprocess.check_output(command, env=environment)) for _ in range(6)]
    return 1000 * statistics.median(runs[1:])


def main():
    options, verdicts = parse_options(__doc__), Verdicts()
    on_gpu = options.device.startswith("cuda")
    peer, side = importlib.import_module("cupy" if on_gpu else "numpy"), 16384 if on_gpu else 1024
    with Server("--device", options.device, binary=options.arrayd) as server:
        session = arrayd.connect(f"127.0.0.1:{server.port}")
        print(f"{server.devices()[0]['model']}, {peer.__name__} {peer.__version__}\n")
        ratio = measure_programs(peer, side)
        measure_overheads(side)
        measure_element_writes(verdicts)
        measure_delay(server, verdicts)
        session.close()
    text = f"the programs are {ratio:.2f}x as fast as under {peer.__name__} in geometric mean"
    verdicts.add(f"{text} (at least 8)", ratio >= 8) if on_gpu else print(text)
    milliseconds = import_ms()
    verdicts.add(
        f"importing takes {milliseconds:.1f} ms beyond NumPy (under 50)", milliseconds < 50
    )
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
