"""Loops whose iterations are replayed give what NumPy gives. A metric tells that they were."""

import numpy as np
import pytest
from harness import Server, wait_until
from loops import random_loop
from oracle import check
from standin import require_nvrtc, standin_server

DATA = {
    "x": np.random.default_rng(1).random(200),
    "y": np.random.default_rng(2).random(200),
    "m": np.random.default_rng(3).random((200, 200)) + 200 * np.eye(200),
}

# Of each, at least 100 iterations are replayed.
REPLAYED = {
    "a new array each time": "for i in range(200): x = 0.99 * x + 0.01\nx",
    "in place": "for i in range(200): x[1:-1] = 0.5 * (x[2:] + x[:-2])\nx",
    "three arrays in turn": "for i in range(200): x, y = 1.5 * x - 0.6 * y[::-1], x\nx, y",
    "a variable that is only read afterwards": """
for i in range(200):
    before = x.copy()
    row = m[i]
    x = x + row
row[0] = 5
before, x, m, i""",
    "an earlier value stays": "z = x + 0\nw = z[::-1] * 2\nfor i in range(200): z[i] += y[i]\nz, w",
    "a recurrence": "for i in range(1, 200): x[i] = x[i - 1] * 0.5 + y[i]\nx",
    "growing slices": "for i in range(200): x[i] = (y[i] - m[i, :i] @ x[:i]) / m[i, i]\nx",
    "a growing temporary": "for k in range(1, 200): x[:k] += 0.01 * flip(x[:k])\nx",
    "a shrinking square": """
for k in range(199):
    m[k + 1:, k] /= m[k, k]
    m[k + 1:, k + 1:] -= m[k + 1:, k, None] * m[k, k + 1:]
m""",
    "a slice that comes to be clipped": "for i in range(200): y[i] = sum(x[i:i + 30])\ny",
    "an index that passes 0": "for i in range(-100, 100): y[i] += x[i + 1]\ny",
    "an index that wraps": "for i in range(600): x[i % 200] += x[(i + 7) % 200]\nx",
    "independent rows": "for i in range(200): m[i] = m[i] * x + y[i]\nm",
    "rows that one of them feeds": """
for i in range(200): m[i] = minimum(m[i], m[i, 90] + m[90] - 1)
m""",
    "a load that drifts into the store": "for i in range(150): x[i:i + 9] = x[70:79] * 0.5 + 1\nx",
    "the counter as a number": "for i in range(200): x = x * 0.5 + i\nx",
    "a clock": """
import math
t = 0.0
for i in range(200):
    x = x + 0.01 * (math.sin(t) - x * t)
    t += 0.01
x, t""",
    "a while": "n = 0\nwhile n < 300:\n    x[n % 200] *= 1.5\n    n += 1\nx, n",
    "a rare branch": """
for i in range(300):
    x = x * 0.9 + y
    if i % 100 == 99:
        y = x * 0.1
x, y""",
    "a break": """
for i in range(10**9):
    z = x * 2
    x = x + y
    if i == 150:
        break
x, z, i""",
    "a function": """
def step(a, k, by):
    a[k] += by * a[k - 1]
for i in range(1, 200):
    step(x, i, 0.5)
x""",
    "an object": """
class Body:
    def move(self):
        self.place = self.place + self.speed
body = Body()
body.place, body.speed = x, y
for i in range(200):
    body.move()
body.place""",
    "a short loop inside": """
for i in range(200):
    for k in range(3):
        m[i, k] += x[k] * y[i]
m""",
    "a matrix product": "a = m[:8, :8] / 204\nb = a\nfor i in range(200): b = b @ a\nb",
    "a library function": "for i in range(200): x = roll(x, 1) + linalg.norm(y)\nx",
    "an element that is out of range at last": "for i in range(201): x[i] = y[i] * 2\nx",
    "a number that does not fit at last": """
k = (x * 9).astype(int8)
for i in range(200): k = k + i
k""",
    "a division by zero at last": "for i in range(200): x = x + 1 / (150 - i)\nx",
}

# Something that a replay could not keep up changes in each iteration.
INTERPRETED = {
    "a list that grows": "r = []\nfor i in range(60):\n    x = x + y\n    r.append(x[0])\nstack(r)",
    "a list that is indexed": "r = list(range(60))\nfor i in range(60): x = x + r[i]\nx",
    "a view that moves": "v = m[0]\nfor i in range(60):\n    x = x + v\n    v = m[i]\nx",
    "a length that is read": "for i in range(1, 60): y[i] = x[i] * (len(x[:i]) > 40)\ny",
    "a mean of a growing slice": "for i in range(1, 60): y[i] = mean(x[:i])\ny",
    "a changing exponent": "for i in range(60): y += x**i\ny",
    "a value that is read": """
for i in range(60):
    x = x + y
    if x[0] > 9:
        x = x / 4
x""",
    "a caught error": """
for i in range(1, 60):
    try:
        x[:i] += y[:40]
    except ValueError:
        x = x + 1
x""",
}


def count_replayed(server, program, **inputs):
    def read():
        metrics = server.metrics()
        done = sum(
            n for name, n in metrics.items() if name.startswith("request") and "eval" in name
        )
        return done, metrics["iterations_replayed_total"]

    done, before = read()
    check(server, program, atol=1e-12, **inputs)
    wait_until(lambda: read()[0] > done)
    return read()[1] - before


@pytest.mark.parametrize("name", REPLAYED)
def test_replayed(server, name):
    assert count_replayed(server, REPLAYED[name], **DATA) >= 100


