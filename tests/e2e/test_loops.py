"""What loops cost: kernels, memory on the device and on the host, lanes and time."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import ApiError, Client, Server
from oracle import check, random_array

HEAT = """v = u.copy()
for i in range({steps}):
    v[1:-1, 1:-1] += 0.2 * (v[2:, 1:-1] + v[:-2, 1:-1] + v[1:-1, 2:] + v[1:-1, :-2] - 4 * v[1:-1, 1:-1])
v"""  # noqa: E501

NBODY = """p = u
v = zeros_like(p)
for i in range({steps}):
    d = p[None, :, :] - p[:, None, :]
    r2 = sum(d * d, axis=2, keepdims=True) + 0.01
    v = v + 0.001 * mean(d / (r2 * sqrt(r2)), axis=1)
    p = p + 0.001 * v
p"""

GRID = (300, 400)


def loop(*body):
    lines = "".join(f"    {line}\n" for line in body)
    return "v = u * 1\nv[0] = 1\nfor i in range({steps}):\n" + lines + "v"


# The program, the shape of u, its kernels in each step, and its peak in arrays of u's size.
COSTS = {
    "heat: the inside, and two kernels for the border": (HEAT, GRID, 3, 2),
    "nbody": (NBODY, (300, 3), 2, 3),
    "a map over its own input": (loop("t = v * v", "v = t / (1 + t)"), GRID, 1, 1),
    "augmented": (loop("v += 1", "v *= 0.5"), GRID, 1, 1),
    "a row from the one before": (loop("v[i + 1] += v[i]"), GRID, 1, 1),
    "a column from the one before": (loop("v[:, i + 1] = v[:, i] * 2"), GRID, 1, 1),
    "rows swapped": (loop("t = v[i].copy()", "v[i] = v[-1]", "v[-1] = t"), GRID, 3, 1),
    "elements swapped": (loop("v[i, 0], v[0, 1] = v[0, 1], v[i, 0]"), GRID, 3, 1),
    "a mask": (loop("v[v > 1 / (i + 1)] = 0"), GRID, 1, 1),
    "a scatter": (loop("v[arange(5) * i, 2] = i"), GRID, 1, 1),
    "a condition after a write": (loop("v[i] = i", "if v[i, 0] < 0: break"), GRID, 3, 1),
    "an inner loop, whose steps go side by side": (
        loop("for j in range(2): v[i, j] += 1"),
        GRID,
        0,
        1,
    ),
    "a function": ("def f(a, i):\n    a[i + 1] *= a[i]\n" + loop("f(v, i)"), GRID, 1, 1),
    "a shift": (loop("v[1:] = v[:-1]"), GRID, 2, 2),
}


@pytest.mark.parametrize("name", COSTS)
def test_kernels_and_memory_of_a_step(server, name):
    program, shape, kernels, arrays = COSTS[name]
    u = random_array(shape, "float32")
    server.upload("u", u)
    few, many = (server.stats(program.format(steps=steps), store="v") for steps in (4, 24))
    assert many["kernels"] - few["kernels"] == 20 * kernels
    assert many["compiled"] == 0
    assert many["peak_bytes"] <= arrays * u.nbytes + 16384
    check(server, program.format(steps=4), 8, 1e-6, u=u)


@pytest.mark.parametrize(
    "region", ["1:, :-1", "::-1, 1:", "2:-1, ::-1", ":, 1:", "1:-1, 2:-1, ::-1", "::2"]
)
def test_what_an_update_leaves_is_copied(server, region):
    program = f"old = x.copy(); x[{region}] += 1; y = x.T; y[{region}] *= 2; x, old"
    check(server, program, x=random_array((40, 50, 21), "int64"))


def test_what_is_drawn_at_once_is_freed(server):
    program = "s = zeros(2**16)\nfor i in range(40): s += rand(2**16, generator='xorwow')\nmean(s)"
    assert server.stats(program)["peak_bytes"] <= 4 * 2**19
    assert abs(server.run(program) - 20) < 0.1


def test_library_calls_hold_memory_flat(server, device):
    u = random_array((256, 256), "float64") / 40
    server.upload("u", u)
    program = loop(
        "v = tanh(v @ u) + fft.ifft(fft.fft(v)).real", "v[i] = linalg.solve(u, v[0]) / 1e4"
    )
    few, many = (server.stats(program.format(steps=steps), store="v") for steps in (3, 30))
    workspace = 32 << 20 if device.startswith("cuda") else 0  # cuBLAS's, as the manual states
    statuses = 1024  # of the calls that a GPU has run ahead
    assert many["peak_bytes"] - statuses <= few["peak_bytes"] <= 12 * u.nbytes + workspace
    check(server, program.format(steps=3), 0, 1e-9, u=u)


def test_a_list_of_results_holds_only_them(server):
    program = """x = arange(2.**16); sums = []
for i in range(300):
    x = x[::-1] + 1
    sums.append(sum(x))
array(sums)"""
    assert server.stats(program)["peak_bytes"] < 3 * 2**19
    check(server, program)


def test_writes_stay_right_while_the_collector_waits(server):
    """With much to trace it skips rounds, and several iterations' updates run together."""
    program = """rows = []
for i in range(1000): rows.append(x[i % 50])
for i in range(200):
    x[i % 50, 1:] += rows[i * 3][:-1]
    x[0, 0], x[1, i % 7] = x[1, i % 7], x[0, 0]
x, rows[-1]"""
    check(server, program, x=random_array((50, 7), "int64"))


def test_host_memory_is_flat(flags, full_speed):
    def peak_after(steps):
        program = f"""def step(x, k): return x[[1, 2, 0]] + (k, 1, 2)[1]
x = arange(3); n = 0
for i in range({steps}):
    x = step(x, i)
    x[0] += 1
for i in range({steps} * 10): n += len([i, (i, i)])
sum(x), n"""
        assert server.run(program) == (3 + 4 * steps, 20 * steps)
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024

    # With the tape, a compile in the background could end between the two readings.
    with Server(*flags, "--cuda-tape", "off") as server:
        assert -peak_after(1000) + peak_after(20000) < 8 * 2**20


@pytest.mark.parametrize(
    "body", ["pass", "x += 1", "x[0] = sum(x)", "if x[0] < 0: break", "x = cumsum(x) % 7"]
)
def test_an_endless_loop_stops_at_its_deadline(server, body):
    with pytest.raises(ApiError, match="^504"):
        server.post(f"x = arange(10.**5)\nwhile True:\n    {body}\nx", timeout_ms=100, store="x")
    assert server.state() == ({"arrays": [], "next_page_token": None}, [0])


def test_a_fault_ends_a_loop_that_runs_ahead(server):
    with pytest.raises(ApiError, match="index 50 is out of bounds"):
        server.post("x = arange(50); i = arange(2)\nwhile True:\n    i = x[i] + 1\ni")


def test_loops_give_up_their_lanes(server):
    """More loops than lanes, each ended only by its deadline, leave room for a request."""

    def spin(_):
        with pytest.raises(ApiError, match="^504"):
            Client(server.port).post("x = arange(9) + 1\nwhile True: x += 1\nx", timeout_ms=1500)

    server.run("sum(arange(9))")
    with ThreadPoolExecutor(12) as pool:
        spinning = [pool.submit(spin, i) for i in range(12)]
        while not any(future.done() for future in spinning):
            assert server.run("sum(arange(9))", {"timeout_ms": 1000}) == 36
        for future in spinning:
            future.result()