@pytest.mark.parametrize("name", INTERPRETED)
def test_interpreted(server, name):
    assert count_replayed(server, INTERPRETED[name], **DATA) == 0


def test_an_index_array_that_goes_out_of_range_fails_the_replay(server):
    check(
        server, "k = arange(9)\nfor i in range(300):\n    k = k + 1\n    y[:9] += x[k]\ny", **DATA
    )


def test_a_stored_array_that_a_loop_swaps_stays_as_it_is(server):
    server.upload("x", DATA["x"]), server.upload("y", DATA["y"])
    server.post("a, b = x, y\nfor i in range(99):\n    a[1:] += 1\n    a, b = b, a\nsum(a)")
    assert (server.download("x") == DATA["x"]).all() and (server.download("y") == DATA["y"]).all()


def test_independent_iterations_are_launched_together(server):
    server.upload("m", DATA["m"])
    assert server.stats("for i in range(200): m[i, 0] = sum(m[i, 1:9])\nsum(m)")["kernels"] < 20


@pytest.mark.parametrize("group", range(8))
def test_random_loops(server, group):
    seeds = range(40 * group, 40 * group + 40)
    assert sum(count_replayed(server, random_loop(seed)) > 0 for seed in seeds) >= 4


@pytest.mark.slow
@pytest.mark.parametrize("driver", [None, "11030"])
def test_identical_iterations_become_a_cuda_graph_unless_the_driver_is_old(tmp_path, driver):
    fault, flags = tmp_path / "fault", ["--cuda-path", require_nvrtc(11)] if driver else []
    settings = {"STANDIN_GPUS": "86", "STANDIN_FAULT": str(fault)}
    settings |= {"STANDIN_DRIVER": driver, "STANDIN_RUNTIME": driver} if driver else {}
    program = "for i in range(400): x, y = (x + y[::-1]) % 97, x\nx, y"
    with standin_server(*flags, environment=settings) as server:
        fault.write_text("graph 1000 1")
        check(server, program, x=np.arange(4100), y=np.arange(4100) % 7)
    assert (int(fault.read_text().split()[1]) < 995) == (not driver)


def test_elements_that_are_read_one_by_one_come_in_windows(server):
    program = """
n = 0
for i in range(1200):
    if k[i] % 3 == 0:
        n += int(x[k[i]] * 100)
    if i == 700:
        k[650:] += 1
n"""
    inputs = {"k": np.arange(1200) * 7 % 199, "x": DATA["x"]}
    check(server, program, **inputs)
    server.upload("k", inputs["k"])
    assert server.stats("sum([1 for item in k if item > 100])")["kernels"] < 10


DRAWS = [
    "x = 0.5 * x + randn(200)",
    "x = x + rng.normal(0, 2, 200) * rng.random()",
    "x[i] = random.beta(2, 3) + rng.integers(9)",
    "rand(3); x = x + rand(200, seed=5) + rand(200)",
    "random.seed(4); x = x * 0.5 + rand(200)",
]


@pytest.mark.parametrize("body", DRAWS)
def test_a_replay_draws_what_the_interpreter_would(server, body):
    """A loop over a list is never replayed."""
    form = "rng = random.default_rng(1)\nfor i in {}:\n    {}\nx, rand(3), rng.random(3)"
    server.upload("x", DATA["x"])
    before = server.metrics()["iterations_replayed_total"]
    replayed, interpreted = (
        server.post(form.format(counts, body), seed=7)["results"]
        for counts in ("range(200)", "list(range(200))")
    )
    assert replayed == interpreted
    wait_until(lambda: server.metrics()["iterations_replayed_total"] >= before + 100)


@pytest.mark.slow
@pytest.mark.parametrize("where", ["stand-in", "device"])
def test_a_loop_gives_the_same_bits_once_its_steps_are_compiled(request, tmp_path, flags, where):
    if where == "device":
        request.getfixturevalue("gpu")
    program = """
v, z, k = x[:70].astype('float32'), x[:70] * 1j, arange(70)
for i in range(150):
    e = exp(v - max(v))
    v = e / sum(e) + 0.1 * cumsum(v)[::-1] / 70 + rand(70, dtype='float32')
    z = z * (0.5 + 0.1j) + v[k * i % 70]
    k[1:] += argmin(v) > i % 70
v, z, k"""
    options = "--cache-dir", tmp_path
    with Server(*flags, *options) if where == "device" else standin_server(*options) as server:
        server.upload("x", DATA["x"])
        first = server.post(program, seed=1, stats=True)
        wait_until(lambda: len(list(tmp_path.glob("kernels/*"))) > first["stats"]["compiled"], 60)
        for _ in range(6):
            assert server.post(program, seed=1)["results"] == first["results"]


@pytest.mark.parametrize("where", ["stand-in", "device"])
def test_a_specialist_for_short_tapes_leaves_long_ones_alone(request, tmp_path, flags, where):
    if where == "device":
        request.getfixturevalue("gpu")
    cache = "--cache-dir", tmp_path
    with Server(*flags, *cache) if where == "device" else standin_server(*cache) as server:
        server.upload("x", np.arange(3.0))
        compiled = server.post("x * 2", stats=True)["stats"]["compiled"]
        for _ in range(400):
            server.post("x * 2")
        wait_until(lambda: len(list(tmp_path.glob("kernels/*"))) > compiled, 60)
        for _ in range(20):
            assert server.post("x * 3")["data"] == [0, 3, 6]
            reply = server.post("tuple([x * float(k) for k in range(2, 22)])")
            assert [part["data"][2] for part in reply["results"]] == list(range(4, 44, 2))
